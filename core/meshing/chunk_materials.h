/* core/meshing/chunk_materials.h: materials for a chunk's vertices. */
#pragma once
#include "core/base/box.h"
#include "core/meshing/mesh.h"
#include "core/world.h"

/* Gives the vertices their weights and colours. */
status chunk_add_materials(const world *wd, work *w, box chunk, mesh *m);
