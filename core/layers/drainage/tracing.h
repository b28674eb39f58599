/* core/layers/drainage/tracing.h: the links near an area, and the list that gets their points. */
#pragma once
#include "core/layers/drainage/links.h"
#include "core/water/shores.h"

/* Nobody may look further than this for the shores of the rivers and lakes that are traced. */
#define WIDEST_REACH ((water_reach){4, 2, 2})

#define LAKE_STEPS 6 /* Along a link of a long lake. */

typedef struct {
    /* The caller sets these. */
    const drainage *drainage;
    rect area;
    float margin_m;     /* Nodes that are further from the area are left out. */
    float least_length; /* So are shorter rivers, unless they are in a lake or end in one. */
    int step_samples;   /* The least length of a step, as far as a cell is that long. */
    water_list *out;

    lattice nodes;
    float spacing_m;
    double first[2], last[2]; /* The positions of the area's corners. */
    int steps;                /* Along each link. */
    int *near;                /* The indices of the nodes that are left, row by row. */
    size_t near_count;
    size_t most_points; /* That the list has room for: a link's and a lake's for each of them. */
} tracing;

/* Finds the nodes, and leaves the list empty. Allocates both in scratch. The area's lod must have a
 * level. */
status tracing_begin(tracing *t, work *w);

/* False if the link from s surely stays further than reach_m from the area. */
bool tracing_may_reach(const tracing *t, spot s, float reach_m);

/* How far from its middle water of some radius can be felt. */
static inline float tracing_water_reach(const tracing *t, float radius)
{
    return river_drawn_radius(radius, t->spacing_m) + t->spacing_m +
           water_reach_m(WIDEST_REACH, radius, t->spacing_m);
}

/* Appends the point that lies `aside` from one of a valley's line. */
static inline void tracing_add(const tracing *t, const link_point *at, offset aside,
                               water_role role)
{
    water_list *out = t->out;
    out->levels[out->count] = t->drainage->world->recipe->sea_level + at->height;
    out->points[out->count++] = (water_point){at->position[0] + aside.x, at->position[1] + aside.z,
                                              at->radius, (uint8_t)role};
}

typedef void point_adder(const tracing *t, const link_point *at, water_role role, void *context);

/* Hands each of a link's points to `add`, from the top down. */
static inline void tracing_follow(const tracing *t, const river_link *l, point_adder *add,
                                  void *context)
{
    add(t, &l->up, WATER_FLOWS, context);
    for (int step = 1; step < t->steps; step++) {
        link_point inner = link_point_at(l, (float)step / (float)t->steps);
        add(t, &inner, WATER_FLOWS, context);
    }
    add(t, &l->down, l->end, context);
}
