#include "core/volume/chunks.h"

#include <string.h>

#include "core/base/hash.h"
#include "core/volume/spans.h"

#define MAX_LISTED_CHUNKS (1 << 19) /* About as many as one request's work can find. */

bool volume_memo_key(const world *wd, memo_kind kind, int64_t x, int64_t y, int64_t z,
                     memo_key *out)
{
    uint64_t state = wd->edits ? wd->edits->state : 0;
    *out = (memo_key){wd->recipe->fingerprint, hash_with(wd->seed, state), kind + MEMO_KINDS * y, x,
                      z};
    return state || !wd->edits;
}

/* The y of the lowest and the highest block that was seen. */
typedef struct {
    int64_t lowest, highest;
} block_span;

static status widen_span(void *context, block_key key, const void *cells)
{
    block_span *span = context;
    (void)cells;
    *span = (block_span){MIN(span->lowest, key.y), MAX(span->highest, key.y)};
    return STATUS_OK;
}

static status find_edits(const world *wd, block_range range, block_span *out)
{
    range.keys_only = true;
    *out = (block_span){INT64_MAX, INT64_MIN};
    return wd->edits ? wd->edits->visit(wd->edits, range, widen_span, out) : STATUS_OK;
}

status volume_is_edited(const world *wd, rect area, bool *out)
{
    block_span span;
    TRY(find_edits(wd, volume_blocks_over(area, 1 + PAINT_CHANNELS), &span));
    *out = span.lowest <= span.highest;
    return STATUS_OK;
}

status volume_edited_span(const world *wd, rect area, interval *out)
{
    block_span span;
    TRY(find_edits(wd, volume_blocks_over(area, 1), &span));
    double block_m = block_box((block_key){TARGET_VOLUME}).layers * world_spacing(wd, area.lod);
    *out = span.lowest > span.highest ? (interval){INFINITY, -INFINITY}
                                      : (interval){(float)((double)span.lowest * block_m),
                                                   (float)((double)(span.highest + 1) * block_m)};
    return STATUS_OK;
}

typedef struct {
    rect area;
    bool found;
} edit_search;

static status look_for_edit(void *context, block_key key, const void *cells)
{
    edit_search *search = context;
    box block = block_box(key),
        part = {rect_common(block.area, search->area), block.y, block.layers};
    FOR_EACH_ROW (y, z, part) {
        const uint8_t *row =
            (const uint8_t *)cells + box_index(block, part.area.x, y, z) * sizeof(int32_t);
        for (size_t k = 0; k < (size_t)part.area.width * sizeof(int32_t) && !search->found; k++)
            search->found = row[k];
    }
    return STATUS_OK;
}

/* By the samples and not the blocks, so that no column changes that a stroke did not reach. */
static status column_differs(const terrain_columns *c, rect samples, bool has_edits, bool *out)
{
    const edit_source *edits = c->world->edits;
    edit_search search = {samples, columns_have_cavities(c, samples)};
    if (has_edits && !search.found)
        TRY(edits->visit(edits, volume_blocks_over(samples, 1 + PAINT_CHANNELS), look_for_edit,
                         &search));
    *out = search.found;
    return STATUS_OK;
}

status chunks_column_is_hole(const terrain_columns *c, rect samples, bool *out)
{
    return column_differs(c, samples, c->world->edits != NULL, out);
}

/* A client asks for a tile's list and for its mesh with holes, so the memo keeps the holes. */
static bool holes_key(const world *wd, rect columns, memo_key *out)
{
    int64_t shape = ((int64_t)columns.width << 16 | columns.height) << 8 | columns.lod;
    return volume_has_cavities(wd, columns.lod) &&
           volume_memo_key(wd, MEMO_HOLES, columns.x, shape, columns.z, out);
}

