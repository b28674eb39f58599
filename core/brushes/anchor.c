#include "core/brushes/anchor.h"

#include "core/volume/density.h"

/* While `keys` is NULL, note_key only counts. */
typedef struct {
    block_key *keys;
    size_t count;
} key_list;

static status note_key(void *context, block_key key, const void *cells)
{
    key_list *list = context;
    (void)cells;
    if (list->keys)
        list->keys[list->count] = key;
    list->count++;
    return STATUS_OK;
}

static status find_blocks(const canvas *c, rect area, key_list *out)
{
    const edit_source *edits = c->world.edits;
    block_range range = volume_blocks_over(area, 1);
    key_list counted = {0};
    range.keys_only = true;
    TRY(edits->visit(edits, range, note_key, &counted));
    SCRATCH(c->work, out->keys, counted.count);
    return counted.count ? edits->visit(edits, range, note_key, out) : STATUS_OK;
}

/* The new edit of a sample whose unedited density goes from `before` to `after`. Rock that is added
 * over a tunnel is dug away again, and likewise air around what was built. Only the part beyond
 * FELT_DEPTH counts, and an edit may shrink to 0 but never changes its sign. */
static int32_t anchored(int32_t edit, double before, double after, double depth_m)
{
    double sign = (edit > 0) - (edit < 0);
    double growth_m = MAX(-sign * after, depth_m) - MAX(-sign * before, depth_m);
    return (int32_t)(sign * MAX(0, MIN(sign * edit + round(growth_m * EDIT_UNITS), INT32_MAX)));
}

static status anchor_box(canvas *c, const world *moved, box samples)
{
    size_t saved = scratch_save(c->work);
    float *before, *after;
    int32_t *edits;
    TRY(density_unedited(&c->world, c->work, samples, &before));
    TRY(density_unedited(moved, c->work, samples, &after));
    TRY(edits_read(c->world.edits, c->work, TARGET_VOLUME, SHAPE_CHANNEL, 1, samples, &edits));
    FOR_EACH_CELL (x, y, z, samples) {
        size_t at = box_index(samples, x, y, z);
        edits[at] =
            anchored(edits[at], before[at], after[at], FELT_DEPTH * c->world.recipe->spacing);
    }
    TRY(draft_write(c->draft, TARGET_VOLUME, SHAPE_CHANNEL, samples, edits));
    scratch_restore(c->work, saved);
    return STATUS_OK;
}

static status anchor_blocks(canvas *c, const world *moved, rect area, key_list blocks)
{
    for (size_t k = 0; k < blocks.count; k++) {
        box part = block_box(blocks.keys[k]);
        part.area = rect_common(part.area, area);
        TRY(anchor_box(c, moved, part));
    }
    return STATUS_OK;
}

status anchor_volume_under(canvas *c, const world *moved, rect area)
{
    key_list blocks = {0};
    TRY(find_blocks(c, area, &blocks));
    return anchor_blocks(c, moved, area, blocks);
}

status anchor_volume_edits(canvas *c, box samples, const int32_t *surface_edits)
{
    key_list blocks = {0};
    TRY(find_blocks(c, samples.area, &blocks));
    if (blocks.count == 0)
        return STATUS_OK;

    draft ahead;
    world moved = {c->world.recipe, c->world.seed, &ahead.source};
    draft_init(&ahead, c->world.edits);
    status st = draft_write(&ahead, TARGET_SURFACE, SHAPE_CHANNEL, samples, surface_edits);
    if (st == STATUS_OK)
        st = anchor_blocks(c, &moved, samples.area, blocks);
    draft_release(&ahead);
    return st;
}
