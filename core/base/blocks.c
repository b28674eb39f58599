#include "core/base/blocks.h"

#include <string.h>

static void copy_common(const grid *to, const grid *from)
{
    rect both = rect_common(to->area, from->area);
    size_t size = to->item_size, row_bytes = (size_t)both.width * size;
    size_t to_pitch = rect_stride(to->area) * size, from_pitch = rect_stride(from->area) * size;

    for (int k = 0; k < to->count; k++) {
        if (!to->planes[k])
            continue;
        uint8_t *target = (uint8_t *)to->planes[k] + rect_index(to->area, both.x, both.z) * size;
        const uint8_t *source =
            (uint8_t *)from->planes[k] + rect_index(from->area, both.x, both.z) * size;
        for (size_t j = 0; j < (size_t)both.height; j++)
            memcpy(target + j * to_pitch, source + j * from_pitch, row_bytes);
    }
}

static rect samples_of(rect blocks, int side)
{
    return (rect){blocks.lod, blocks.x * side, blocks.z * side, blocks.width * side,
                  blocks.height * side};
}

static size_t bytes_for(const grid *like, rect area)
{
    return rect_size(area) * like->item_size * (size_t)like->count;
}

/* A grid like another, whose planes follow each other in `bytes`. */
static grid grid_in(const grid *like, rect area, const void *bytes)
{
    grid g = {area, like->item_size, .count = like->count};
    for (int k = 0; k < g.count; k++)
        g.planes[k] = (uint8_t *)bytes + (size_t)k * rect_size(area) * g.item_size;
    return g;
}

static rect block_of(const memo_key *key, int lod, int side)
{
    return samples_of((rect){lod, key->x, key->z, 1, 1}, side);
}

/* Copies what the memo has, and returns the box around the blocks that it lacks. */
static rect recall(work *w, memo_key key, int side, const grid *out)
{
    rect blocks = rect_blocks(out->area, side);
    int64_t west = INT64_MAX, north = INT64_MAX, east = INT64_MIN, south = INT64_MIN;

    for (key.z = blocks.z; key.z < blocks.z + blocks.height; key.z++)
        for (key.x = blocks.x; key.x < blocks.x + blocks.width; key.x++) {
            const void *bytes = work_recall(w, &key);
            if (bytes) {
                grid block = grid_in(out, block_of(&key, blocks.lod, side), bytes);
                copy_common(out, &block);
            } else {
                west = MIN(west, key.x), east = MAX(east, key.x);
                north = MIN(north, key.z), south = key.z;
            }
        }
    return west <= east ? rect_between(blocks.lod, west, north, east, south) : (rect){0};
}

/* The missing blocks are drawn in one piece. Each alone would pay for its own margins, and where
 * drawing needs coarser blocks in turn, a small memo would make that cost grow exponentially. */
static status draw_missing(work *w, memo_key key, int side, grid_drawer *draw, const void *context,
                           const grid *out)
{
    rect missing = recall(w, key, side, out);
    if (missing.width == 0)
        return STATUS_OK;

    size_t saved = scratch_save(w);
    uint8_t *bytes;
    SCRATCH(w, bytes, bytes_for(out, samples_of(missing, side)));
    grid drawn = grid_in(out, samples_of(missing, side), bytes);
    TRY(draw(context, w, &drawn));
    copy_common(out, &drawn);

    for (key.z = missing.z; key.z < missing.z + missing.height; key.z++)
        for (key.x = missing.x; key.x < missing.x + missing.width; key.x++) {
            rect area = block_of(&key, missing.lod, side);
            if (!work_recall(w, &key) && (bytes = work_allocate(w, bytes_for(out, area)))) {
                grid block = grid_in(out, area, bytes);
                copy_common(&block, &drawn);
                memo_add(w->memo, &key, bytes);
            }
        }
    scratch_restore(w, saved);
    return STATUS_OK;
}

/* Threads that come to a new place together lack the same blocks, so the first stands for all. */
status blocks_fill(work *w, memo_key key, int side, grid_drawer *draw, const void *context,
                   const grid *out)
{
    rect missing = recall(w, key, side, out);
    if (missing.width == 0)
        return STATUS_OK;

    memo_claim claim = {{key.recipe, key.seed, key.kind, missing.x, missing.z}};
    memo_claim_begin(w->memo, &claim, true);
    status st = draw_missing(w, key, side, draw, context, out);
    memo_claim_end(w->memo, &claim);
    return st;
}
