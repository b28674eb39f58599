#include "core/meshing/styled_mesh.h"

#include <string.h>

styled_mesh mesh_styled(const mesh *m, mesh_style style)
{
    double repeat_m = isnan(style.uv_scale) ? m->side_m : style.uv_scale;
    styled_mesh s = {m, style, style.shading == SHADING_FLAT ? m->index_count : m->vertex_count,
                     .uv_per_m = (float)(1 / repeat_m)};

    /* Whole repeats are dropped, so that a texture runs on across tiles and keeps its precision. */
    for (int axis = 0; axis < 2 && !isnan(style.uv_scale); axis++)
        s.uv_origin[axis] =
            (float)(m->origin[2 * axis] / repeat_m - floor(m->origin[2 * axis] / repeat_m));
    return s;
}

/* The mean of three packs of bytes. Rounding running sums keeps weights at a total of 255, so `sum`
 * runs on from one pack to the next. */
static uint32_t mean_bytes(uint32_t a, uint32_t b, uint32_t c, uint32_t *sum)
{
    uint32_t mean = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        uint32_t given = (*sum + 1) / 3;
        *sum += (a >> shift & 255) + (b >> shift & 255) + (c >> shift & 255);
        mean |= ((*sum + 1) / 3 - given) << shift;
    }
    return mean;
}

void face_weights(const mesh *m, size_t corner, uint32_t packs[MAX_PACKS])
{
    const uint32_t *face = m->indices + corner - corner % 3;
    uint32_t sum = 0;
    for (int k = 0; k < packs_for(m->material_count); k++)
        packs[k] = mean_bytes(m->weights[k][face[0]], m->weights[k][face[1]],
                              m->weights[k][face[2]], &sum);
}

const mesh_vertex *face_corner(const mesh *m, size_t corner, mesh_vertex *out)
{
    const uint32_t *face = m->indices + corner - corner % 3;
    const mesh_vertex *a = &m->vertices[face[0]], *b = &m->vertices[face[1]],
                      *c = &m->vertices[face[2]];
    const mesh_vertex *own = &m->vertices[m->indices[corner]];
    memcpy(out->position, own->position, sizeof out->position);
    out->color = mean_bytes(a->color, b->color, c->color, &(uint32_t){0});

    vec3 start = vec3_from(a->position);
    vec3 normal = vec3_cross(vec3_minus(vec3_from(b->position), start),
                             vec3_minus(vec3_from(c->position), start));
    if (corner < m->surface_index_count && vec3_dot(normal, normal) > 0)
        vec3_store(out->normal, vec3_unit(normal));
    else
        memcpy(out->normal, own->normal, sizeof out->normal);
    return out;
}
