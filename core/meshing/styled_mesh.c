#include "core/meshing/styled_mesh.h"

#include "core/base/vec3.h"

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

/* A corner of a face, with the whole face's normal and colour. A skirt keeps the ground's normal.
 */
static void take_flat_corner(const mesh *m, size_t corner, styled_vertex *v)
{
    const uint32_t *face = m->indices + corner - corner % 3;
    const mesh_vertex *a = &m->vertices[face[0]], *b = &m->vertices[face[1]],
                      *c = &m->vertices[face[2]];
    v->base = m->vertices[m->indices[corner]];
    v->base.color = mean_bytes(a->color, b->color, c->color, &(uint32_t){0});
    uint32_t sum = 0;
    for (int k = 0; k < packs_for(m->material_count); k++) {
        const uint32_t *packs = m->weights[k];
        v->weights[k] = mean_bytes(packs[face[0]], packs[face[1]], packs[face[2]], &sum);
    }

    vec3 start = vec3_from(a->position);
    vec3 normal = vec3_cross(vec3_minus(vec3_from(b->position), start),
                             vec3_minus(vec3_from(c->position), start));
    if (corner < m->surface_index_count && vec3_dot(normal, normal) > 0)
        vec3_store(v->base.normal, vec3_unit(normal));
}

static void take_smooth_vertex(const mesh *m, size_t vertex, styled_vertex *v)
{
    v->base = m->vertices[vertex];
    for (int k = 0; k < MAX_PACKS; k++)
        v->weights[k] = m->weights[k] ? m->weights[k][vertex] : 0;
}

styled_vertex styled_vertex_at(const styled_mesh *s, size_t vertex)
{
    styled_vertex v = {0};
    if (s->style.shading == SHADING_FLAT)
        take_flat_corner(s->mesh, vertex, &v);
    else
        take_smooth_vertex(s->mesh, vertex, &v);
    v.uv[0] = s->uv_origin[0] + v.base.position[0] * s->uv_per_m;
    v.uv[1] = s->uv_origin[1] + v.base.position[2] * s->uv_per_m;

    /* u runs east, so the tangent is the way along the surface that keeps its z. */
    if (s->style.tangents) {
        vec3 east = {v.base.normal[1], -v.base.normal[0], 0};
        vec3_store(v.tangent, vec3_dot(east, east) > 1e-12 ? vec3_unit(east) : (vec3){1, 0, 0});
        v.tangent[3] = 1;
    }
    return v;
}
