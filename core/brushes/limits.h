/* core/brushes/limits.h: where one editor's strokes may reach, and how large they may be.
 *
 * They only ever refuse, with STATUS_FORBIDDEN, so a batch that passed replays without them. */
#pragma once
#include <stdbool.h>

#include "core/base/box.h"
#include "core/base/status.h"

/* [x, z] in metres, with the edges included. */
typedef struct {
    double min[2], max[2];
} map_area;

/* What is not limited is infinite. */
typedef struct stroke_limits {
    map_area area;
    double max_radius;
} stroke_limits;

/* The first and last sample along x, y and z of all that a stroke has reached. Zeroed, it is
 * empty. */
typedef struct {
    bool has_axis[3];
    int64_t first[3], last[3];
} stroke_extent;

status limits_check_radius(const stroke_limits *limits, double radius_m, problem *p);

/* Adds the samples to the extent, and checks that. Only those of the volume have a y. */
status limits_check_reach(const stroke_limits *limits, stroke_extent *extent, box samples,
                          bool is_volume, double spacing_m, problem *p);
