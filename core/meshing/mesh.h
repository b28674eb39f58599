/* core/meshing/mesh.h: the one mesh that every mesher fills and every writer reads. */
#pragma once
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
} mesh;
