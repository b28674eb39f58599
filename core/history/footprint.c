#include "core/history/footprint.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/hash.h"
#include "core/edits/packing.h"
#include "core/objects/keys.h"

#define GROUND_SIDE 32

/* A footprint is this, and then a difference for each block that the batch changed. */
typedef struct {
    uint8_t west, north, east, south; /* Samples from the sector's first, all included. */
    uint8_t is_skipped;
} footprint_header;

/* The packed cells follow. */
typedef struct {
    int64_t y;
    uint32_t size;
    uint8_t target, channel, east, south; /* The last two count blocks within the sector. */
} difference_header;

static int blocks_across(int target)
{
    return target == TARGET_VOLUME ? 2 : 1;
}

sector sector_of(block_key key)
{
    int across = blocks_across(key.target);
    return (sector){key.target == TARGET_OBJECTS, floor_div(key.x, across),
                    floor_div(key.z, across)};
}

int sector_compare(const sector *a, const sector *b)
{
    int64_t order = a->is_of_objects != b->is_of_objects ? a->is_of_objects - b->is_of_objects
                    : a->z != b->z                       ? a->z - b->z
                                                         : a->x - b->x;
    return (order > 0) - (order < 0);
}

uint64_t sector_hash(sector s)
{
    return hash_cell((uint64_t)s.is_of_objects, s.x, s.z);
}

static rect area_of(sector s)
{
    int side = s.is_of_objects ? OBJECT_KEY_SAMPLES : GROUND_SIDE;
    return (rect){0, s.x * side, s.z * side, side, side};
}

/* One thing that a batch did in a sector: it reached some samples, or else changed a block. */
typedef struct {
    sector sector;
    size_t order;
    box samples;
    const draft_block *block;
} touch;

static int by_sector(const void *left, const void *right)
{
    const touch *a = left, *b = right;
    int order = sector_compare(&a->sector, &b->sector);
    return order ? order : (a->order > b->order) - (a->order < b->order);
}

static void add_reach(buffer *touches, bool is_of_objects, rect area)
{
    rect sectors = rect_blocks(area, is_of_objects ? OBJECT_KEY_SAMPLES : GROUND_SIDE);
    FOR_EACH_CELL (x, y, z, box_of(sectors)) {
        sector s = {is_of_objects, x, z};
        buffer_append(touches, &(touch){s, touches->size, box_of(rect_common(area, area_of(s)))},
                      sizeof(touch));
    }
}

static void list_touches(const batch_result *batch, bool is_skipped, buffer *touches)
{
    FOR_EACH_ITEM (const change, c, &batch->changes) {
        rect read = rect_grown(c->samples.area, READ_MARGIN);
        add_reach(touches, false, read);
        if (c->target == TARGET_OBJECTS)
            add_reach(touches, true, read);
    }
    for (const draft_block *b = batch->draft.first; b && !is_skipped; b = b->next)
        buffer_append(touches, &(touch){sector_of(b->key), touches->size, .block = b},
                      sizeof(touch));
    if (touches->size)
        qsort(touches->bytes, BUFFER_COUNT(touches, touch), sizeof(touch), by_sector);
}

static status write_difference(buffer *out, const edit_source *before, const draft_block *b)
{
    block_key key = b->key;
    int32_t cells[MAX_BLOCK_CELLS];
    TRY(edits_read_block(before, key, cells));
    for (size_t at = 0, count = block_cells(key.target); at < count; at++)
        cells[at] = (int32_t)((uint32_t)b->cells[at] - (uint32_t)cells[at]);
    if (block_is_empty(key.target, cells))
        return STATUS_OK;

    size_t start = out->size;
    buffer_extend(out, sizeof(difference_header));
    block_pack(out, key.target, cells, block_bytes(key.target));
    TRY(buffer_status(out));
    int64_t last = blocks_across(key.target) - 1;
    difference_header header = {key.y,
                                (uint32_t)(out->size - start - sizeof header),
                                (uint8_t)key.target,
                                (uint8_t)key.channel,
                                (uint8_t)(key.x & last),
                                (uint8_t)(key.z & last)};
    memcpy(out->bytes + start, &header, sizeof header);
    return STATUS_OK;
}

