/* core/queries/points.h: the ground at any places. */
#pragma once
#include "core/surface/surface.h"

typedef struct {
    float height;
    float water; /* NaN where it is dry. */
    float normal[3];
    float weights[MATERIAL_COUNT];
} ground_point;

typedef struct {
    double x, z;
} place_m;

/* Places must lie inside the world. Near ones share their work, whatever their order. */
status points_query(const world *wd, work *w, const place_m *places, size_t count,
                    ground_point *out);
