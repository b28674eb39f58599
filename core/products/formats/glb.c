#include "core/products/formats/glb.h"

#include <string.h>

/* An index may not be its type's maximum, and some engines read only 16-bit indices. */
#define PRIMITIVE_VERTICES 65535
#define MAX_PRIMITIVES 64

enum { GL_UNSIGNED_SHORT = 5123, GL_FLOAT = 5126, GL_VERTICES = 34962, GL_INDICES = 34963 };

#define MAX_WEIGHT_SETS (MAX_MATERIALS / 2)
#define MAX_ATTRIBUTES (5 + MAX_WEIGHT_SETS)

/* A file holds as much of this, from its start, as it needs. A tangent comes right after that. */
typedef struct __attribute__((packed, may_alias)) {
    float position[3], normal[3], uv[2];
    uint16_t color[4], weights[MAX_MATERIALS];
} glb_vertex;

typedef struct {
    const char *name;
    int width, component;
    size_t offset;
} attribute;

typedef struct {
    uint32_t *sources; /* The mesh's vertex for each of its own. */
    uint16_t *indices;
    size_t vertex_count, index_count;
    float min[3], max[3];
} primitive;

typedef struct {
    primitive items[MAX_PRIMITIVES];
    size_t count;
    attribute attributes[MAX_ATTRIBUTES];
    size_t attribute_count, vertex_size;
} primitive_list;

static void add_attribute(primitive_list *list, const char *name, int width, int component)
{
    list->attributes[list->attribute_count++] =
        (attribute){name, width, component, list->vertex_size};
    list->vertex_size += (size_t)width * (component == GL_FLOAT ? sizeof(float) : sizeof(uint16_t));
}

/* Weights go two to a set of texture coordinates, as engines drop attributes that they do not know.
 */
static void lay_out_vertex(const styled_mesh *s, primitive_list *list)
{
    static const char *const weight_sets[MAX_WEIGHT_SETS] = {
        "TEXCOORD_1", "TEXCOORD_2", "TEXCOORD_3", "TEXCOORD_4",
        "TEXCOORD_5", "TEXCOORD_6", "TEXCOORD_7", "TEXCOORD_8"};

    add_attribute(list, "POSITION", 3, GL_FLOAT);
    if (s->style.bare)
        return;
    add_attribute(list, "NORMAL", 3, GL_FLOAT);
    add_attribute(list, "TEXCOORD_0", 2, GL_FLOAT);
    add_attribute(list, "COLOR_0", 4, GL_UNSIGNED_SHORT);
    for (int m = 0; m < MAX(4, s->mesh->material_count); m += 2)
        add_attribute(list, weight_sets[m / 2], 2, GL_UNSIGNED_SHORT);
    if (s->style.tangents)
        add_attribute(list, "TANGENT", 4, GL_FLOAT);
}

static void take_vertex(primitive *p, const styled_mesh *s, uint32_t vertex)
{
    const float *position = styled_position(s, vertex);
    for (int axis = 0; axis < 3; axis++) {
        p->min[axis] = MIN(p->min[axis], position[axis]);
        p->max[axis] = MAX(p->max[axis], position[axis]);
    }
    p->sources[p->vertex_count++] = vertex;
}

/* Deals the triangles out in order, starting a new primitive whenever one is full. */
static status split(const styled_mesh *s, work *w, primitive_list *list)
{
    const mesh *m = s->mesh;
    uint16_t *indices, *slots; /* One more than a vertex's index in the open primitive, or 0. */
    SCRATCH(w, indices, m->index_count);
    SCRATCH(w, slots, s->vertex_count);

    for (size_t next = 0; next < m->index_count; next += list->items[list->count++].index_count) {
        if (list->count == MAX_PRIMITIVES)
            return STATUS_TOO_COSTLY;
        primitive p = {.indices = indices + next,
                       .min = {INFINITY, INFINITY, INFINITY},
                       .max = {-INFINITY, -INFINITY, -INFINITY}};
        SCRATCH(w, p.sources, PRIMITIVE_VERTICES);
        memset(slots, 0, s->vertex_count * sizeof *slots);

        while (next + p.index_count < m->index_count && p.vertex_count + 3 <= PRIMITIVE_VERTICES)
            for (int corner = 0; corner < 3; corner++) {
                uint32_t vertex = styled_index(s, next + p.index_count);
                if (!slots[vertex]) {
                    take_vertex(&p, s, vertex);
                    slots[vertex] = (uint16_t)p.vertex_count;
                }
                p.indices[p.index_count++] = slots[vertex] - 1;
            }
        list->items[list->count] = p;
    }
    return STATUS_OK;
}

