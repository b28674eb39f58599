/* core/queries/route/road.h: what is asked of a road, and the measures that its parts share. */
#pragma once
#include "core/base/numbers.h"
#include "core/base/vec3.h"

#define ROAD_STEP_M 16.0f /* From one point to the next. */
#define DECK_M 2.0f       /* From a river's surface up to the road. */

/* Plain road costs 1 a metre, and the rest of the costs are in such metres. */
#define CROSSING_COST 400.0f

typedef struct {
    vec3 start, goal;
    float grade; /* A little under the limit, which leaves room for smoothing. */
    float max_earthwork;
} road_task;

/* x and z are metres from the task's start, and y is a height. */
typedef struct {
    float x, y, z;
} road_point;

static inline float road_run(road_point a, road_point b)
{
    return sqrtf((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
}

static inline road_point road_goal(const road_task *t)
{
    return (road_point){(float)(t->goal.x - t->start.x), (float)t->goal.y,
                        (float)(t->goal.z - t->start.z)};
}

/* The cost of a metre of road on ground with this squared gradient. A hillside must be cut into,
 * and a cliff is far worse. */
static inline float hillside_cost(float gradient2)
{
    return 1 + gradient2 * (1.2f + 0.5f * gradient2);
}
