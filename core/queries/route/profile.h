/* core/queries/route/profile.h: a road's heights, fitted to the ground of lod 0. */
#pragma once
#include "core/queries/route/road.h"
#include "core/world.h"

typedef struct {
    road_point *points;
    float *decks; /* For each point, the least y that clears the water near it, or -infinity. */
    size_t count, sampled;
} profile;

/* Eases the line's corners, and leaves its ends alone. Do it before the ground is sampled. */
void profile_smooth_line(profile *p);

/* Reads the ground and the water at a few more points. Call it while sampled < count. */
status profile_sample_some(profile *p, const road_task *task, const world *wd, work *w);

/* Gives the points the heights nearest to the ground that keep to `grade`, and to the task's
 * ends. */
status profile_fit(profile *p, const road_task *task, float grade, work *w);
