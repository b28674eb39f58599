/* core/queries/spawn.h: where a newcomer should start. */
#pragma once
#include "core/world.h"

typedef struct {
    double position[3];
    float facing[2]; /* A unit vector, x and z, towards the best view. */
} spawn_point;

/* The recipe's spawn, if it has one. Otherwise dry and gentle ground with a view and room to stand,
 * clear of objects and cave mouths, if the world has any. It is near the origin, or else on an
 * image or map. Edits of every kind count. */
status spawn_find(const world *wd, work *w, spawn_point *out);
