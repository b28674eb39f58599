/* core/layers/drainage/links.h: the shape of a link, which is the river from a node to the one that
 * it drains to. Its valley's line is a curve between them, and the river meanders about that. */
#pragma once
#include "core/layers/drainage/lattice.h"
#include "core/water/waters.h"

/* What a valley is like at a point of its line. */
typedef struct {
    float floor, length, steepness; /* As a node's. */
    float ice;                      /* From 0 to 1. */
    float lake;                     /* 1 in a lake, and 0 on land. */
    float fan_m; /* At a tributary's mouth: the length of the fan that it has come down, or 0. */
} valley_section;

/* A point of the valley's line. */
typedef struct {
    double position[2];
    offset heading; /* A unit vector. */
    float height, radius;
    /* Of its meanders: how many lie downstream, and how many metres they move the river across the
     * valley and along it. */
    float phase, swing, lean;
    valley_section section;
} link_point;

typedef struct {
    link_point up, down;
    offset chord;
    float run;
    /* The height at its lower end. In a lake or the sea that is their bed, so that the river comes
     * down to their level at the shore. */
    float bed;
    float fan_top; /* The height at the apex of its fan, if it has one. */
    float wander;  /* How far it strays, as a share of its chord. */
    uint64_t hash;
    bool is_spring;
    water_role end;
} river_link;

/* Reads the nodes up to two cells from s. `below` is what the lower node counts as. The fewer the
 * steps that it will be traced in, the less shape it gets: with one, it has only its ends. */
void link_shape(river_link *out, const drainage *d, const lattice *nodes, spot s, node_kind below,
                int steps);

/* u is from 0 at its top to 1. */
link_point link_point_at(const river_link *l, float u);

/* From a point of the valley's line to the river, if that takes `share` of its meanders. */
offset link_meander(const link_point *at, float share);

/* No point of the link from s, nor of its river, is further than this from its chord. */
float link_leeway(const drainage *d, const lattice *nodes, spot s);
