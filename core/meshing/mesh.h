/* core/meshing/mesh.h: the one mesh that every mesher fills and every writer reads. */
#pragma once
#include <stdbool.h>

#include "core/base/work.h"
#include "core/surface/materials.h"

typedef struct {
    float position[3], normal[3];
    uint32_t color; /* sRGB bytes, red lowest. */
} mesh_vertex;

/* Positions are relative to the origin. Fronts are counter-clockwise. The arrays are scratch. */
typedef struct {
    double origin[3];
    float side_m;
    mesh_vertex *vertices;
    int material_count;           /* 0 if it is bare. */
    uint32_t *weights[MAX_PACKS]; /* Each array has a pack for each vertex. */
    uint32_t *indices;
    size_t vertex_count, index_count;
    size_t surface_index_count; /* The indices after these are the skirt's. */
    bool is_tile;               /* Seen from above, its vertices lie on samples. */
    bool has_holes;             /* It is a tile that leaves room for chunks. */
} mesh;

static inline void mesh_add_triangle(mesh *m, uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t *corners = m->indices + m->index_count;
    corners[0] = a, corners[1] = b, corners[2] = c;
    m->index_count += 3;
}

/* Makes room for the weights of `capacity` vertices. */
static inline status mesh_add_weights(mesh *m, work *w, int material_count, size_t capacity)
{
    m->material_count = material_count;
    for (int k = 0; k < packs_for(material_count); k++)
        SCRATCH(w, m->weights[k], capacity);
    return STATUS_OK;
}

/* Returns the copy's index. */
static inline uint32_t mesh_copy_vertex(mesh *m, uint32_t vertex)
{
    m->vertices[m->vertex_count] = m->vertices[vertex];
    for (int k = 0; k < packs_for(m->material_count); k++)
        m->weights[k][m->vertex_count] = m->weights[k][vertex];
    return (uint32_t)m->vertex_count++;
}
