/* core/queries/route/route.h: a road's course between two places. */
#pragma once
#include "core/queries/points.h"
#include "core/queries/route/course.h"
#include "core/queries/route/profile.h"

#define ROUTE_PEAK_BYTES ((size_t)56 << 20)

typedef struct {
    point2 from, to; /* Inside the world. */
    float max_grade, max_earthwork;
} route_query;

typedef enum { ROUTE_GUIDING, ROUTE_SEARCHING, ROUTE_FITTING, ROUTE_DONE } route_phase;

typedef struct {
    route_query query;
    route_phase phase;
    pool *memory;
    bool is_reversed; /* The task starts at `to`. */
    road_task task;
    guide guide;
    course_search course;
    profile profile;
} route_search;

/* The search lives in `memory`. Where there is no way, one of these two gives STATUS_TOO_COSTLY,
 * and says why. Call the second until the phase is ROUTE_DONE. */
status route_begin(const route_query *query, const world *wd, work *w, pool *memory,
                   route_search **out, problem *p);
status route_step(route_search *s, const world *wd, work *w, problem *p);

/* One of the profile's `count`, from `from` to `to`. */
vec3 route_point(const route_search *s, size_t index);
