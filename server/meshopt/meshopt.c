#include "server/meshopt/meshopt.h"

#include <meshoptimizer.h>
#include <string.h>

#include "core/products/formats/glb.h"
#include "core/products/request.h"
#include "server/meshopt/order.h"

/* A tile and a chunk reckon a shared vertex from different origins, so one may find it a hair below
 * what the other does. Heights are often exact halves of a step, so the rounding turns elsewhere.
 */
#define ROUNDING (0.5 + 1.0 / 3072)

#define STEP_EXPONENT (-6)
_Static_assert(POSITION_STEPS == 1 << -STEP_EXPONENT, "a step is a power of two");
#define MAX_MANTISSA ((1 << 23) - 1)

#define MAX_STREAMS (GLB_WEIGHTS + MAX_MATERIALS / 2 + 1)

/* Positions are in spacings, through the exponential filter. A tile's x and z are whole, and with
 * an exponent of their own they differ from vertex to vertex by only a few bits. */
typedef struct {
    glb_file file;
    bool is_rounded;
    double per_m[3]; /* To a mantissa, for each axis. */
    int exponents[3];
    uint8_t linear[256];
} quantizer;

void meshopt_start(void)
{
    meshopt_encodeIndexVersion(1); /* The one that the extension names. */
}

static inline uint32_t rounded(const quantizer *q, int axis, float metres)
{
    int64_t mantissa = floor_int(metres * q->per_m[axis] + ROUNDING);
    int exponent = q->exponents[axis];
    for (; llabs(mantissa) > MAX_MANTISSA; exponent++) /* As a float would lose these bits too. */
        mantissa = floor_div(mantissa, 2);
    return ((uint32_t)mantissa & 0xffffff) | (uint32_t)exponent << 24;
}

static float as_decoded(const quantizer *q, int axis, float metres)
{
    union {
        uint32_t stored;
        float decoded;
    } value = {rounded(q, axis, metres)};
    meshopt_decodeFilterExp(&value, 1, sizeof value);
    return value.decoded;
}

static void round_positions(quantizer *q, double spacing_m)
{
    glb_file *f = &q->file;
    q->is_rounded = true;
    f->scale = spacing_m;
    for (int axis = 0; axis < 3; axis++) {
        bool is_whole = f->styled->mesh->is_tile && axis != 1;
        q->exponents[axis] = is_whole ? 0 : STEP_EXPONENT;
        q->per_m[axis] = (is_whole ? 1 : POSITION_STEPS) / spacing_m;
        for (glb_primitive *p = f->primitives; p < f->primitives + f->primitive_count; p++) {
            p->min[axis] = as_decoded(q, axis, p->min[axis]);
            p->max[axis] = as_decoded(q, axis, p->max[axis]);
        }
    }
}

/* Normalised coordinates cannot leave the first repeat of a texture. */
static int uv_component(const glb_file *f)
{
    const styled_mesh *s = f->styled;
    for (const glb_primitive *p = f->primitives; p < f->primitives + f->primitive_count; p++)
        for (size_t axis = 0; axis < 2; axis++)
            if (s->uv_origin[axis] + p->min[2 * axis] * s->uv_per_m < 0 ||
                s->uv_origin[axis] + p->max[2 * axis] * s->uv_per_m > 1.000001f)
                return GL_FLOAT;
    return GL_UNSIGNED_SHORT;
}

static uint32_t signed_byte(float unit)
{
    return (uint32_t)(int32_t)(unit * 127 + 128.5f) ^ 128;
}

/* For the octahedral filter, whose third byte says what 1 is. The fourth is a tangent's w. */
static inline uint32_t octahedral(const float unit[3])
{
    float scale = 1 / (fabsf(unit[0]) + fabsf(unit[1]) + fabsf(unit[2]));
    float x = unit[0] * scale, y = unit[1] * scale, fold = MAX(-unit[2] * scale, 0);
    return signed_byte(x + copysignf(fold, x)) | signed_byte(y + copysignf(fold, y)) << 8 |
           127u << 16 | 127u << 24;
}

static uint32_t unsigned_short(float share)
{
    return (uint32_t)(share * 65535 + 0.5f);
}

