#include "core/products/formats/mesh_bin.h"

#include <string.h>

enum { FLAG_TANGENTS = 1, FLAG_CLOCKWISE = 2, FURTHER_PACKS_SHIFT = 8 };

typedef struct {
    char magic[4];
    uint32_t version;
    double origin[3];
    uint32_t vertex_count, index_count, surface_index_count, flags;
} header;

#define ARRAY(member)                                                       \
    {                                                                       \
        offsetof(styled_vertex, member), sizeof((styled_vertex *)0)->member \
    }

/* In the file's order. Tangents come last, as they are optional. */
static const struct {
    size_t offset, size;
} arrays[] = {ARRAY(base.position), ARRAY(base.normal), ARRAY(uv),
              ARRAY(base.color),    ARRAY(weights[0]),  ARRAY(tangent)};

status mesh_bin_write(buffer *out, const styled_mesh *s)
{
    const mesh *m = s->mesh;
    size_t starts[COUNT_OF(arrays) + 1] = {sizeof(header)};
    size_t count = COUNT_OF(arrays) - !s->style.tangents;
    for (size_t k = 0; k < count; k++)
        starts[k + 1] = starts[k] + arrays[k].size * s->vertex_count;

    /* Packs of weights beyond the first follow the indices, where a reader of four need not look.
     */
    size_t further_packs = (size_t)packs_for(m->material_count) - 1;
    size_t further_start = starts[count] + m->index_count * sizeof(uint32_t);
    size_t pack_bytes = s->vertex_count * sizeof(uint32_t);

    uint8_t *file = buffer_extend(out, further_start + further_packs * pack_bytes);
    if (!file)
        return STATUS_NO_MEMORY;
    header h = {{'T', 'M', 'S', 'H'},
                1,
                {m->origin[0], m->origin[1], m->origin[2]},
                (uint32_t)s->vertex_count,
                (uint32_t)m->index_count,
                (uint32_t)m->surface_index_count,
                (s->style.tangents ? FLAG_TANGENTS : 0) |
                    (s->style.winding == WINDING_CW ? FLAG_CLOCKWISE : 0) |
                    (uint32_t)further_packs << FURTHER_PACKS_SHIFT};
    memcpy(file, &h, sizeof h);

    for (size_t i = 0; i < s->vertex_count; i++) {
        styled_vertex v = styled_vertex_at(s, i);
        v.base.color |= 0xff000000;
#pragma GCC unroll 6
        for (size_t k = 0; k < COUNT_OF(arrays); k++)
            if (k < count)
                memcpy(file + starts[k] + i * arrays[k].size, (uint8_t *)&v + arrays[k].offset,
                       arrays[k].size);
        for (size_t k = 0; k < further_packs; k++)
            memcpy(file + further_start + k * pack_bytes + i * sizeof(uint32_t), &v.weights[k + 1],
                   sizeof(uint32_t));
    }
    for (size_t k = 0; k < m->index_count; k++)
        memcpy(file + starts[count] + k * sizeof(uint32_t), &(uint32_t){styled_index(s, k)},
               sizeof(uint32_t));
    return STATUS_OK;
}
