/* core/queries/route/guide.h: the heuristic of the search for a road: roughly what a road costs
 * from anywhere to the goal, on a coarse map. */
#pragma once
#include "core/base/heap.h"
#include "core/queries/route/road.h"
#include "core/world.h"

typedef struct {
    float height, effort; /* The second is the cost of a metre, or infinity if there is no way. */
    float cost;           /* From here to the goal. */
    float per_m;          /* What a metre more of height would add to that. */
    uint8_t water;        /* water_kind */
} guide_node;

typedef struct {
    const road_task *task;
    rect area;
    float spacing_m;
    road_point corner, goal; /* The first is the area's first sample. */
    guide_node *nodes;       /* Rows without padding. */
    int blocks_filled;
    heap open;
    bool is_done;
} guide;

status guide_begin(guide *g, const road_task *task, const world *wd, pool *memory);

/* Call it until the guide is done. */
status guide_step(guide *g, const world *wd, work *w);

/* Infinity beyond the map, and where water cuts a place off from the goal. */
float guide_cost(const guide *g, road_point from);

/* How far the map reaches beyond the ends. */
double guide_margin_m(const road_task *task);