static size_t index_bytes(const primitive *p)
{
    return round_up(p->index_count * sizeof *p->indices, 4);
}

/* Each primitive has two buffer views, and an accessor for each attribute and for its indices. */
static void describe_primitives(buffer *out, const primitive_list *list)
{
    for (size_t k = 0, accessor = 0; k < list->count; k++) {
        buffer_printf(out, "%s{\"attributes\":{", k ? "," : "");
        for (size_t a = 0; a < list->attribute_count; a++)
            buffer_printf(out, "%s\"%s\":%zu", a ? "," : "", list->attributes[a].name, accessor++);
        buffer_printf(out, "},\"indices\":%zu,\"material\":0}", accessor++);
    }
}

static void describe_accessors(buffer *out, const primitive_list *list)
{
    const attribute *attributes = list->attributes;
    for (size_t k = 0; k < list->count; k++) {
        const primitive *p = &list->items[k];
        for (size_t a = 0; a < list->attribute_count; a++) {
            buffer_printf(out,
                          "%s{\"bufferView\":%zu,\"byteOffset\":%zu,\"componentType\":%d,"
                          "\"count\":%zu,\"type\":\"VEC%d\"",
                          k || a ? "," : "", 2 * k, attributes[a].offset, attributes[a].component,
                          p->vertex_count, attributes[a].width);
            if (a == 0)
                buffer_printf(out, ",\"min\":[%.9g,%.9g,%.9g],\"max\":[%.9g,%.9g,%.9g]", p->min[0],
                              p->min[1], p->min[2], p->max[0], p->max[1], p->max[2]);
            buffer_text(out, attributes[a].component == GL_FLOAT ? "}" : ",\"normalized\":true}");
        }
        buffer_printf(
            out, ",{\"bufferView\":%zu,\"componentType\":%d,\"count\":%zu,\"type\":\"SCALAR\"}",
            2 * k + 1, GL_UNSIGNED_SHORT, p->index_count);
    }
}

/* Returns the size of the binary chunk. */
static size_t describe_views(buffer *out, const primitive_list *list)
{
    size_t offset = 0;
    for (const primitive *p = list->items; p < list->items + list->count; p++) {
        size_t vertex_bytes = p->vertex_count * list->vertex_size;
        buffer_printf(out,
                      "%s{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu,\"byteStride\":%zu,"
                      "\"target\":%d},{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu,"
                      "\"target\":%d}",
                      offset ? "," : "", offset, vertex_bytes, list->vertex_size, GL_VERTICES,
                      offset + vertex_bytes, p->index_count * sizeof *p->indices, GL_INDICES);
        offset += vertex_bytes + index_bytes(p);
    }
    return offset;
}

static size_t describe(buffer *out, const mesh *m, const primitive_list *list)
{
    buffer_printf(out,
                  "{\"asset\":{\"version\":\"2.0\",\"generator\":\"terraind\"},\"scene\":0,"
                  "\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"name\":\"terrain\",%s"
                  "\"translation\":[%.17g,%.17g,%.17g]}]",
                  list->count ? "\"mesh\":0," : "", m->origin[0], m->origin[1], m->origin[2]);

    /* An empty mesh or buffer would be invalid, but Godot refuses a file that has no node. */
    if (list->count == 0) {
        buffer_text(out, "}");
        return 0;
    }
    buffer_text(out, ",\"materials\":[{\"name\":\"ground\",\"pbrMetallicRoughness\":"
                     "{\"metallicFactor\":0}}],\"meshes\":[{\"primitives\":[");
    describe_primitives(out, list);
    buffer_text(out, "]}],\"accessors\":[");
    describe_accessors(out, list);
    buffer_text(out, "],\"bufferViews\":[");
    size_t binary_size = describe_views(out, list);
    buffer_printf(out, "],\"buffers\":[{\"byteLength\":%zu}]}", binary_size);
    return binary_size;
}