/* Leaves the survey in scratch, after the holes. Without cavities it has no planes. */
static status survey_holes(const world *wd, work *w, rect columns, terrain_columns *c, bool *holes)
{
    rect area = {columns.lod, columns.x * CHUNK_CELLS, columns.z * CHUNK_CELLS,
                 columns.width * CHUNK_CELLS + 1, columns.height * CHUNK_CELLS + 1};
    bool has_edits;
    *c = (terrain_columns){wd, {area}};
    TRY(volume_is_edited(wd, area, &has_edits));
    if (volume_has_cavities(wd, area.lod))
        TRY(columns_survey(wd, w, area, c));
    for (int k = 0; k < columns.width * columns.height; k++) {
        box chunk = chunk_samples(area.lod, columns.x + k % columns.width, 0,
                                  columns.z + k / columns.width);
        TRY(column_differs(c, chunk.area, has_edits, holes + k));
    }

    memo_key key;
    size_t count = (size_t)(columns.width * columns.height);
    bool *kept = holes_key(wd, columns, &key) ? work_allocate(w, count) : NULL;
    if (kept)
        memo_add(w->memo, &key, memcpy(kept, holes, count));
    return STATUS_OK;
}

status chunks_find_holes(const world *wd, work *w, rect columns, bool **out)
{
    size_t count = (size_t)(columns.width * columns.height);
    SCRATCH(w, *out, count);
    size_t saved = scratch_save(w);
    memo_key key;
    const bool *kept = holes_key(wd, columns, &key) ? work_recall(w, &key) : NULL;
    if (kept)
        memcpy(*out, kept, count);
    else
        TRY(survey_holes(wd, w, columns, &(terrain_columns){0}, *out));
    scratch_restore(w, saved);
    if (!memchr(*out, true, count))
        *out = NULL;
    return STATUS_OK;
}

/* What can be told of a chunk without its density. */
typedef struct {
    unsigned signs; /* SIGN_AIR and SIGN_ROCK, as far as it surely has them. */
    box doubt;      /* The layers outside which it has no other. */
} verdict;

static bool holds(interval span, float y_m)
{
    return y_m >= span.min && y_m <= span.max;
}

static verdict judge(const terrain_columns *c, const column_spans *spans, box chunk)
{
    double spacing_m = world_spacing(c->world, chunk.area.lod);
    interval own = {(float)((double)chunk.y * spacing_m),
                    (float)((double)(chunk.y + CHUNK_CELLS) * spacing_m)};
    unsigned signs =
        (own.max > spans->air_above ? SIGN_AIR : 0) | (own.min < spans->rock_below ? SIGN_ROCK : 0);
    interval air = {spans->ground.min, spans->ground.min > own.max ? -INFINITY : INFINITY};

    for (const cave_spans *s = spans->caves; s < spans->caves + c->cave_levels; s++) {
        if (holds(own, s->sure_air.min) || holds(own, s->sure_air.max))
            signs |= SIGN_AIR;
        if (s->air.min <= own.max && s->air.max >= own.min)
            air = (interval){MIN(air.min, s->air.min), MAX(air.max, s->air.max)};
    }
    interval doubt = signs == SIGN_ROCK  ? air
                     : signs == SIGN_AIR ? (interval){-INFINITY, spans->ground.max}
                                         : own;
    if (signs == BOTH_SIGNS || air.min > air.max || doubt.max < own.min)
        return (verdict){signs};
    int64_t first = doubt.min > own.min ? -floor_int(-doubt.min / spacing_m) : chunk.y;
    int64_t last = doubt.max < own.max ? floor_int(doubt.max / spacing_m) : chunk.y + CHUNK_CELLS;
    return (verdict){signs, {chunk.area, first, (int)(last - first + 1)}};
}

/* Edits may put either sign anywhere. */
static status allow_for_edits(const world *wd, box chunk, verdict *v)
{
    block_span edited;
    TRY(find_edits(wd, blocks_over(TARGET_VOLUME, SHAPE_CHANNEL, 1, chunk), &edited));
    if (edited.lowest <= edited.highest)
        *v = (verdict){0, chunk};
    return STATUS_OK;
}

