#include "core/products/formats/glb.h"

#include <string.h>

/* An index may not be its type's maximum, and some engines read only 16-bit indices. */
#define PRIMITIVE_VERTICES 65535

enum { GL_VERTICES = 34962, GL_INDICES = 34963 };

static const struct {
    const char *name;
    int width;
} attributes[GLB_ATTRIBUTES] = {{"POSITION", 3}, {"NORMAL", 3}, {NULL, 2},
                                {"COLOR_0", 4},  {NULL, 2},     {"TANGENT", 4}};

static void find_bounds(glb_primitive *p, const styled_mesh *s)
{
    float min[3] = {INFINITY, INFINITY, INFINITY}, max[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t k = 0; k < p->vertex_count; k++) {
        const float *position = styled_position(s, p->sources[k]);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            min[axis] = MIN(min[axis], position[axis]);
            max[axis] = MAX(max[axis], position[axis]);
        }
    }
    memcpy(p->min, min, sizeof min);
    memcpy(p->max, max, sizeof max);
}

/* Takes triangles until it is full. `slots` holds one more than each vertex's index in it, or 0.
 * Whether a vertex is new cannot be predicted, so there is no branch on it. */
static void fill_primitive(glb_primitive *p, const styled_mesh *s, size_t first, uint16_t *slots)
{
    size_t next = first, end = s->mesh->index_count;
    uint32_t count = 0;
    for (bool is_flat = s->style.shading == SHADING_FLAT;
         next < end && count + 3 <= PRIMITIVE_VERTICES;)
        for (size_t last = next + 3; next < last; next++) {
            uint32_t vertex = is_flat ? (uint32_t)next : s->mesh->indices[next];
            uint32_t slot = slots[vertex], is_new = slot == 0;
            p->sources[count] = vertex;
            count += is_new;
            slots[vertex] = (uint16_t)(slot |= count & -is_new);
            p->indices[next - first] = (uint16_t)(slot - 1);
        }
    p->vertex_count = count;
    p->index_count = next - first;
}

status glb_split(glb_file *out, work *w, const styled_mesh *s)
{
    const mesh *m = s->mesh;
    uint16_t *indices, *slots;
    *out = (glb_file){s, .scale = 1};
    SCRATCH(w, indices, m->index_count);
    SCRATCH(w, slots, s->vertex_count);

    for (size_t next = 0; next < m->index_count;) {
        if (out->primitive_count == MAX_PRIMITIVES)
            return STATUS_TOO_COSTLY;
        glb_primitive *p = &out->primitives[out->primitive_count++];
        p->indices = indices + next;
        SCRATCH(w, p->sources, PRIMITIVE_VERTICES);
        memset(slots, 0, s->vertex_count * sizeof *slots);
        fill_primitive(p, s, next, slots);
        find_bounds(p, s);
        next += p->index_count;
    }
    return STATUS_OK;
}

/* Each starts on a multiple of 4. */
size_t glb_attribute_size(const glb_file *f, glb_attribute a)
{
    int component = f->components[a];
    size_t size = component == GL_FLOAT ? 4 : component == GL_UNSIGNED_SHORT ? 2 : 1;
    return round_up(size * (size_t)attributes[a].width, 4);
}

void glb_lay_out(glb_file *f, const int components[GLB_ATTRIBUTES])
{
    const mesh_style *s = &f->styled->style;
    const bool is_wanted[] = {true, s->normals, s->uvs, s->colors, s->weights, s->tangents};
    f->weight_sets = (MAX(4, f->styled->mesh->material_count) + 1) / 2;
    for (glb_attribute a = 0; a < GLB_ATTRIBUTES; a++) {
        f->components[a] = is_wanted[a] ? components[a] : 0;
        f->offsets[a] = f->vertex_size;
        f->vertex_size += glb_attribute_size(f, a) * (size_t)glb_set_count(f, a);
    }
}

static void describe_primitives(buffer *out, const glb_file *f)
{
    for (size_t k = 0, accessor = 0; k < f->primitive_count; k++) {
        int texture_sets = 0;
        buffer_printf(out, "%s{\"attributes\":{", k ? "," : "");
        FOR_EACH_SET (a, set, f)
            if (attributes[a].name)
                buffer_printf(out, "%s\"%s\":%zu", a ? "," : "", attributes[a].name, accessor++);
            else
                buffer_printf(out, ",\"TEXCOORD_%d\":%zu", texture_sets++, accessor++);
        buffer_printf(out, "},\"indices\":%zu,\"material\":0}", accessor++);
    }
}