/* glTF's colours are linear. This cubic follows the sRGB curve to 0.2% of white. */
static uint16_t linear_from_srgb(int level)
{
    float c = (float)level / 255;
    return (uint16_t)(c * (0.0125229f + c * (0.682171f + c * 0.305306f)) * 65535 + 0.5f);
}

/* Four bytes as four 16-bit levels. */
static uint64_t widened(uint64_t bytes)
{
    bytes = (bytes | bytes << 16) & 0x0000ffff0000ffff;
    return ((bytes | bytes << 8) & 0x00ff00ff00ff00ff) * 257;
}

/* Stores more than the file may hold of it, which the next vertex overwrites. */
static void store_vertex(glb_vertex *to, const styled_mesh *s, uint32_t vertex, size_t size,
                         const uint16_t linear[256])
{
    mesh_vertex room;
    styled_vertex from = styled_vertex_at(s, vertex, &room);
    memcpy(to->position, from.base->position, sizeof to->position);
    memcpy(to->normal, from.base->normal, sizeof to->normal);
    memcpy(to->uv, from.uv, sizeof to->uv);
    to->color[0] = linear[from.base->color & 255];
    to->color[1] = linear[from.base->color >> 8 & 255];
    to->color[2] = linear[from.base->color >> 16 & 255];
    to->color[3] = 65535;

    uint32_t packs[MAX_PACKS];
    styled_weights(s, vertex, packs);
    for (int k = 0, count = packs_for(s->mesh->material_count); k < count; k++)
        memcpy(&to->weights[4 * k], &(uint64_t){widened(packs[k])}, sizeof(uint64_t));
    if (s->style.tangents)
        memcpy((uint8_t *)to + size - sizeof from.tangent, from.tangent, sizeof from.tangent);
}

static void write_primitive(buffer *out, const styled_mesh *s, const primitive *p,
                            size_t vertex_size)
{
    size_t size = p->vertex_count * vertex_size + index_bytes(p);
    uint8_t *next = buffer_reserve(out, size + sizeof(glb_vertex));
    if (!next)
        return;
    out->size += size;
    uint16_t linear[256];
    for (int level = 0; level < 256; level++)
        linear[level] = linear_from_srgb(level);

    for (size_t i = 0; i < p->vertex_count; i++, next += vertex_size)
        store_vertex((glb_vertex *)next, s, p->sources[i], vertex_size, linear);
    memset(next + index_bytes(p) - 2, 0, 2);
    memcpy(next, p->indices, p->index_count * sizeof *p->indices);
}

static void write_chunk_header(buffer *out, size_t size, const char type[4])
{
    buffer_append(out, &(uint32_t){(uint32_t)size}, 4);
    buffer_append(out, type, 4);
}

status glb_write(buffer *out, work *w, const styled_mesh *s)
{
    const mesh *m = s->mesh;
    primitive_list list = {0};
    lay_out_vertex(s, &list);
    TRY(split(s, w, &list));

    buffer json = {0};
    size_t binary_size = describe(&json, m, &list);
    buffer_append(&json, "   ", round_up(json.size, 4) - json.size);

    size_t size = 12 + 8 + json.size + (binary_size ? 8 + binary_size : 0);
    buffer_reserve(out, size + sizeof(glb_vertex));
    buffer_append(out, "glTF", 4);
    buffer_append(out, (uint32_t[]){2, (uint32_t)size}, 8);
    write_chunk_header(out, json.size, "JSON");
    buffer_append(out, json.bytes, json.size);
    if (binary_size)
        write_chunk_header(out, binary_size, "BIN");
    for (size_t k = 0; k < list.count; k++)
        write_primitive(out, s, &list.items[k], list.vertex_size);

    out->failed |= json.failed;
    buffer_release(&json);
    return buffer_status(out);
}
