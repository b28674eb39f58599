/* core/meshing/chunk_mesh.h: a chunk's surface as triangles. */
#pragma once
#include "core/meshing/mesh.h"
#include "core/volume/density.h"

/* A bare mesh has no materials and no skirt. */
status chunk_mesh(const world *wd, work *w, box chunk, bool bare, mesh *out);