static void describe_accessors(buffer *out, const glb_file *f)
{
    for (size_t k = 0, view = 0; k < f->primitive_count; k++) {
        const glb_primitive *p = &f->primitives[k];
        FOR_EACH_SET (a, set, f) {
            buffer_printf(out,
                          "%s{\"bufferView\":%zu,\"byteOffset\":%zu,\"componentType\":%d,"
                          "\"count\":%zu,\"type\":\"VEC%d\"",
                          k || a ? "," : "", f->compressed ? view++ : view,
                          f->compressed ? 0 : f->offsets[a] + set * glb_attribute_size(f, a),
                          f->components[a], p->vertex_count, attributes[a].width);
            if (a == GLB_POSITION)
                buffer_printf(out, ",\"min\":[%.9g,%.9g,%.9g],\"max\":[%.9g,%.9g,%.9g]}", p->min[0],
                              p->min[1], p->min[2], p->max[0], p->max[1], p->max[2]);
            else
                buffer_text(out, f->components[a] == GL_FLOAT ? "}" : ",\"normalized\":true}");
        }
        view += !f->compressed;
        buffer_printf(
            out, ",{\"bufferView\":%zu,\"componentType\":%d,\"count\":%zu,\"type\":\"SCALAR\"}",
            view++, GL_UNSIGNED_SHORT, p->index_count);
    }
}

typedef struct {
    buffer *out;
    const meshopt_view *compressed; /* The next view's, if they are. */
    size_t decoded_size;
} view_writer;

/* A compressed view lies in a second buffer, which only its decoder fills. */
static void describe_view(view_writer *v, int target, size_t count, size_t stride)
{
    buffer_printf(v->out, "%s{\"buffer\":%d,\"byteOffset\":%zu,\"byteLength\":%zu,",
                  v->decoded_size ? "," : "", v->compressed != NULL, v->decoded_size,
                  count * stride);
    if (target == GL_VERTICES)
        buffer_printf(v->out, "\"byteStride\":%zu,", stride);
    if (v->compressed) {
        meshopt_view stored = *v->compressed++;
        buffer_printf(
            v->out,
            "\"extensions\":{\"EXT_meshopt_compression\":{\"buffer\":0,\"byteOffset\":%zu,"
            "\"byteLength\":%zu,\"byteStride\":%zu,\"count\":%zu,\"mode\":\"%s\","
            "\"filter\":\"%s\"}},",
            stored.offset, stored.size, stride, count,
            target == GL_VERTICES ? "ATTRIBUTES" : "TRIANGLES", stored.filter);
    }
    buffer_printf(v->out, "\"target\":%d}", target);
    v->decoded_size += round_up(count * stride, 4);
}

#define EXTENSIONS "[\"EXT_meshopt_compression\",\"KHR_mesh_quantization\"]"

static void describe_buffers(buffer *out, const glb_file *f, size_t binary_size)
{
    view_writer views = {out, f->compressed};
    for (const glb_primitive *p = f->primitives; p < f->primitives + f->primitive_count; p++) {
        if (!f->compressed)
            describe_view(&views, GL_VERTICES, p->vertex_count, f->vertex_size);
        else
            FOR_EACH_SET (a, set, f)
                describe_view(&views, GL_VERTICES, p->vertex_count, glb_attribute_size(f, a));
        describe_view(&views, GL_INDICES, p->index_count, sizeof *p->indices);
    }
    buffer_printf(out, "],\"buffers\":[{\"byteLength\":%zu}", binary_size);
    if (f->compressed)
        buffer_printf(out,
                      ",{\"byteLength\":%zu,\"extensions\":{\"EXT_meshopt_compression\":"
                      "{\"fallback\":true}}}],\"extensionsUsed\":" EXTENSIONS
                      ",\"extensionsRequired\":" EXTENSIONS,
                      views.decoded_size);
    else
        buffer_text(out, "]");
}

static void describe(buffer *out, const glb_file *f, size_t binary_size)
{
    const double *origin = f->styled->mesh->origin;
    buffer_printf(out,
                  "{\"asset\":{\"version\":\"2.0\",\"generator\":\"terraind\"},\"scene\":0,"
                  "\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"name\":\"terrain\",%s"
                  "\"translation\":[%.17g,%.17g,%.17g]",
                  f->primitive_count ? "\"mesh\":0," : "", origin[0], origin[1], origin[2]);
    if (f->scale != 1)
        buffer_printf(out, ",\"scale\":[%.17g,%.17g,%.17g]", f->scale, f->scale, f->scale);
    buffer_text(out, "}]");

    /* An empty mesh or buffer would be invalid, but Godot refuses a file that has no node. */
    if (f->primitive_count) {
        buffer_text(out, ",\"materials\":[{\"name\":\"ground\",\"pbrMetallicRoughness\":"
                         "{\"metallicFactor\":0}}],\"meshes\":[{\"primitives\":[");
        describe_primitives(out, f);
        buffer_text(out, "]}],\"accessors\":[");
        describe_accessors(out, f);
        buffer_text(out, "],\"bufferViews\":[");
        describe_buffers(out, f, binary_size);
    }
    buffer_text(out, "}");
}

