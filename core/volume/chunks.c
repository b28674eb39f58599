#include "core/volume/chunks.h"

#include <string.h>

#define MAX_LISTED_CHUNKS (1 << 19) /* About as many as one request's work can find. */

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
    return STATUS_OK;
}

status chunks_find_holes(const world *wd, work *w, rect columns, bool **out)
{
    size_t count = (size_t)(columns.width * columns.height);
    SCRATCH(w, *out, count);
    size_t saved = scratch_save(w);
    TRY(survey_holes(wd, w, columns, &(terrain_columns){0}, *out));
    scratch_restore(w, saved);
    if (!memchr(*out, true, count))
        *out = NULL;
    return STATUS_OK;
}

status chunk_may_have_surface(const terrain_columns *c, box chunk, bool *out)
{
    double spacing_m = world_spacing(c->world, chunk.area.lod);
    interval span = columns_span(c, chunk.area);
    block_span edited = {1, 0};

    *out = span.max + spacing_m >= (double)chunk.y * spacing_m &&
           span.min - spacing_m <= (double)(chunk.y + chunk.layers) * spacing_m;
    if (!*out)
        TRY(find_edits(c->world, blocks_over(TARGET_VOLUME, SHAPE_CHANNEL, 1, chunk), &edited));
    *out |= edited.lowest <= edited.highest;
    return STATUS_OK;
}

/* A few layers across a chunk show most surfaces. Only the whole can show that there is none. */
static status has_surface(const terrain_columns *c, work *w, box chunk, bool *out)
{
    static const struct {
        int first, layers;
    } slabs[] = {{0, 1}, {32, 1}, {16, 1}, {8, 1}, {24, 1}, {1, 7}, {25, 7}, {9, 7}, {17, 7}};
    _Static_assert(CHUNK_CELLS == 32, "the slabs fill a chunk");

    bool may_have_surface;
    unsigned signs = 0;
    TRY(chunk_may_have_surface(c, chunk, &may_have_surface));
    for (size_t k = 0; k < COUNT_OF(slabs) && may_have_surface && signs != BOTH_SIGNS; k++) {
        box slab = {chunk.area, chunk.y + slabs[k].first, slabs[k].layers};
        size_t saved = scratch_save(w);
        float *density;
        TRY(density_fill(c, w, slab, &density));
        signs |= DISPATCH(w->isa, density_signs)(density, slab);
        scratch_restore(w, saved);
    }
    *out = signs == BOTH_SIGNS;
    return STATUS_OK;
}

/* Outside these, one column is solid rock or open air. Returns how many there are. */
static int spans_with_surface(terrain_columns c, interval spans[MAX_CAVE_LEVELS + 1])
{
    int levels = c.cave_levels;
    for (int k = 0; k < levels; k++)
        spans[k] = columns_cave_span(&c, c.ground.area, k);
    c.cave_levels = 0;
    spans[levels] = columns_span(&c, c.ground.area);
    return levels + 1;
}

static status list_column(const terrain_columns *whole, work *w, int64_t x, int64_t z,
                          chunk_list *out)
{
    const world *wd = whole->world;
    int lod = whole->ground.area.lod;
    size_t saved = scratch_save(w);
    rect area = chunk_samples(lod, x, 0, z).area;
    terrain_columns c;
    block_span edited;
    TRY(whole->ground.height ? columns_crop(whole, w, area, &c) : columns_survey(wd, w, area, &c));
    TRY(find_edits(wd, volume_blocks_over(area, 1), &edited));

    double chunk_m = CHUNK_CELLS * world_spacing(wd, lod);
    interval span = columns_span(&c, area);
    int64_t lowest = MIN(floor_int(span.min / chunk_m), edited.lowest >> 1) - 1;
    int64_t highest = MAX(floor_int(span.max / chunk_m), edited.highest >> 1);
    interval spans[MAX_CAVE_LEVELS + 1];
    int span_count = spans_with_surface(c, spans);

    for (int64_t y = lowest; y <= highest; y++) {
        /* Deep caves have hundreds of solid chunks between their levels. */
        bool listed, near = y >= (edited.lowest >> 1) - 1 && y <= edited.highest >> 1;
        for (const interval *s = spans; s < spans + span_count; s++)
            near |= s->max >= ((double)y - 0.5) * chunk_m && s->min <= ((double)y + 1.5) * chunk_m;
        if (!near)
            continue;
        TRY(work_spend(w, 5000));
        TRY(has_surface(&c, w, chunk_samples(lod, x, y, z), &listed));
        if (listed && out->count == MAX_LISTED_CHUNKS)
            return STATUS_TOO_COSTLY;
        if (listed)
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
