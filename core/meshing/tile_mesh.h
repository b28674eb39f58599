/* core/meshing/tile_mesh.h: a tile's surface as triangles. */
#pragma once
#include "core/meshing/mesh.h"
#include "core/meshing/triangulate.h"
#include "core/surface/surface.h"

typedef struct {
    float error_m;     /* The most that the mesh may miss a sample by. 0 gives the full grid. */
    bool bare;         /* Positions only, and no skirt. */
    const bool *holes; /* As for a triangulation. */
    bool colorless;    /* No colours or weights, which take the longest to make. */
} tile_mesh_options;

/* Another lod differs by less than a spacing on most ground, but may move a cliff by a sample. */
static inline float skirt_depth_m(float spacing_m, float steepest_step_m)
{
    return 2 * spacing_m + 3 * steepest_step_m;
}

/* `s` covers the tile, and has its colour and packed weights if the mesh does. */
status tile_mesh_of_surface(const world *wd, work *w, const surface *s, tile_mesh_options options,
                            mesh *out);

status tile_mesh(const world *wd, work *w, rect tile, tile_mesh_options options, mesh *out);
