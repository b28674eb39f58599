/* core/meshing/mesh.h: the one mesh that every mesher fills and every writer reads. */
#pragma once
#include <stdbool.h>

#include "core/base/work.h"

typedef struct {
    float position[3], normal[3];
    uint32_t weights; /* A byte for each material, the first lowest. */
    uint32_t color;   /* sRGB bytes, red lowest. */
} mesh_vertex;

/* Positions are relative to the origin. Fronts are counter-clockwise. The arrays are scratch. */
typedef struct {
    double origin[3];
    float side_m;
    mesh_vertex *vertices;
    uint32_t *indices;
    size_t vertex_count, index_count;
    size_t surface_index_count; /* The indices after these are the skirt's. */
} mesh;

static inline void mesh_add_triangle(mesh *m, uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t *corners = m->indices + m->index_count;
    corners[0] = a, corners[1] = b, corners[2] = c;
    m->index_count += 3;
}
