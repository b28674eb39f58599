/* core/meshing/tile_mesh.h: a tile's surface as triangles. */
#pragma once
#include "core/meshing/mesh.h"
#include "core/world.h"

status tile_mesh(const world *wd, work *w, rect tile, mesh *out);
