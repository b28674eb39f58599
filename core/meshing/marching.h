/* core/meshing/marching.h: the surface of a chunk's density, by marching cubes. */
#pragma once
#include "core/meshing/cube_cases.h"
#include "core/meshing/mesh.h"
#include "core/volume/density.h"

/* A chunk's density has one sample more all round, for the normals. */
#define MARCHING_SIDE (CHUNK_CELLS + 3)

#define MARCHING_MAX_VERTICES (3 * (CHUNK_CELLS + 1) * (CHUNK_CELLS + 1) * CHUNK_CELLS)
#define MARCHING_MAX_INDICES (15 * CHUNK_CELLS * CHUNK_CELLS * CHUNK_CELLS)

/* Adds to a mesh that has that much room. Its vertices get positions and normals only. */
status marching_cubes(work *w, const float *density, float spacing_m, mesh *out);

DECLARE_KERNEL(void, march, const cube_case cases[256], const float *density, float spacing_m,
               mesh *out);
