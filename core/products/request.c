#include "core/products/request.h"

#include <assert.h>
#include <string.h>

#include "core/schema/describe.h"
#include "core/schema/document.h"
#include "core/schema/reader.h"

/* clang-format off */
#define EACH_ENDPOINT(row)  \
    row(tile_endpoint)      \
    row(region_endpoint)    \
    row(point_endpoint)     \
    row(points_endpoint)    \
    row(raycasts_endpoint)  \
    row(places_endpoint)    \
    row(route_endpoint)     \
    row(chunk_endpoint)     \
    row(map_tile_endpoint)  \
    row(tileset_endpoint)   \
    row(tileset_branch_endpoint)
/* clang-format on */

#define DECLARE(name) extern const endpoint name;
#define ADDRESS(name) &(name),

EACH_ENDPOINT(DECLARE)
const endpoint *const endpoints[] = {EACH_ENDPOINT(ADDRESS) NULL};

status request_plan(product_request *r)
{
    const char *media_type = r->endpoint->signature.media_type;
    r->media_type = media_type ? media_type : JSON_TYPE;
    r->kind = r->endpoint->kind;
    r->work_left = WORK_BUDGET;
    return r->endpoint->plan(r);
}

status request_produce(product_request *r, work *w, buffer *out)
{
    r->progress = PROGRESS_DONE;
    w->budget = r->work_left;
    status st = r->endpoint->produce(r, w, out);
    r->work_left = w->budget;
    return st;
}

void request_release(product_request *r)
{
    pool_release(&r->pool);
}

status request_integer(product_request *r, const char *name, int64_t min, int64_t max, int64_t *out)
{
    return url_integer(r->url, name, min, max, out, r->problem);
}

status request_read_query(product_request *r, const schema *s, void *value)
{
    return url_read_query(r->url, s, value, &r->pool, &r->query_fingerprint, r->problem);
}

status request_read_body(product_request *r, const schema *s, void *value)
{
    json_t *json;
    TRY(document_parse_body(r->body, &json, r->problem));
    reader walker = {{&r->pool, .problem = r->problem}, .no_fingerprint = true};
    status st = reader_read(&walker, s, json, value);
    json_decref(json);
    return st;
}

status request_read_tile(product_request *r, rect *out)
{
    int64_t lod, i, j;
    TRY(request_integer(r, "lod", 0, MAX_LOD, &lod));
    int64_t reach = (WORLD_REACH >> lod) / r->world->recipe->tile_size;
    TRY(request_integer(r, "x", -reach, reach - 1, &i));
    TRY(request_integer(r, "z", -reach, reach - 1, &j));
    *out = world_tile(r->world, (int)lod, i, j);
    return STATUS_OK;
}

static bool is_served(const product_request *r, const product *p)
{
    return !r->endpoint->signature.serves || r->endpoint->signature.serves(p);
}

static status find_product(product_request *r)
{
    const char *name = url_segment(r->url, "product");
    for (const product *const *p = products; *p; p++)
        if (strcmp((*p)->name, name) == 0 && is_served(r, *p)) {
            r->product = *p;
            return STATUS_OK;
        }

    suggestion guess = {.wrong = name};
    for (const product *const *p = products; *p; p++)
        if (is_served(r, *p))
            suggestion_add(&guess, (*p)->name);
    return suggestion_refuse(&guess, r->problem, STATUS_NOT_FOUND, name, "product here");
}

status request_read_product(product_request *r, void *query)
{
    TRY(find_product(r));
    const product *p = r->product;
    assert(!p->options || p->options->size <= sizeof r->options);
    r->reads = p->reads;
    r->media_type = p->media_type;
    r->compresses = p->compresses;
    if (r->kind == WORK_OTHER)
        r->kind = p->kind;

    field parts[2];
    schema whole = {.fields = parts};
    if (r->endpoint->signature.query)
        parts[whole.field_count++] = (field){.offset = (size_t)((uint8_t *)query - (uint8_t *)r),
                                             .type = FIELD_INCLUDE,
                                             .schema = r->endpoint->signature.query};
    if (p->options)
        parts[whole.field_count++] = (field){.offset = offsetof(product_request, options),
                                             .type = FIELD_INCLUDE,
                                             .schema = p->options};
    return request_read_query(r, &whole, r);
}

status request_prepare_product(product_request *r, int lod)
{
    return r->product->prepare ? r->product->prepare(r, lod) : STATUS_OK;
}

void request_identify(product_request *r, const void *identity, size_t size)
{
    r->identity = digest_bytes(r->query_fingerprint, identity, size);
    r->has_identity = true;
}

bool request_pauses(product_request *r)
{
    if (r->should_pause && r->should_pause(r))
        r->progress = PROGRESS_PAUSED;
    return r->progress == PROGRESS_PAUSED;
}

bool request_world_has_moved_on(product_request *r)
{
    uint64_t earlier = r->edits_state;
    r->edits_state = r->world->edits ? r->world->edits->state : 0;
    return r->edits_state != earlier;
}

status request_plan_json(product_request *r)
{
    r->compresses = true;
    return request_read_query(r, NULL, r->plan);
}
