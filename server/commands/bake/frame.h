/* server/commands/bake/frame.h: from a place and a size to a square that the tool accepts. */
#pragma once
#include "server/commands/bake/bake.h"

#define ANY_LOD (-1)

/* Sets the area, spacing and origin of a bake that has its tool, world and has_objects. With
 * ANY_LOD it takes the finest at which the size fits. */
status bake_frame(bake *b, point2 middle, double size_m, int lod);
