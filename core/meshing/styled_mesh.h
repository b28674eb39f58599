/* core/meshing/styled_mesh.h: a mesh as a client asked for it, worked out vertex by vertex as a
 * writer reads it, so that no second copy is held. */
#pragma once
#include "core/meshing/mesh.h"

enum { SHADING_SMOOTH, SHADING_FLAT };
enum { WINDING_CCW, WINDING_CW };

typedef struct {
    int shading, winding;
    bool tangents;
    bool bare;       /* Positions and indices only. */
    double uv_scale; /* Metres a repeat. NAN for one repeat over the tile. */
} mesh_style;

typedef struct {
    const mesh *mesh;
    mesh_style style;
    size_t vertex_count;
    float uv_origin[2], uv_per_m;
} styled_mesh;

typedef struct {
    mesh_vertex base;
    uint32_t weights[MAX_PACKS]; /* Those past the mesh's materials are 0. */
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

styled_vertex styled_vertex_at(const styled_mesh *s, size_t vertex);
