/* core/meshing/chunk_skirt.h: a chunk's skirt, which is a cap over the rock that each of its six
 * faces cuts through.
 *
 * Two lods disagree on where rock ends, and a tunnel of one may be rock in the other. Whichever has
 * rock there shows its cap, so no gap opens. Between chunks of one lod the caps are buried. */
#pragma once
#include "core/meshing/mesh.h"
#include "core/volume/density.h"

/* How far a cap runs on under its chunk, because a chunk below that is all rock has no mesh. It is
 * also as far as an edit may change a mesh: see CHANGE_MARGIN. */
#define SKIRT_CELLS 2

#define SKIRT_MAX_VERTICES (6 * (CHUNK_CELLS + 3) * (CHUNK_CELLS + 2 + SKIRT_CELLS))
#define SKIRT_MAX_INDICES (12 * SKIRT_MAX_VERTICES)

/* Adds to the mesh that marching_cubes made of the field, whose box has SKIRT_CELLS of margin below
 * the chunk and one elsewhere. The new vertices get positions and normals only. */
status chunk_add_skirt(const world *wd, work *w, const mesh_field *voxels, mesh *m);
