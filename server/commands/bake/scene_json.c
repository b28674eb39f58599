#include "server/commands/bake/scene_json.h"

#include <inttypes.h>

#include "core/products/formats/decimal.h"
#include "server/commands/bake/scene_meshes.h"

enum { GL_LINES = 1, GL_TRIANGLES = 4, GL_UNSIGNED_INT = 5125, GL_FLOAT = 5126 };
enum { GL_VERTICES = 34962, GL_INDICES = 34963, GL_CLAMP_TO_EDGE = 33071 };

/* The file's first meshes are one for each variant of each kind, so that an artist can replace
 * each. This counts those of the first few kinds. */
static size_t meshes_before(const recipe *r, size_t kind)
{
    size_t count = 0;
    for (size_t k = 0; k < kind; k++)
        count += MAX(1, r->objects.items[k].variants.count);
    return count;
}

void scene_print_node(buffer *out, const bake *b, const object *o, const char *id)
{
    const recipe *r = b->world->recipe;
    char *start = buffer_reserve(out, 128 + NAME_SIZE + strlen(id) + 9 * DECIMAL_MAX_SIZE);
    if (!start)
        return;
    vec3 p = bake_from_origin(b, (vec3){o->x, o->y, o->z});
    char *to = put_text(PUT_LITERAL(start, "{\"name\":\""), r->objects.items[o->id.kind].kind);
    to = put_text(PUT_LITERAL(to, " "), id);
    to = put_whole(PUT_LITERAL(to, "\",\"mesh\":"), meshes_before(r, o->id.kind) + o->variant);
    to = put_position(PUT_LITERAL(to, ",\"translation\":["), p.x, p.y, p.z);
    to = put_fixed(PUT_LITERAL(to, "],\"rotation\":[0,"), sin(o->yaw / 2.0), 6, 1000000);
    to = put_fixed(PUT_LITERAL(to, ",0,"), cos(o->yaw / 2.0), 6, 1000000);
    to = put_position(PUT_LITERAL(to, "],\"scale\":["), o->scale, o->scale, o->scale);
    out->size += (size_t)(PUT_LITERAL(to, "]},") - start);
}

/* The lists of the JSON that follow the objects' nodes. Each item has a comma after it. */
typedef struct {
    buffer nodes, roots, placeholders, meshes, materials, accessors, views;
    size_t node_count, mesh_count, accessor_count, view_count;
    uint64_t binary_size;
} tables;

static size_t add_view(tables *t, uint64_t size, size_t stride, int target)
{
    buffer_printf(&t->views, "{\"buffer\":0,\"byteOffset\":%" PRIu64 ",\"byteLength\":%" PRIu64,
                  t->binary_size, size);
    if (stride)
        buffer_printf(&t->views, ",\"byteStride\":%zu", stride);
    if (target)
        buffer_printf(&t->views, ",\"target\":%d", target);
    buffer_text(&t->views, "},");
    t->binary_size += size;
    return t->view_count++;
}

/* Leaves its object open. */
static size_t add_accessor(tables *t, size_t view, size_t offset, size_t count, const char *type)
{
    buffer_printf(&t->accessors,
                  "{\"bufferView\":%zu,\"byteOffset\":%zu,\"componentType\":%d,\"count\":%zu,"
                  "\"type\":\"%s\"",
                  view, offset, type[0] == 'V' ? GL_FLOAT : GL_UNSIGNED_INT, count, type);
    return t->accessor_count++;
}

/* Adds the geometry's arrays to the tables, and prints the primitive that is made of them. */
static void describe_primitive(tables *t, const geometry *g, size_t number, buffer *out)
{
    size_t count = g->vertex_count;
    size_t view = add_view(t, count * g->vertex_size, g->vertex_size, GL_VERTICES);
    buffer_printf(out, "{\"attributes\":{\"POSITION\":%zu",
                  add_accessor(t, view, 0, count, "VEC3"));
    buffer_printf(&t->accessors, ",\"min\":[%.9g,%.9g,%.9g],\"max\":[%.9g,%.9g,%.9g]},", g->min[0],
                  g->min[1], g->min[2], g->max[0], g->max[1], g->max[2]);
    if (number == SCENE_GROUND) {
        buffer_printf(out, ",\"NORMAL\":%zu",
                      add_accessor(t, view, offsetof(ground_vertex, normal), count, "VEC3"));
        buffer_text(&t->accessors, "},");
        buffer_printf(out, ",\"TEXCOORD_0\":%zu",
                      add_accessor(t, view, offsetof(ground_vertex, uv), count, "VEC2"));
        buffer_text(&t->accessors, "},");
    }
    view = add_view(t, g->index_count * sizeof(uint32_t), 0, GL_INDICES);
    buffer_printf(out, "},\"indices\":%zu,\"material\":%zu,\"mode\":%d}",
                  add_accessor(t, view, 0, g->index_count, "SCALAR"), number,
                  number == SCENE_RIVERS || number == SCENE_ROADS ? GL_LINES : GL_TRIANGLES);
    buffer_text(&t->accessors, "},");
}

