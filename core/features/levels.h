/* core/features/levels.h: the heights of features, as formulas that hold for every seed and are
 * evaluated when they are needed.
 *
 * A level is a fixed height, the ground's height at a place, or a mix of three earlier levels. Each
 * is known by its index in one array. */
#pragma once
#include "core/base/buffer.h"
#include "core/base/work.h"
#include "core/features/plan.h"

typedef uint32_t level_id;

typedef struct {
    enum { LEVEL_FIXED, LEVEL_GROUND, LEVEL_MIX } kind;
    union {
        float height;
        point2 place;
        struct {
            level_id inputs[3];
            float share;
        };
    };
} level_node;

/* These add to a buffer of levels, whose status says whether they could. */
level_id level_fixed(buffer *levels, float height);
level_id level_of_ground(buffer *levels, point2 place);

/* base + share * (to - from) */
level_id level_mix(buffer *levels, level_id base, level_id from, level_id to, double share);

/* One seed's ground. */
typedef struct {
    digest recipe;
    uint64_t seed;
    status (*height_at)(const void *context, work *w, point2 place, float *out);
    const void *context;
} level_source;

status level_resolve(const level_node *levels, level_id id, const level_source *ground, work *w,
                     float *out);
