/* core/queries/points.h: the ground at any places. */
#pragma once
#include "core/features/plan.h"
#include "core/surface/surface.h"

typedef struct {
    float height;
    float water; /* NaN where it is dry. */
    float normal[3];
    float slope, temperature, moisture; /* As zones read them. */
    int material, biome;                /* The strongest. The biome is -1 in a world without any. */
    float weights[MAX_MATERIALS];
} ground_point;

/* Places must lie inside the world. Near ones share their work, whatever their order. */
status points_query(const world *wd, work *w, const point2 *places, size_t count,
                    ground_point *out);

typedef struct {
    int64_t i, j; /* The cell. */
    size_t number;
} located_place;

/* The same query, for a caller that wants to pause. It provides `count` of each array. */
typedef struct {
    const point2 *places;
    size_t count;
    ground_point *answers;
    located_place *sorted;
    size_t done;
} point_batch;

void points_begin(point_batch *batch, const world *wd);

/* Answers one group of near places. Call it while done < count. */
status points_answer_some(point_batch *batch, const world *wd, work *w);
