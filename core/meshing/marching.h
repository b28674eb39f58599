/* core/meshing/marching.h: the surface of a chunk's density, by marching cubes. */
#pragma once
#include "core/base/vec3.h"
#include "core/meshing/cube_cases.h"
#include "core/meshing/mesh.h"
#include "core/volume/density.h"

/* A chunk's density has one sample more all round, for the normals. */
#define MARCHING_SIDE (CHUNK_CELLS + 3)
#define MARCHING_ROW ((MARCHING_SIDE + MAX_LANES - 1) / MAX_LANES * MAX_LANES)
#define MARCHING_LAYER (MARCHING_ROW * MARCHING_SIDE)

/* A vertex is kept this far from a sample, in cells, so that no triangle collapses. */
#define END_GAP 0.0005f

#define MARCHING_MAX_VERTICES (3 * (CHUNK_CELLS + 1) * (CHUNK_CELLS + 1) * CHUNK_CELLS)
#define MARCHING_MAX_INDICES (15 * CHUNK_CELLS * CHUNK_CELLS * CHUNK_CELLS)

/* How far along an edge the surface crosses it. */
static inline float marching_crossing(float from, float to)
{
    return clamp(from / (from - to), END_GAP, 1 - END_GAP);
}

/* That place within a cell of side 1. Corners and edges are numbered as in cube_cases.h. */
vec3 marching_vertex(const float corners[8], int edge);

/* Adds to a mesh that has that much room. Its vertices get positions and normals only. The field
 * may have more layers below. */
status marching_cubes(work *w, const mesh_field *voxels, float spacing_m, mesh *out);

DECLARE_KERNEL(void, march, const cube_case cases[256], const mesh_field *voxels, float spacing_m,
               mesh *out);
