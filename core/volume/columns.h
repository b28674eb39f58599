/* core/volume/columns.h: where caves and overhangs lie, as planes over the ground.
 *
 * All that shapes a cavity but its roughness is worked out once for a column of samples. That is
 * called a survey, and density.h turns it into a field. */
#pragma once
#include "core/surface/surface.h"

#define FLOOR_BUMPS 0.25f /* Of those of the walls. */

/* Planes of one level of caves. */
typedef struct {
    float *floor, *roof; /* The floor's height, and the roof's above it. */
    float *across; /* 0 along a tunnel's middle, 1 at its wall; infinite where it has no effect. */
} cave_level;

typedef struct {
    const world *world;
    surface ground;  /* Filled at least up to its water. */
    float *overhang; /* Optional: the most that is added or taken. */
    int cave_levels;
    cave_level caves[MAX_CAVE_LEVELS];
    float cave_radius; /* Half a tunnel's width. */
    float cave_bumps;  /* The most that roughness moves a wall. */
    float cave_skin;   /* How far into the rock the density tells of a cave. */
} terrain_columns;

bool volume_has_cavities(const world *wd, int lod);

/* Allocates the planes in scratch. */
status columns_survey(const world *wd, work *w, rect area, terrain_columns *out);

/* Copies a part of a survey, which is quicker than making it again. Of the ground it keeps only the
 * heights. */
status columns_crop(const terrain_columns *c, work *w, rect part, terrain_columns *out);

/* Whether the cavities change the density anywhere over a part of the area. */
bool columns_have_cavities(const terrain_columns *c, rect part);

/* Whether cavities may move or open the ground itself there. */
bool columns_break_surface(const terrain_columns *c, rect part);

/* How far a tunnel is felt, in multiples of its own height and width. */
static inline float cave_reach(const terrain_columns *c)
{
    return 1 + (c->cave_skin + c->cave_bumps) / c->cave_radius;
}

/* Turns planes of noise into a level: `floor` starts as the depth's, `roof` as the chambers', and
 * `across` and `crossing` as those of two families of tunnels. `allowed` is optional, and from 0
 * to 1. */
DECLARE_KERNEL(void, caves_shape_level, const terrain_columns *c, int level, const land *smooth,
               const float *crossing, const float *allowed);

DECLARE_KERNEL(void, overhangs_shape, const terrain_columns *c);

/* Where `firm` is 1 the ground stays whole: overhangs go, and tunnels pinch out unless they run
 * deep enough. Where it is 0, nothing changes. */
DECLARE_KERNEL(void, columns_seal, const terrain_columns *c, const float *firm);
