#include "core/products/formats/mesh_bin.h"

#include <string.h>

enum { FLAG_TANGENTS = 1, FLAG_CLOCKWISE = 2, FURTHER_PACKS_SHIFT = 8 };

typedef struct {
    char magic[4];
    uint32_t version;
    double origin[3];
    uint32_t vertex_count, index_count, surface_index_count, flags;
} header;

/* Where each array starts in the file. */
typedef struct {
    size_t positions, normals, uvs, colors, weights[MAX_PACKS], tangents, indices, end;
} layout;

static size_t append_array(layout *at, size_t count, size_t values_each)
{
    size_t start = at->end;
    at->end += 4 * count * values_each;
    return start;
}

static layout lay_out(const styled_mesh *s)
{
    layout at = {.end = sizeof(header)};
    at.positions = append_array(&at, s->vertex_count, 3);
    at.normals = append_array(&at, s->vertex_count, 3);
    at.uvs = append_array(&at, s->vertex_count, 2);
    at.colors = append_array(&at, s->vertex_count, 1);
    at.weights[0] = append_array(&at, s->vertex_count, 1);
    at.tangents = append_array(&at, s->vertex_count, s->style.tangents ? 4 : 0);
    at.indices = append_array(&at, s->mesh->index_count, 1);

    /* These come last, where a reader that knows only four materials need not look. */
    for (int k = 1; k < packs_for(s->mesh->material_count); k++)
        at.weights[k] = append_array(&at, s->vertex_count, 1);
    return at;
}

#define STORE(array, index, value) \
    memcpy((array) + (index) * sizeof(value), &(value), sizeof(value))

status mesh_bin_write(buffer *out, const styled_mesh *s)
{
    const mesh *m = s->mesh;
    int pack_count = packs_for(m->material_count);
    layout at = lay_out(s);
    uint8_t *file = buffer_extend(out, at.end);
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
                    (uint32_t)(pack_count - 1) << FURTHER_PACKS_SHIFT};
    memcpy(file, &h, sizeof h);

    for (size_t i = 0; i < s->vertex_count; i++) {
        mesh_vertex room;
        styled_vertex v = styled_vertex_at(s, i, &room);
        uint32_t color = v.base->color | 0xff000000, packs[MAX_PACKS];
        STORE(file + at.positions, i, v.base->position);
        STORE(file + at.normals, i, v.base->normal);
        STORE(file + at.uvs, i, v.uv);
        STORE(file + at.colors, i, color);
        if (s->style.tangents)
            STORE(file + at.tangents, i, v.tangent);
        styled_weights(s, i, packs);
        for (int k = 0; k < pack_count; k++)
            STORE(file + at.weights[k], i, packs[k]);
    }
    for (size_t k = 0; k < m->index_count; k++) {
        uint32_t index = styled_index(s, k);
        STORE(file + at.indices, k, index);
    }
    return STATUS_OK;
}
