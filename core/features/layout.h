/* core/features/layout.h: where a recipe's features lie, whatever the seed. Immutable.
 *
 * A path is described in a road builder's terms. Its plan is its line as seen from above, a row of
 * vertices. Its profile is its heights, a row of knots with an even grade from each to the next. A
 * station is a distance from the path's start, along the plan. Plan and profile together are an
 * alignment. */
#pragma once
#include "core/features/box_tree.h"
#include "core/features/feature.h"
#include "core/features/levels.h"
#include "core/features/shape.h"

typedef struct {
    point2 place;
    double station_m;
} plan_vertex;

typedef struct {
    double station_m;
    level_id level;
} knot;

/* One feature. A pad has one knot and no vertices, and a path at least two of each. */
typedef struct {
    feature_shape outline;
    LIST(plan_vertex) plan;
    LIST(knot) profile;
} alignment;

#define PIECES_PER_SECTION 8

/* What the index holds: a pad, or a few pieces of a path. Piece k starts at vertex k. */
typedef struct {
    uint32_t feature, first_piece, end_piece;
} section;

typedef struct feature_layout {
    alignment *features;
    section *sections; /* In the order of the features, and along each. */
    box_tree index;    /* Of the sections, with their shoulders. */
    const level_node *levels;
} feature_layout;

static inline double alignment_length(const alignment *path)
{
    return path->plan.items[path->plan.count - 1].station_m;
}

/* The part of piece k between two stations, but for its height. */
feature_shape alignment_part(const alignment *path, size_t k, double from_m, double to_m);

/* All of piece k, or the pad. */
feature_shape alignment_piece(const alignment *a, size_t k);

/* Of all within reach_m of the pieces from `first` up to `end`. */
bounds2 alignment_bounds(const alignment *a, size_t first, size_t end, double reach_m);

point2 alignment_place(const alignment *path, double station_m);

/* The knot that begins the grade at a station. It is never the last. */
const knot *profile_grade_at(const knot *knots, size_t count, double station_m);

/* How far a station lies from that knot to the next: 0 to 1. */
static inline double grade_share(const knot *from, double station_m)
{
    return (station_m - from->station_m) / (from[1].station_m - from->station_m);
}
