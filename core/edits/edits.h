/* core/edits/edits.h: what brushes have changed, as blocks of fixed-point differences.
 *
 * Saved worlds store these, so their keys, sizes and units are part of that format. */
#pragma once
#include <stdbool.h>

#include "core/base/box.h"
#include "core/base/work.h"

typedef enum {
    TARGET_SURFACE, /* Blocks of 32 by 32 samples. */
    TARGET_VOLUME,  /* Blocks of 16 each way. */
    TARGET_OBJECTS, /* No cells: a key says that an object is gone, and its y names the object. */
} edit_target;

extern const char *const target_names[]; /* Ends with NULL. */

/* Channel 0 is added to the height or the density. The next ones hold how much of the ground is
 * painted with each of the world's materials. */
#define SHAPE_CHANNEL 0
#define PAINT_CHANNEL 1
#define PAINT_CHANNELS 16
#define EDIT_UNITS 65536      /* To a metre. */
#define PAINT_UNITS (1 << 24) /* To a full coat. */

typedef struct {
    int target, channel, lod;
    int64_t x, y, z;
} block_key;

static inline box block_box(block_key key)
{
    int side = key.target == TARGET_VOLUME ? 16 : 32, layers = key.target == TARGET_VOLUME ? 16 : 1;
    return (box){{key.lod, key.x * side, key.z * side, side, side}, key.y * layers, layers};
}

/* A block's cells are a field over its box. */
static inline size_t block_bytes(int target)
{
    return target == TARGET_OBJECTS ? 0
                                    : box_size(block_box((block_key){target})) * sizeof(int32_t);
}

/* All keys between two of one target and lod, both included. */
typedef struct {
    block_key first, last;
    bool keys_only;
} block_range;

block_range blocks_over(edit_target target, int channel, int channels, box samples);

/* The volume's first few channels, at every height. */
block_range volume_blocks_over(rect area, int channels);

/* `cells` need not be aligned, lasts for the call, and may be NULL if only keys were asked for. */
typedef status block_visitor(void *context, block_key key, const void *cells);

/* The blocks of one world at one revision. */
typedef struct edit_source {
    status (*visit)(const struct edit_source *self, block_range range, block_visitor *visitor,
                    void *context);
    uint64_t state; /* Names these very blocks for the memo; 0 if they may still change. */
} edit_source;

/* Fills `channels` fields from scratch. One that has no block is NULL, as all are with no source.
 */
status edits_read(const edit_source *source, work *w, edit_target target, int channel, int channels,
                  box samples, int32_t *fields[]);

/* The samples of the next coarser lod that these are filtered into. */
box edits_coarser(edit_target target, box samples);
