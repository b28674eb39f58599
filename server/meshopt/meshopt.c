#include "server/meshopt/meshopt.h"

#include <meshoptimizer.h>
#include <string.h>

#include "core/products/formats/glb.h"
#include "core/products/request.h"
#include "server/meshopt/order.h"

#define STEP_EXPONENT (-6)
_Static_assert(POSITION_STEPS == 1 << -STEP_EXPONENT, "a step is a power of two");
#define MAX_MANTISSA ((1 << 23) - 1)

/* Where a chunk meets a tile, it has vertices between the tile's. Rounding both to a step would
 * open a crack, so these keep nearly all of their bits. */
#define SEAM_EXPONENT (-12)

#define MAX_STREAMS (GLB_WEIGHTS + MAX_MATERIALS / 2 + 1)

/* Positions are in spacings, through the exponential filter. A tile's x and z are whole, and with
 * an exponent of their own they differ from vertex to vertex by only a few bits. */
typedef struct {
    glb_file file;
    double per_m; /* 0 leaves positions as they are. */
    uint8_t linear[256];
} quantizer;

void meshopt_start(void)
{
    meshopt_encodeIndexVersion(1); /* The one that the extension names. */
}

static bool is_on_seam(double spacings)
{
    return (floor_int(spacings * POSITION_STEPS + 0.5) & (CHUNK_CELLS * POSITION_STEPS - 1)) == 0;
}

/* Widens the primitive's bounds to the value that a decoder will find. */
static inline uint32_t rounded(double spacings, int exponent, glb_primitive *p, int axis)
{
    int64_t mantissa = floor_int(spacings * (1 << -exponent) + 0.5);
    float unit = 1 / (float)(1 << -exponent);
    for (; llabs(mantissa) > MAX_MANTISSA;
         exponent++, unit *= 2) /* A float lacks these bits too. */
        mantissa = floor_div(mantissa, 2);
    p->min[axis] = MIN(p->min[axis], (float)mantissa * unit);
    p->max[axis] = MAX(p->max[axis], (float)mantissa * unit);
    return ((uint32_t)mantissa & 0xffffff) | (uint32_t)exponent << 24;
}

static void round_position(uint32_t to[3], const quantizer *q, glb_primitive *p,
                           const float from[3])
{
    const mesh *m = q->file.styled->mesh;
    double x = from[0] * q->per_m, y = from[1] * q->per_m, z = from[2] * q->per_m;
    bool has_seams = m->has_holes || !m->is_tile;
    int exponent = has_seams && (is_on_seam(x) || is_on_seam(z)) ? SEAM_EXPONENT : STEP_EXPONENT;
    to[0] = rounded(x, m->is_tile ? 0 : exponent, p, 0);
    to[1] = rounded(y, exponent, p, 1);
    to[2] = rounded(z, m->is_tile ? 0 : exponent, p, 2);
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
static void store_vertex(uint32_t *const *streams, size_t k, const quantizer *q, glb_primitive *p)
{
    const styled_mesh *s = q->file.styled;
    uint32_t vertex = p->sources[k];
    mesh_vertex room;
    styled_vertex from = styled_vertex_at(s, vertex, &room);
    uint32_t color = from.base->color, packs[MAX_PACKS] = {0}, *position = *streams++ + 3 * k;

    if (q->per_m > 0)
        round_position(position, q, p, from.base->position);
    else
        memcpy(position, from.base->position, sizeof from.base->position);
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

static status encode_vertices(encoder *e, work *w, const quantizer *q, glb_primitive *p)
{
    const glb_file *f = &q->file;
    uint32_t *streams[MAX_STREAMS], **stream = streams;
    FOR_EACH_SET (a, set, f) {
        SCRATCH(w, *stream, p->vertex_count * glb_attribute_size(f, a) / 4);
        stream++;
    }
    for (int axis = 0; axis < 3 && q->per_m > 0; axis++)
        p->min[axis] = INFINITY, p->max[axis] = -INFINITY;
    for (size_t k = 0; k < p->vertex_count; k++)
        store_vertex(streams, k, q, p);

    stream = streams;
    FOR_EACH_SET (a, set, f) {
        size_t size = glb_attribute_size(f, a);
        size_t room = meshopt_encodeVertexBufferBound(p->vertex_count, size);
        uint8_t *to = buffer_reserve(&e->binary, room);
        TRY(buffer_status(&e->binary));
        add_view(e, meshopt_encodeVertexBuffer(to, room, *stream++, p->vertex_count, size),
                 a == GLB_NORMAL || a == GLB_TANGENT ? "OCTAHEDRAL"
                 : a == GLB_POSITION && q->per_m > 0 ? "EXPONENTIAL"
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
    for (glb_primitive *p = f->primitives; p < f->primitives + f->primitive_count; p++) {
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
    if (spacing_m > 0) {
        q.file.scale = spacing_m;
        q.per_m = 1 / spacing_m;
    }
    for (int level = 0; level < 256; level++)
        q.linear[level] = (uint8_t)(linear_from_srgb(level) * 255 + 0.5f);

    encoder e = {0};
    status st = write_file(out, w, &q, &e);
    buffer_release(&e.binary);
    return st;
}
