/* core/edits/edits.h: what brushes have changed, as blocks of fixed-point differences.
 *
 * A block of zeros counts as no block. Saved worlds store these, so their keys, sizes and units are
 * part of that format. */
#pragma once
#include <stdbool.h>

#include "core/base/box.h"
#include "core/base/work.h"

typedef enum {
    TARGET_SURFACE, /* Blocks of 32 by 32 samples. */
    TARGET_VOLUME,  /* Blocks of 16 each way. */
    TARGET_OBJECTS, /* A block for each object, which its key's y names. See objects/keys.h. */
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

#define OBJECT_CELLS 8
#define MAX_BLOCK_CELLS (16 * 16 * 16)

/* The cells of the surface and the volume are a field over the block's box. */
static inline size_t block_cells(int target)
{
    return target == TARGET_OBJECTS ? OBJECT_CELLS : box_size(block_box((block_key){target}));
}

static inline size_t block_bytes(int target)
{
    return block_cells(target) * sizeof(int32_t);
}

static inline bool block_key_equals(block_key a, block_key b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z && a.lod == b.lod && a.target == b.target &&
           a.channel == b.channel;
}

bool block_is_empty(int target, const int32_t *cells);

/* All keys between two of one target and lod, both included. */
typedef struct {
    block_key first, last;
    bool keys_only;
} block_range;

static inline bool range_holds(block_range r, block_key k)
{
    return k.target == r.first.target && k.lod == r.first.lod && k.channel >= r.first.channel &&
           k.channel <= r.last.channel && k.x >= r.first.x && k.x <= r.last.x && k.y >= r.first.y &&
           k.y <= r.last.y && k.z >= r.first.z && k.z <= r.last.z;
}

/* Visits the x and z of a range. */
#define FOR_EACH_PLACE(at, range)                                      \
    for (block_key at = (range).first; at.z <= (range).last.z; at.z++) \
        for (at.x = (range).first.x; at.x <= (range).last.x; at.x++)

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

/* Fills `channels` fields from scratch. One that has no block is NULL, as all are with no
 * source. */
status edits_read(const edit_source *source, work *w, edit_target target, int channel, int channels,
                  box samples, int32_t *fields[]);

/* Copies one block, or gives zeros. */
status edits_read_block(const edit_source *source, block_key key, int32_t *cells);

/* The samples of the next coarser lod that these are filtered into. */
box edits_coarser(edit_target target, box samples);
