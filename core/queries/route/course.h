/* core/queries/route/course.h: the search for a road's line over the ground. */
#pragma once
#include "core/queries/route/guide.h"
#include "core/queries/route/terrain.h"

#define HEADINGS 48

typedef enum { COURSE_SEARCHING, COURSE_FOUND, COURSE_BLOCKED, COURSE_ABANDONED } course_outcome;

typedef struct {
    const guide *guide;
    terrain terrain;
    float directions[HEADINGS][2];
    struct course_node *nodes;
    uint32_t node_count;
    struct course_state *states;
    heap open;
    size_t attempt;
    int repeats_left;

    course_outcome outcome;
    uint32_t best;   /* The node that seems nearest to the goal, or that reaches it. */
    float best_cost; /* From there to the goal. */
} course_search;

/* The guide must be done. */
status course_begin(course_search *s, const guide *g, const world *wd, pool *memory);

/* Call it while the outcome is COURSE_SEARCHING. */
status course_step(course_search *s, const world *wd, work *w);

/* The points from the start to the best node. `out` may be NULL. */
size_t course_points(const course_search *s, road_point *out);

road_point course_end(const course_search *s);
