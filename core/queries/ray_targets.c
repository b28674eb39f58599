#include "core/queries/ray_targets.h"

#include <string.h>

#include "core/surface/ground.h"
#include "core/volume/chunks.h"
#include "core/volume/spans.h"

static interval around(interval a, interval b)
{
    return (interval){MIN(a.min, b.min), MAX(a.max, b.max)};
}

static void find_stack(const terrain_columns *c, work *w, rect square, interval edited,
                       float margin_m, ray_stack *out)
{
    column_spans found;
    DISPATCH(w->isa, columns_find_spans)(c, square, &found);
    out->all = out->spans[0] = edited;
    out->spans[1] = found.ground;
    for (int k = 0; k < 2 + c->cave_levels; k++) {
        interval *span = &out->spans[k];
        if (k >= 2)
            *span = found.caves[k - 2].air;
        *span = (interval){span->min - margin_m, span->max + margin_m};
        out->all = around(out->all, *span);
    }
}

/* Copies a survey out of scratch. NULL when memory runs out. */
static ray_column *keep_column(const terrain_columns *c)
{
    size_t planes = 1 + (c->overhang != NULL) + 3 * (size_t)c->cave_levels;
    size_t bytes = planes * (rect_size(c->ground.area) + 3 * MAX_LANES) * sizeof(float);
    ray_column *column = memo_allocate(sizeof *column + bytes);
    if (!column)
        return NULL;

    /* The column's own bytes serve as scratch, with room for its padding, so this cannot fail. */
    work room = {.scratch = (uint8_t *)column->planes, .scratch_size = bytes};
    (void)columns_crop(c, &room, c->ground.area, &column->survey);
    column->survey.world = NULL;
    return column;
}

static status make_column(const world *wd, work *w, rect samples, ray_column **out)
{
    rect area = rect_grown(samples, 1);
    terrain_columns c = {wd, {area}};
    bool is_hole;
    interval edited = {INFINITY, -INFINITY};
    TRY(work_spend(w, 3 * rect_size(area)));
    if (volume_has_cavities(wd, 0)) {
        TRY(columns_survey(wd, w, area, &c));
    } else {
        land ground;
        TRY(ground_fill(wd, w, area, false, &ground, NULL));
        c.ground.height = ground.height;
    }
    TRY(chunks_column_is_hole(&c, samples, &is_hole));
    if (is_hole)
        TRY(volume_edited_span(wd, area, &edited));
    else
        c.overhang = NULL, c.cave_levels = 0;

    ray_column *column = *out = keep_column(&c);
    if (!column)
        return STATUS_NO_MEMORY;
    column->is_hole = is_hole;
    column->span = edited;

    /* Blunting moves a hole's surface by up to a cell, so spans have a margin, as squares have. */
    float margin_m = is_hole ? 2 * (float)wd->recipe->spacing : 0;

    /* The height field needs only its span, which one stack over all of it gives. */
    int across = is_hole ? COLUMN_BRICKS : 1, side = CHUNK_CELLS / across;
    for (int k = 0; k < across * across; k++) {
        int i = k % across * side, j = k / across * side;
        rect square = {0, area.x + i, area.z + j, side + 3, side + 3};
        find_stack(&c, w, square, edited, margin_m, &column->stacks[k]);
        column->span = around(column->span, column->stacks[k].all);
    }
    return STATUS_OK;
}

status ray_column_at(const world *wd, work *w, int64_t x, int64_t z, const ray_column **out)
{
    memo_key key;
    bool may_keep = volume_memo_key(wd, MEMO_RAY_COLUMN, x, 0, z, &key);
    if (may_keep && (*out = memo_find(w->memo, &key)))
        return STATUS_OK;

    size_t saved = scratch_save(w);
    ray_column *column;
    TRY(make_column(wd, w, chunk_samples(0, x, 0, z).area, &column));
    scratch_restore(w, saved);
    if (may_keep)
        memo_add(w->memo, &key, column);
    *out = column;
    return STATUS_OK;
}

status ray_brick_at(const world *wd, work *w, const ray_column *column, int64_t x, int64_t y,
                    int64_t z, const ray_brick **out)
{
    memo_key key;
    bool may_keep = volume_memo_key(wd, MEMO_RAY_BRICK, x, y, z, &key);
    if (may_keep && (*out = work_recall(w, &key)))
        return STATUS_OK;

    size_t saved = scratch_save(w);
    box samples = {{0, x * BRICK_CELLS, z * BRICK_CELLS, BRICK_CELLS + 1, BRICK_CELLS + 1},
                   y * BRICK_CELLS,
                   BRICK_CELLS + 1};
    box frame = box_grown(samples, 1, 1);
    terrain_columns whole = column->survey, part;
    mesh_field voxels;
    whole.world = wd;
    TRY(columns_crop(&whole, w, frame.area, &part));
    TRY(density_for_mesh(&part, w, frame, &voxels));

    ray_brick *brick = work_allocate(w, sizeof *brick);
    if (!(*out = brick))
        return STATUS_NO_MEMORY;
    FOR_EACH_ROW (k, j, samples)
        memcpy(brick->samples[k - samples.y][j - samples.area.z],
               voxels.blunted + box_index(frame, samples.area.x, k, j),
               sizeof brick->samples[0][0]);
    scratch_restore(w, saved);
    if (may_keep)
        memo_add(w->memo, &key, brick);
    return STATUS_OK;
}
