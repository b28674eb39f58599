/* core/queries/ray_targets.h: the pieces of lod 0 that rays are tested against.
 *
 * Rays come in bundles, so the memo keeps the pieces. */
#pragma once
#include "core/volume/density.h"

#define BRICK_CELLS 8 /* A ray computes the density in cubes with this side. */
#define COLUMN_BRICKS (CHUNK_CELLS / BRICK_CELLS)

/* The bricks over one square, by the heights at which they may have surface: one span for the
 * edits, one for the ground, and one for each level of caves. */
typedef struct {
    interval all, spans[2 + MAX_CAVE_LEVELS];
} ray_stack;

/* A column of chunks. */
typedef struct {
    bool is_hole;  /* If so, the volume stands in for its heights. */
    interval span; /* The heights outside which it has no surface. */
    ray_stack stacks[COLUMN_BRICKS * COLUMN_BRICKS]; /* Of a hole, row by row. */
    terrain_columns survey; /* It has no world, and only a hole's has more than heights. */
    float planes[];
} ray_column;

/* The density that chunks are meshed from, by y, z and x. */
typedef struct {
    float samples[BRICK_CELLS + 1][BRICK_CELLS + 1][BRICK_CELLS + 1];
} ray_brick;

/* The caller gives it back with memo_release. */
status ray_column_at(const world *wd, work *w, int64_t x, int64_t z, const ray_column **out);

/* x, y and z count bricks. It stays until the work next uses the memo. */
status ray_brick_at(const world *wd, work *w, const ray_column *column, int64_t x, int64_t y,
                    int64_t z, const ray_brick **out);