status chunk_may_have_surface(const terrain_columns *c, work *w, box chunk, bool *out)
{
    column_spans spans;
    DISPATCH(w->isa, columns_find_spans)(c, chunk.area, &spans);
    verdict v = judge(c, &spans, chunk);
    TRY(allow_for_edits(c->world, chunk, &v));
    *out = v.signs == BOTH_SIGNS || v.doubt.layers;
    return STATUS_OK;
}

/* Computes the density where there is doubt, until it has shown both signs. */
static status settle_doubt(const terrain_columns *whole, work *w, verdict *v)
{
    enum { SLAB = 8 };
    box all = v->doubt;
    size_t saved = scratch_save(w);
    terrain_columns c;
    TRY(columns_crop(whole, w, all.area, &c));

    /* Where there are many layers, the top, the middle and the bottom show most surfaces. */
    for (int k = all.layers > SLAB ? -3 : 0; k * SLAB < all.layers && v->signs != BOTH_SIGNS; k++) {
        box slab = {all.area, all.y + (k < 0 ? (all.layers - 1) * (-1 - k) / 2 : k * SLAB),
                    k < 0 ? 1 : MIN(SLAB, all.layers - k * SLAB)};
        float *density;
        TRY(density_fill(&c, w, slab, &density));
        v->signs |= DISPATCH(w->isa, density_signs)(density, slab);
    }
    scratch_restore(w, saved);
    return STATUS_OK;
}

static status list_column(const terrain_columns *whole, work *w, int64_t x, int64_t z,
                          chunk_list *out)
{
    const world *wd = whole->world;
    int lod = whole->ground.area.lod;
    size_t saved = scratch_save(w);
    rect area = chunk_samples(lod, x, 0, z).area;
    terrain_columns c = *whole;
    column_spans spans;
    interval edited;
    if (!c.ground.height)
        TRY(columns_survey(wd, w, area, &c));
    DISPATCH(w->isa, columns_find_spans)(&c, area, &spans);
    TRY(volume_edited_span(wd, area, &edited));

    double chunk_m = CHUNK_CELLS * world_spacing(wd, lod);
    float lowest = MIN(spans.ground.min, edited.min), highest = MAX(spans.ground.max, edited.max);
    for (int k = 0; k < c.cave_levels; k++)
        lowest = MIN(lowest, spans.caves[k].air.min);

    for (int64_t y = floor_int(lowest / chunk_m) - 1; y <= floor_int(highest / chunk_m); y++) {
        box chunk = chunk_samples(lod, x, y, z);
        verdict v = judge(&c, &spans, chunk);
        if ((double)(y + 2) * chunk_m > edited.min && (double)y * chunk_m < edited.max)
            TRY(allow_for_edits(wd, chunk, &v));
        TRY(work_spend(w, v.signs == BOTH_SIGNS || v.doubt.layers ? 5000 : 50));
        if (v.doubt.layers)
            TRY(settle_doubt(&c, w, &v));
        if (v.signs != BOTH_SIGNS)
            continue;
        if (out->count == MAX_LISTED_CHUNKS)
            return STATUS_TOO_COSTLY;
        out->items[out->count++] = (chunk_address){x, y, z};
    }
    scratch_restore(w, saved);
    return STATUS_OK;
}

status chunks_list(const world *wd, work *w, rect columns, chunk_list *out)
{
    bool *holes;
    *out = (chunk_list){0};
    SCRATCH(w, out->items, MAX_LISTED_CHUNKS);
    SCRATCH(w, holes, columns.width * columns.height);

    size_t saved = scratch_save(w);
    terrain_columns whole;
    TRY(survey_holes(wd, w, columns, &whole, holes));
    for (int k = 0; k < columns.width * columns.height; k++)
        if (holes[k])
            TRY(list_column(&whole, w, columns.x + k % columns.width, columns.z + k / columns.width,
                            out));
    scratch_restore(w, saved);
    return STATUS_OK;
}
