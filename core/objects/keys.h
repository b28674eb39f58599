/* core/objects/keys.h: where the edits keep what strokes have done to objects. */
#pragma once
#include "core/base/hash.h"
#include "core/edits/edits.h"
#include "core/objects/object.h"
#include "core/world.h"

#define REMOVED_CHANNEL 0 /* A generated object that is gone. Its cells are {1, 0, ...}. */
#define PLACED_CHANNEL 1  /* See placed.c. */

/* A key's x and z stand for this many samples, so that a coarse tile has few rows to ask for. */
#define OBJECT_KEY_SAMPLES 256

/* The lod-0 sample at or before an object. */
static inline rect object_sample(const world *wd, const object *o)
{
    return (rect){0, floor_int(o->x / wd->recipe->spacing), floor_int(o->z / wd->recipe->spacing),
                  1, 1};
}

static inline bool object_is_within(const world *wd, const object *o, rect samples)
{
    rect common = rect_common(object_sample(wd, o), samples);
    return common.width && common.height;
}

/* A hash that is never negative. */
static inline int64_t object_name(object_id id)
{
    return (int64_t)(hash_cell(hash_cell(id.key, id.key ? 0 : id.kind, id.attempt), id.x, id.z) >>
                     1);
}

/* x and z are those of a lod-0 sample. */
static inline block_key object_key_at(int channel, int64_t x, int64_t z, int64_t y)
{
    return (block_key){.target = TARGET_OBJECTS,
                       .channel = channel,
                       .x = floor_div(x, OBJECT_KEY_SAMPLES),
                       .y = y,
                       .z = floor_div(z, OBJECT_KEY_SAMPLES)};
}

static inline block_key object_removal_key(const world *wd, const object *o)
{
    rect sample = object_sample(wd, o);
    return object_key_at(REMOVED_CHANNEL, sample.x, sample.z, object_name(o->id));
}
