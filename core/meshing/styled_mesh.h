/* core/meshing/styled_mesh.h: a mesh as a client asked for it, worked out vertex by vertex as a
 * writer reads it, so that no second copy is held. */
#pragma once
#include "core/base/vec3.h"
#include "core/meshing/mesh.h"

enum { SHADING_SMOOTH, SHADING_FLAT };
enum { WINDING_CCW, WINDING_CW };

typedef struct {
    int shading, winding;
    bool normals, uvs, colors, weights, tangents; /* What a vertex has besides its position. */
    double uv_scale; /* Metres a repeat. NAN for one repeat over the tile. */
} mesh_style;

typedef struct {
    const mesh *mesh;
    mesh_style style;
    size_t vertex_count;
    float uv_origin[2], uv_per_m;
} styled_mesh;

typedef struct {
    const mesh_vertex *base;
    float uv[2], tangent[4];
} styled_vertex;

styled_mesh mesh_styled(const mesh *m, mesh_style style);

static inline uint32_t styled_index(const styled_mesh *s, size_t k)
{
    if (s->style.winding == WINDING_CW)
        k = k - k % 3 + (3 - k % 3) % 3;
    return s->style.shading == SHADING_FLAT ? (uint32_t)k : s->mesh->indices[k];
}

static inline const float *styled_position(const styled_mesh *s, size_t vertex)
{
    return s->mesh->vertices[s->style.shading == SHADING_FLAT ? s->mesh->indices[vertex] : vertex]
        .position;
}

/* For flat shading: a corner with its whole face's normal and colour, and that face's weights. A
 * skirt keeps the ground's normal. */
const mesh_vertex *face_corner(const mesh *m, size_t corner, mesh_vertex *out);
void face_weights(const mesh *m, size_t corner, uint32_t packs[MAX_PACKS]);

/* Fills as many packs as the mesh has. */
static inline void styled_weights(const styled_mesh *s, size_t vertex, uint32_t packs[MAX_PACKS])
{
    if (s->style.shading == SHADING_FLAT)
        face_weights(s->mesh, vertex, packs);
    else
        for (int k = 0; k < packs_for(s->mesh->material_count); k++)
            packs[k] = s->mesh->weights[k][vertex];
}

/* Its base is the mesh's own, or else lies in `room`. */
static inline styled_vertex styled_vertex_at(const styled_mesh *s, size_t vertex, mesh_vertex *room)
{
    styled_vertex v = {s->style.shading == SHADING_FLAT ? face_corner(s->mesh, vertex, room)
                                                        : &s->mesh->vertices[vertex]};
    v.uv[0] = s->uv_origin[0] + v.base->position[0] * s->uv_per_m;
    v.uv[1] = s->uv_origin[1] + v.base->position[2] * s->uv_per_m;

    /* u runs east, so the tangent is the way along the surface that keeps its z. */
    if (s->style.tangents) {
        vec3 east = {v.base->normal[1], -v.base->normal[0], 0};
        vec3_store(v.tangent, vec3_dot(east, east) > 1e-12 ? vec3_unit(east) : (vec3){1, 0, 0});
        v.tangent[3] = 1;
    }
    return v;
}
