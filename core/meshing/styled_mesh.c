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

/* The mean of three packs of bytes. Rounding running sums keeps weights at a total of 255. */
static uint32_t mean_bytes(uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t mean = 0, sum = 0, given = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        sum += (a >> shift & 255) + (b >> shift & 255) + (c >> shift & 255);
        mean |= ((sum + 1) / 3 - given) << shift;
        given = (sum + 1) / 3;
    }
    return mean;
}

/* A corner of a face, with the whole face's normal and colour. A skirt keeps the ground's normal.
 */
static mesh_vertex flat_corner(const mesh *m, size_t corner)
{
    const uint32_t *face = m->indices + corner - corner % 3;
    const mesh_vertex *a = &m->vertices[face[0]], *b = &m->vertices[face[1]],
                      *c = &m->vertices[face[2]];
    mesh_vertex v = m->vertices[m->indices[corner]];
    v.weights = mean_bytes(a->weights, b->weights, c->weights);
    v.color = mean_bytes(a->color, b->color, c->color);

    vec3 start = vec3_from(a->position);
    vec3 normal = vec3_cross(vec3_minus(vec3_from(b->position), start),
                             vec3_minus(vec3_from(c->position), start));
    if (corner < m->surface_index_count && vec3_dot(normal, normal) > 0)
        vec3_store(v.normal, vec3_unit(normal));
    return v;
}

styled_vertex styled_vertex_at(const styled_mesh *s, size_t vertex)
{
    styled_vertex v = {s->style.shading == SHADING_FLAT ? flat_corner(s->mesh, vertex)
                                                        : s->mesh->vertices[vertex]};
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
