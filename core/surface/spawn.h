/* core/surface/spawn.h: where a newcomer should start. */
#pragma once
#include "core/world.h"

typedef struct {
    double position[3];
    float facing[2]; /* A unit vector, x and z, towards the best view. */
} spawn_point;

/* Dry and gentle ground near the origin, with a view, if the world has any. */
status spawn_find(const world *wd, work *w, spawn_point *out);
