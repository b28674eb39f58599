/* core/library/paths.c: what the library makes from a path, by the same way as the daemon. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "core/base/host_state.h"
#include "core/library/handle.h"
#include "core/library/results.h"
#include "core/objects/settle.h"
#include "core/products/description.h"
#include "core/products/formats/objects_json.h"
#include "core/products/rasters.h"
#include "core/schema/document.h"

typedef struct {
    product_request request; /* Comes first, so that its callbacks can find the rest. */
    url url;
    problem problem;
    buffer body, out;
    void *destination;
} call;

static status find_endpoint(call *c, const char *method, const char *path)
{
    for (const endpoint *const *e = endpoints; *e; e++) {
        const signature *s = &(*e)->signature;
        if (!url_matches(&c->url, s->pattern))
            continue;
        if (strcmp(s->method, method) != 0)
            return refuse(&c->problem, STATUS_INVALID, "the method is %s, but must be %s", method,
                          s->method);
        url_bind(&c->url, s->pattern);
        c->request.endpoint = *e;
        return STATUS_OK;
    }
    return refuse(&c->problem, STATUS_NOT_FOUND,
                  "there is nothing at %.200s; a tile is at tiles/{lod}/{x}/{z}/{product}", path);
}

static status plan(call *c, slot *s, const char *method, const char *path)
{
    product_request *r = &c->request;
    r->url = &c->url;
    r->world = &s->view;
    r->problem = &c->problem;
    r->body = &c->body;
    r->link_query = "";
    TRY(url_parse(&c->url, path, &c->problem));
    TRY(find_endpoint(c, method, path));
    return request_plan(r);
}

static status produce(call *c, slot *s)
{
    do {
        work_reset(s->work);
        TRY(request_produce(&c->request, s->work, &c->out));
    } while (c->request.progress != PROGRESS_DONE);
    return STATUS_OK;
}

typedef status call_step(call *c, slot *s, const char *path);

static status run(call *c, terraind_world *handle, call_step *step, const char *path)
{
    slot *s = slot_take(handle);
    status st = s ? slot_leave(s, step(c, s, path)) : STATUS_NO_MEMORY;
    request_release(&c->request);
    url_release(&c->url);
    buffer_release(&c->body);
    return st;
}

static status describe(call *c, slot *s)
{
    const terraind_world *h = s->handle;
    json_t *description = json_pack("{s:I}", "revision", (json_int_t)h->revision);
    work_reset(s->work);
    c->request.media_type = JSON_TYPE;
    status st = description_add(description, h->loaded, h->seed, &s->view, s->work);
    if (st == STATUS_OK)
        return document_write(&c->out, description);
    json_decref(description);
    return st;
}

static status get(call *c, slot *s, const char *path)
{
    if (!path[path[0] == '/'])
        return describe(c, s);
    TRY(plan(c, s, "GET", path));
    return produce(c, s);
}

static status post(call *c, slot *s, const char *path)
{
    TRY(buffer_status(&c->body));
    TRY(plan(c, s, "POST", path));
    return produce(c, s);
}

static terraind_status answer(call *c, status st, terraind_bytes *out, terraind_error *error)
{
    double range[2];
    raster_height_range(&c->request, c->out.bytes, c->out.size, range);
    terraind_status result =
        report_bytes(st, &c->out, c->request.media_type, out, &c->problem, error);
    if (result == TERRAIND_OK) {
        out->height_range[0] = (float)range[0];
        out->height_range[1] = (float)range[1];
    }
    return result;
}

terraind_status terraind_get(terraind_world *handle, const char *path, terraind_bytes *out,
                             terraind_error *error)
{
    SET_HOST_STATE_ASIDE();
    call c = {0};
    return answer(&c, run(&c, handle, get, path), out, error);
}

terraind_status terraind_post(terraind_world *handle, const char *path, const char *json,
                              terraind_bytes *out, terraind_error *error)
{
    SET_HOST_STATE_ASIDE();
    call c = {0};
    buffer_text(&c.body, json);
    return answer(&c, run(&c, handle, post, path), out, error);
}