/* The touches are all of one sector. */
static status write_footprint(buffer *out, const edit_source *before, const touch *first,
                              const touch *end, bool is_skipped)
{
    rect whole = area_of(first->sector);
    box samples = {0};
    for (const touch *d = first; d < end; d++)
        samples = box_around(samples, d->samples);
    rect area = samples.layers ? samples.area : whole;
    int64_t west = area.x - whole.x, north = area.z - whole.z;
    footprint_header header = {(uint8_t)west, (uint8_t)north, (uint8_t)(west + area.width - 1),
                               (uint8_t)(north + area.height - 1), is_skipped};
    buffer_append(out, &header, sizeof header);
    for (const touch *d = first; d < end; d++)
        if (d->block)
            TRY(write_difference(out, before, d->block));
    return buffer_status(out);
}

static status write_footprints(const buffer *touches, const edit_source *before, footprint made,
                               bool is_skipped, buffer *bytes, pool *memory, buffer *out)
{
    const touch *all = (const touch *)touches->bytes;
    for (size_t first = 0, end = 0, count = BUFFER_COUNT(touches, touch); first < count;
         first = end) {
        made.sector = all[first].sector;
        while (end < count && sector_compare(&all[end].sector, &made.sector) == 0)
            end++;
        bytes->size = 0;
        TRY(write_footprint(bytes, before, all + first, all + end, is_skipped));
        if (!(made.bytes = pool_copy(memory, bytes->bytes, made.size = bytes->size)))
            return STATUS_NO_MEMORY;
        buffer_append(out, &made, sizeof made);
    }
    return buffer_status(out);
}

status footprints_make(const batch_result *batch, int64_t revision, bool is_skipped, pool *memory,
                       buffer *out)
{
    buffer touches = {0}, bytes = {0};
    list_touches(batch, is_skipped, &touches);
    status st = buffer_status(&touches);
    if (st == STATUS_OK)
        st = write_footprints(&touches, batch->draft.before, (footprint){.revision = revision},
                              is_skipped, &bytes, memory, out);
    buffer_release(&touches);
    buffer_release(&bytes);
    return st;
}

bool footprint_is_sound(const footprint *f)
{
    return f->size >= sizeof(footprint_header);
}

static footprint_header header_of(const footprint *f)
{
    footprint_header header = {0};
    if (f->size)
        memcpy(&header, f->bytes, sizeof header);
    return header;
}

box footprint_samples(const footprint *f)
{
    footprint_header h = header_of(f);
    rect whole = area_of(f->sector);
    return (box){
        rect_between(0, whole.x + h.west, whole.z + h.north, whole.x + h.east, whole.z + h.south),
        .layers = f->size > 0};
}

bool footprint_is_skipped(const footprint *f)
{
    return header_of(f).is_skipped;
}

bool footprints_change_alike(const footprint *a, const footprint *b)
{
    size_t start = sizeof(footprint_header), size = MAX(a->size, start) - start;
    return size == MAX(b->size, start) - start &&
           (size == 0 || memcmp(a->bytes + start, b->bytes + start, size) == 0);
}

status footprint_apply(const footprint *f, int sign, draft *d)
{
    difference_header h;
    for (size_t at = sizeof(footprint_header); at < f->size; at += h.size) {
        int32_t cells[MAX_BLOCK_CELLS];
        if (f->size - at < sizeof h)
            return STATUS_FAILED;
        memcpy(&h, f->bytes + at, sizeof h);
        at += sizeof h;
        if (h.target > TARGET_OBJECTS || h.size > f->size - at ||
            !block_unpack(f->bytes + at, h.size, h.target, cells))
            return STATUS_FAILED;

        int across = blocks_across(h.target);
        draft_block *b;
        TRY(draft_open(d,
                       (block_key){h.target, h.channel, 0, f->sector.x * across + h.east, h.y,
                                   f->sector.z * across + h.south},
                       &b));
        for (size_t k = 0, count = block_cells(h.target); k < count; k++)
            b->cells[k] = (int32_t)((uint32_t)b->cells[k] + (uint32_t)sign * (uint32_t)cells[k]);
    }
    return STATUS_OK;
}