/* `streams` has an array for each set of each attribute that the file holds. */
static void store_vertex(uint32_t *const *streams, size_t k, const quantizer *q, uint32_t vertex)
{
    const styled_mesh *s = q->file.styled;
    mesh_vertex room;
    styled_vertex from = styled_vertex_at(s, vertex, &room);
    uint32_t color = from.base->color, packs[MAX_PACKS], *position = *streams++ + 3 * k;

    memcpy(position, from.base->position, sizeof from.base->position);
    if (q->is_rounded)
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++)
            position[axis] = rounded(q, axis, from.base->position[axis]);
    if (s->style.normals)
        (*streams++)[k] = octahedral(from.base->normal);
    if (q->file.components[GLB_UV] == GL_FLOAT)
        memcpy(*streams++ + 2 * k, from.uv, sizeof from.uv);
    else if (s->style.uvs)
        (*streams++)[k] = unsigned_short(from.uv[0]) | unsigned_short(from.uv[1]) << 16;
    if (s->style.colors)
        (*streams++)[k] = q->linear[color & 255] | (uint32_t)q->linear[color >> 8 & 255] << 8 |
                          (uint32_t)q->linear[color >> 16 & 255] << 16 | 255u << 24;
    if (s->style.weights) {
        styled_weights(s, vertex, packs);
        for (int set = 0; set < q->file.weight_sets; set++)
            (*streams++)[k] = packs[set / 2] >> set % 2 * 16 & 0xffff;
    }
    if (s->style.tangents)
        (*streams)[k] = octahedral(from.tangent);
}

typedef struct {
    buffer binary;
    meshopt_view *next;
} encoder;

/* Its bytes have been written after the binary chunk's end. */
static void add_view(encoder *e, size_t size, const char *filter)
{
    *e->next++ = (meshopt_view){e->binary.size, size, filter};
    e->binary.size += size;
    buffer_append(&e->binary, "\0\0", -size % 4);
}

static status encode_vertices(encoder *e, work *w, const quantizer *q, const glb_primitive *p)
{
    const glb_file *f = &q->file;
    uint32_t *streams[MAX_STREAMS], **stream = streams;
    FOR_EACH_SET (a, set, f) {
        SCRATCH(w, *stream, p->vertex_count * glb_attribute_size(f, a) / 4);
        stream++;
    }
    for (size_t k = 0; k < p->vertex_count; k++)
        store_vertex(streams, k, q, p->sources[k]);

    stream = streams;
    FOR_EACH_SET (a, set, f) {
        size_t size = glb_attribute_size(f, a);
        size_t room = meshopt_encodeVertexBufferBound(p->vertex_count, size);
        uint8_t *to = buffer_reserve(&e->binary, room);
        TRY(buffer_status(&e->binary));
        add_view(e, meshopt_encodeVertexBuffer(to, room, *stream++, p->vertex_count, size),
                 a == GLB_NORMAL || a == GLB_TANGENT  ? "OCTAHEDRAL"
                 : a == GLB_POSITION && q->is_rounded ? "EXPONENTIAL"
                                                      : "NONE");
    }
    return STATUS_OK;
}

static status encode_indices(encoder *e, work *w, const glb_primitive *p)
{
    size_t room = meshopt_encodeIndexBufferBound(p->index_count, p->vertex_count);
    unsigned *wide;
    SCRATCH(w, wide, p->index_count);
    uint8_t *to = buffer_reserve(&e->binary, room);
    TRY(buffer_status(&e->binary));

    for (size_t k = 0; k < p->index_count; k++)
        wide[k] = p->indices[k];
    add_view(e, meshopt_encodeIndexBuffer(to, room, wide, p->index_count), "NONE");
    return STATUS_OK;
}

static status write_file(buffer *out, work *w, quantizer *q, encoder *e)
{
    glb_file *f = &q->file;
    SCRATCH(w, e->next, f->primitive_count * (MAX_STREAMS + 1));
    f->compressed = e->next;

    size_t saved = scratch_save(w);
    for (const glb_primitive *p = f->primitives; p < f->primitives + f->primitive_count; p++) {
        TRY(encode_vertices(e, w, q, p));
        scratch_restore(w, saved);
        TRY(encode_indices(e, w, p));
        scratch_restore(w, saved);
    }
    TRY(buffer_status(&e->binary));
    TRY(glb_write_head(out, f, e->binary.size));
    buffer_append(out, e->binary.bytes, e->binary.size);
    return buffer_status(out);
}

status meshopt_write_glb(buffer *out, work *w, const styled_mesh *s, double spacing_m)
{
    mesh ordered = *s->mesh;
    if (ordered.is_tile && spacing_m > 0)
        TRY(mesh_order_in_bands(&ordered, w, spacing_m));
    styled_mesh styled = mesh_styled(&ordered, s->style);

    quantizer q = {0};
    TRY(glb_split(&q.file, w, &styled));
    glb_lay_out(&q.file, (int[]){GL_FLOAT, GL_BYTE, uv_component(&q.file), GL_UNSIGNED_BYTE,
                                 GL_UNSIGNED_BYTE, GL_BYTE});
    if (spacing_m > 0)
        round_positions(&q, spacing_m);
    for (int level = 0; level < 256; level++)
        q.linear[level] = (uint8_t)(linear_from_srgb(level) * 255 + 0.5f);

    encoder e = {0};
    status st = write_file(out, w, &q, &e);
    buffer_release(&e.binary);
    return st;
}