static void describe_material(tables *t, const geometry *g, size_t number)
{
    buffer_printf(&t->materials,
                  "{\"name\":\"%s\",\"pbrMetallicRoughness\":{\"baseColorFactor\":[%g,%g,%g,1],%s"
                  "\"metallicFactor\":0,\"roughnessFactor\":%g}},",
                  g->name, g->color[0], g->color[1], g->color[2],
                  number == SCENE_GROUND ? "\"baseColorTexture\":{\"index\":0}," : "",
                  number == SCENE_WATER ? 0.15 : 1);
}

static void add_placeholder(tables *t, const object_kind *kind, const char *primitive)
{
    size_t variants = kind->variants.count;
    for (size_t k = 0; k < MAX(1, variants); k++)
        buffer_printf(&t->placeholders, "{\"name\":\"%s%s%s\",\"primitives\":[%s]},", kind->kind,
                      variants ? " " : "", variants ? kind->variants.items[k].name : "", primitive);
}

static void add_root(tables *t, const char *name, const char *primitive)
{
    buffer_printf(&t->meshes, "{\"name\":\"%s\",\"primitives\":[%s]},", name, primitive);
    buffer_printf(&t->nodes, "{\"name\":\"%s\",\"mesh\":%zu},", name, t->mesh_count++);
    buffer_printf(&t->roots, "%zu,", t->node_count++);
}

static void describe_geometry(tables *t, const recipe *r, const geometry *g, size_t number)
{
    describe_material(t, g, number);
    if (!g->index_count) /* glTF allows no empty mesh. */
        return;
    buffer primitive = {0};
    describe_primitive(t, g, number, &primitive);
    if (primitive.failed)
        t->meshes.failed = true;
    else if (number >= SCENE_PLACEHOLDER)
        add_placeholder(t, &r->objects.items[number - SCENE_PLACEHOLDER],
                        (const char *)primitive.bytes);
    else
        add_root(t, g->name, (const char *)primitive.bytes);
    buffer_release(&primitive);
}

/* One parent, so that the objects can be folded away or hidden together. */
static void describe_parent(tables *t, size_t object_count)
{
    buffer_text(&t->nodes, "{\"name\":\"objects\",\"children\":");
    for (size_t k = 0; k < object_count; k++)
        buffer_printf(&t->nodes, "%c%zu", k ? ',' : '[', k);
    buffer_text(&t->nodes, "]},");
    buffer_printf(&t->roots, "%zu,", t->node_count++);
}

/* Releases the items. */
static void add_items(buffer *out, const char *before, buffer *items, bool ends_list)
{
    buffer_text(out, before);
    out->failed |= items->failed;
    if (items->size)
        buffer_append(out, items->bytes, items->size - ends_list);
    buffer_release(items);
}

uint64_t scene_print_rest(buffer *out, const bake *b, const geometry *all, uint64_t texture_size)
{
    const recipe *r = b->world->recipe;
    tables t = {.node_count = b->object_count, .mesh_count = meshes_before(r, r->objects.count)};
    for (size_t k = 0; k < SCENE_PLACEHOLDER + r->objects.count; k++)
        describe_geometry(&t, r, &all[k], k);
    if (b->object_count)
        describe_parent(&t, b->object_count);
    size_t texture = add_view(&t, texture_size, 0, 0);

    add_items(out, "", &t.nodes, true);
    add_items(out, "],\"scene\":0,\"scenes\":[{\"nodes\":[", &t.roots, true);
    add_items(out, "]}],\"meshes\":[", &t.placeholders, false);
    add_items(out, "", &t.meshes, true);
    add_items(out, "],\"materials\":[", &t.materials, true);
    add_items(out, "],\"accessors\":[", &t.accessors, true);
    add_items(out, "],\"bufferViews\":[", &t.views, true);
    buffer_printf(
        out,
        "],\"images\":[{\"name\":\"color\",\"bufferView\":%zu,\"mimeType\":\"image/png\"}],"
        "\"samplers\":[{\"wrapS\":%d,\"wrapT\":%d}],"
        "\"textures\":[{\"source\":0,\"sampler\":0}],"
        "\"buffers\":[{\"byteLength\":%" PRIu64 "}]}",
        texture, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_EDGE, t.binary_size);
    return t.binary_size;
}