static void write_chunk_header(buffer *out, size_t size, const char type[4])
{
    buffer_append(out, &(uint32_t){(uint32_t)size}, 4);
    buffer_append(out, type, 4);
}

status glb_write_head(buffer *out, const glb_file *f, size_t binary_size)
{
    buffer json = {0};
    describe(&json, f, binary_size);
    buffer_append(&json, "   ", round_up(json.size, 4) - json.size);

    size_t size = 12 + 8 + json.size + (binary_size ? 8 + binary_size : 0);
    buffer_reserve(out, size + sizeof(uint64_t));
    buffer_append(out, "glTF", 4);
    buffer_append(out, (uint32_t[]){2, (uint32_t)size}, 8);
    write_chunk_header(out, json.size, "JSON");
    buffer_append(out, json.bytes, json.size);
    if (binary_size)
        write_chunk_header(out, binary_size, "BIN");

    out->failed |= json.failed;
    buffer_release(&json);
    return buffer_status(out);
}

/* Four bytes as four 16-bit levels. */
static uint64_t widened(uint64_t bytes)
{
    bytes = (bytes | bytes << 16) & 0x0000ffff0000ffff;
    return ((bytes | bytes << 8) & 0x00ff00ff00ff00ff) * 257;
}

/* The last pack of weights may reach past its end, where what comes next overwrites it. */
static void store_vertex(uint8_t *to, const glb_file *f, uint32_t vertex,
                         const uint16_t linear[256])
{
    const styled_mesh *s = f->styled;
    mesh_vertex room;
    styled_vertex from = styled_vertex_at(s, vertex, &room);
    uint32_t color = from.base->color, packs[MAX_PACKS];

    memcpy(to, from.base->position, sizeof from.base->position);
    if (s->style.normals)
        memcpy(to + f->offsets[GLB_NORMAL], from.base->normal, sizeof from.base->normal);
    if (s->style.uvs)
        memcpy(to + f->offsets[GLB_UV], from.uv, sizeof from.uv);
    if (s->style.colors)
        memcpy(to + f->offsets[GLB_COLOR],
               (uint16_t[]){linear[color & 255], linear[color >> 8 & 255],
                            linear[color >> 16 & 255], 65535},
               sizeof(uint16_t[4]));
    if (s->style.weights) {
        styled_weights(s, vertex, packs);
        for (size_t k = 0, count = (size_t)packs_for(s->mesh->material_count); k < count; k++)
            memcpy(to + f->offsets[GLB_WEIGHTS] + 8 * k, &(uint64_t){widened(packs[k])}, 8);
    }
    if (s->style.tangents)
        memcpy(to + f->offsets[GLB_TANGENT], from.tangent, sizeof from.tangent);
}

status glb_write(buffer *out, work *w, const styled_mesh *s)
{
    glb_file f;
    TRY(glb_split(&f, w, s));
    glb_lay_out(
        &f, (int[]){GL_FLOAT, GL_FLOAT, GL_FLOAT, GL_UNSIGNED_SHORT, GL_UNSIGNED_SHORT, GL_FLOAT});
    size_t size = 0;
    for (glb_primitive *p = f.primitives; p < f.primitives + f.primitive_count; p++)
        size += p->vertex_count * f.vertex_size + round_up(p->index_count * sizeof *p->indices, 4);
    TRY(glb_write_head(out, &f, size));

    uint16_t linear[256];
    for (int level = 0; level < 256; level++)
        linear[level] = (uint16_t)(linear_from_srgb(level) * 65535 + 0.5f);

    for (glb_primitive *p = f.primitives; p < f.primitives + f.primitive_count; p++) {
        uint8_t *next = buffer_extend(out, p->vertex_count * f.vertex_size);
        for (size_t i = 0; i < p->vertex_count; i++, next += f.vertex_size)
            store_vertex(next, &f, p->sources[i], linear);
        buffer_append(out, p->indices, p->index_count * sizeof *p->indices);
        buffer_append(out, "\0", p->index_count % 2 * 2);
    }
    return STATUS_OK;
}
