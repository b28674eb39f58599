#include "core/base/blocks.h"

#include <string.h>

/* One call of blocks_fill. Rectangles named `blocks` count blocks, and not items. */
typedef struct {
    memo_key key;
    int side;
    grid_drawer *draw;
    const void *context;
    const grid *out;
} filling;

/* A grid, with the items from one row to the next. The memo's blocks have no padding. */
typedef struct {
    grid grid;
    size_t stride;
} layout;

static layout padded(const grid *g)
{
    return (layout){*g, rect_stride(g->area)};
}

static uint8_t *item_at(const layout *l, int plane, int64_t i, int64_t j)
{
    size_t index = (size_t)(j - l->grid.area.z) * l->stride + (size_t)(i - l->grid.area.x);
    return (uint8_t *)l->grid.planes[plane] + index * l->grid.item_size;
}

static void copy_common(layout to, layout from)
{
    rect both = rect_common(to.grid.area, from.grid.area);
    size_t size = to.grid.item_size, row_bytes = (size_t)both.width * size;

    for (int k = 0; k < to.grid.count; k++) {
        if (!to.grid.planes[k])
            continue;
        uint8_t *target = item_at(&to, k, both.x, both.z);
        const uint8_t *source = item_at(&from, k, both.x, both.z);
        for (size_t j = 0; j < (size_t)both.height; j++)
            memcpy(target + j * to.stride * size, source + j * from.stride * size, row_bytes);
    }
}

/* Blocks start this far before the multiples of their side. Tiles start on those, and would else
 * need a row and a column of blocks for their margins alone. */
static int origin_offset(const filling *f)
{
    return f->side / 4;
}

static rect items_of(const filling *f, rect blocks)
{
    return (rect){blocks.lod, blocks.x * f->side - origin_offset(f),
                  blocks.z * f->side - origin_offset(f), blocks.width * f->side,
                  blocks.height * f->side};
}

static size_t bytes_for(const filling *f, size_t items)
{
    return items * f->out->item_size * (size_t)f->out->count;
}

/* Planes like those that are filled, which follow each other in `bytes`. */
static layout layout_in(const filling *f, rect area, size_t stride, const void *bytes)
{
    grid g = {area, f->out->item_size, .count = f->out->count};
    for (int k = 0; k < g.count; k++)
        g.planes[k] = (uint8_t *)bytes + (size_t)k * stride * (size_t)area.height * g.item_size;
    return (layout){g, stride};
}

static layout block_in(const filling *f, const memo_key *key, const void *bytes)
{
    rect area = items_of(f, (rect){f->out->area.lod, key->x, key->z, 1, 1});
    return layout_in(f, area, (size_t)f->side, bytes);
}

/* Copies what the memo has of some blocks, and shrinks them to the box around those that it lacks.
 * Returns how many it lacks. */
static int copy_known(const filling *f, work *w, rect *blocks)
{
    int64_t west = INT64_MAX, north = INT64_MAX, east = INT64_MIN, south = INT64_MIN;
    memo_key key = f->key;
    int missing = 0;

    for (key.z = blocks->z; key.z < blocks->z + blocks->height; key.z++)
        for (key.x = blocks->x; key.x < blocks->x + blocks->width; key.x++) {
            const void *bytes = work_recall(w, &key);
            if (bytes) {
                copy_common(padded(f->out), block_in(f, &key, bytes));
            } else {
                west = MIN(west, key.x), east = MAX(east, key.x);
                north = MIN(north, key.z), south = key.z;
                missing++;
            }
        }
    if (missing)
        *blocks = rect_between(blocks->lod, west, north, east, south);
    return missing;
}

static status draw_and_keep(const filling *f, work *w, rect blocks)
{
    rect area = items_of(f, blocks);
    size_t saved = scratch_save(w), block_bytes = bytes_for(f, (size_t)f->side * (size_t)f->side);
    uint8_t *bytes;
    SCRATCH(w, bytes, bytes_for(f, rect_size(area)));
    layout drawn = layout_in(f, area, rect_stride(area), bytes);
    TRY(f->draw(f->context, w, &drawn.grid));
    copy_common(padded(f->out), drawn);

    memo_key key = f->key;
    for (key.z = blocks.z; key.z < blocks.z + blocks.height; key.z++)
        for (key.x = blocks.x; key.x < blocks.x + blocks.width; key.x++)
            if (!work_recall(w, &key) && (bytes = work_allocate(w, block_bytes))) {
                copy_common(block_in(f, &key, bytes), drawn);
                memo_add(w->memo, &key, bytes);
            }
    scratch_restore(w, saved);
    return STATUS_OK;
}

/* The missing blocks are drawn in one piece. Each alone would pay for its own margins, and where
 * drawing needs coarser blocks in turn, a small memo would make that cost grow exponentially. Only
 * a box that is mostly known, as when an area has grown all round, is halved. */
static status draw_missing(const filling *f, work *w, rect blocks)
{
    int missing = copy_known(f, w, &blocks);
    if (missing == 0)
        return STATUS_OK;
    if (2 * missing > blocks.width * blocks.height)
        return draw_and_keep(f, w, blocks);

    rect first = blocks, second = blocks;
    if (blocks.width > blocks.height) {
        first.width /= 2;
        second.x += first.width, second.width -= first.width;
    } else {
        first.height /= 2;
        second.z += first.height, second.height -= first.height;
    }
    TRY(draw_missing(f, w, first));
    return draw_missing(f, w, second);
}

/* Threads that come to a new place together lack the same blocks. So one leases the first of those
 * and draws them all, and the others wait and then find them in the memo. */
status blocks_fill(work *w, memo_key key, int side, grid_drawer *draw, const void *context,
                   const grid *out)
{
    filling f = {key, side, draw, context, out};
    rect shifted = out->area;
    shifted.x += origin_offset(&f), shifted.z += origin_offset(&f);
    rect blocks = rect_blocks(shifted, side);
    if (copy_known(&f, w, &blocks) == 0)
        return STATUS_OK;

    memo_lease lease = {{key.recipe, key.seed, key.kind, blocks.x, blocks.z}};
    memo_lease_begin(w->memo, &lease, true);
    status st = draw_missing(&f, w, blocks);
    memo_lease_end(w->memo, &lease);
    return st;
}