static status copy_mesh(const product_request *r, const styled_mesh *from)
{
    terraind_mesh *to = ((const call *)r)->destination;
    const mesh *m = from->mesh;
    to->vertex_count = (uint32_t)from->vertex_count;
    to->index_count = (uint32_t)m->index_count;
    to->surface_index_count = (uint32_t)m->surface_index_count;
    memcpy(to->origin, m->origin, sizeof to->origin);
    if (to->vertex_count > to->max_vertices || to->index_count > to->max_indices)
        return refuse(r->problem, STATUS_TOO_LARGE,
                      "the mesh has %zu vertices and %zu indices, but there is room for %" PRIu32
                      " and %" PRIu32,
                      from->vertex_count, m->index_count, to->max_vertices, to->max_indices);

    for (size_t k = 0; k < from->vertex_count; k++) {
        memcpy(to->positions + 3 * k, styled_position(from, k), sizeof(float[3]));
        if (!to->normals && !to->colors)
            continue;
        mesh_vertex room;
        const mesh_vertex *v = styled_vertex_at(from, k, &room).base;
        if (to->normals && from->style.normals)
            memcpy(to->normals + 3 * k, v->normal, sizeof v->normal);
        if (to->colors && from->style.colors)
            memcpy(to->colors + 4 * k, &(uint32_t){v->color | 0xff000000}, sizeof v->color);
    }
    for (size_t k = 0; k < m->index_count; k++)
        to->indices[k] = styled_index(from, k);
    return STATUS_OK;
}

static status fill_mesh(call *c, slot *s, const char *path)
{
    c->request.take_mesh = copy_mesh;
    TRY(plan(c, s, "GET", path));
    if (!c->request.product || !c->request.product->is_mesh)
        return refuse(&c->problem, STATUS_INVALID, "%.200s is not a mesh", path);
    return produce(c, s);
}

terraind_status terraind_fill_mesh(terraind_world *handle, terraind_mesh *out, const char *path,
                                   terraind_error *error)
{
    SET_HOST_STATE_ASIDE();
    call c = {.destination = out};
    out->vertex_count = out->index_count = out->surface_index_count = 0;
    return report(run(&c, handle, fill_mesh, path), &c.problem, error);
}

typedef struct {
    terraind_object *items;
    size_t capacity, count;
} object_array;

static terraind_object public_object(const recipe *r, const object *o)
{
    const object_kind *kind = &r->objects.items[o->id.kind];
    terraind_object made = {{o->x, o->y, o->z},
                            kind->kind,
                            kind->variants.count ? kind->variants.items[o->variant].name : NULL,
                            o->yaw,
                            o->scale,
                            o->radius};
    object_id_print(o->id, made.id);
    return made;
}

static status list_objects(call *c, slot *s, const char *path)
{
    object_array *to = c->destination;
    object_list list;
    rect tile;
    TRY(plan(c, s, "GET", path));
    TRY(request_read_tile(&c->request, &tile));
    work_reset(s->work);
    TRY(objects_of_tile(&s->view, s->work, tile, &list));
    TRY(objects_settle(&s->view, s->work, tile, &list));

    if ((to->count = list.count) > to->capacity)
        return refuse(&c->problem, STATUS_TOO_LARGE,
                      "the tile has %zu objects, but there is room for %zu", to->count,
                      to->capacity);
    for (size_t k = 0; k < list.count; k++)
        to->items[k] = public_object(s->view.recipe, &list.items[k]);
    return STATUS_OK;
}

terraind_status terraind_objects(terraind_world *handle, terraind_object *objects, size_t capacity,
                                 size_t *count, int32_t lod, int64_t x, int64_t z,
                                 terraind_error *error)
{
    SET_HOST_STATE_ASIDE();
    char path[96];
    snprintf(path, sizeof path, "tiles/%" PRId32 "/%" PRId64 "/%" PRId64 "/objects.json", lod, x,
             z);
    object_array array = {objects, capacity};
    call c = {.destination = &array};
    status st = run(&c, handle, list_objects, path);
    *count = array.count;
    return report(st, &c.problem, error);
}
