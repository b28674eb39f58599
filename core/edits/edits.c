#include "core/edits/edits.h"

#include <string.h>

const char *const target_names[] = {"surface", "volume", "objects", NULL};

typedef struct {
    work *work;
    box samples;
    int channel;
    int32_t **fields;
} reading;

bool block_is_empty(int target, const int32_t *cells)
{
    return cells[0] == 0 && memcmp(cells, cells + 1, block_bytes(target) - sizeof *cells) == 0;
}

block_range blocks_over(edit_target target, int channel, int channels, box samples)
{
    box one = block_box((block_key){target});
    rect across = rect_blocks(samples.area, one.area.width);
    return (block_range){
        {target, channel, across.lod, across.x, floor_div(samples.y, one.layers), across.z},
        {target, channel + channels - 1, across.lod, across.x + across.width - 1,
         floor_div(samples.y + samples.layers - 1, one.layers), across.z + across.height - 1}};
}

block_range volume_blocks_over(rect area, int channels)
{
    block_range range = blocks_over(TARGET_VOLUME, SHAPE_CHANNEL, channels, box_of(area));
    range.first.y = INT64_MIN, range.last.y = INT64_MAX;
    return range;
}

static status copy_block(void *context, block_key key, const void *cells)
{
    reading *r = context;
    int32_t **field = &r->fields[key.channel - r->channel];
    if (!*field) {
        SCRATCH(r->work, *field, box_size(r->samples));
        memset(*field, 0, box_size(r->samples) * sizeof(int32_t));
    }
    box block = block_box(key), both = box_common(block, r->samples);
    FOR_EACH_ROW (y, z, both)
        memcpy(*field + box_index(r->samples, both.area.x, y, z),
               (const uint8_t *)cells + box_index(block, both.area.x, y, z) * sizeof(int32_t),
               (size_t)both.area.width * sizeof(int32_t));
    return work_spend(r->work, 10000);
}

status edits_read(const edit_source *source, work *w, edit_target target, int channel, int channels,
                  box samples, int32_t *fields[])
{
    memset(fields, 0, (size_t)channels * sizeof *fields);
    if (!source)
        return STATUS_OK;
    return source->visit(source, blocks_over(target, channel, channels, samples), copy_block,
                         &(reading){w, samples, channel, fields});
}

static status copy_cells(void *to, block_key key, const void *cells)
{
    memcpy(to, cells, block_bytes(key.target));
    return STATUS_OK;
}

status edits_read_block(const edit_source *source, block_key key, int32_t *cells)
{
    memset(cells, 0, block_bytes(key.target));
    return source ? source->visit(source, (block_range){key, key}, copy_cells, cells) : STATUS_OK;
}

box edits_coarser(edit_target target, box samples)
{
    rect a = samples.area;
    box coarse = box_of(
        rect_between(a.lod + 1, a.x >> 1, a.z >> 1, (a.x + a.width) >> 1, (a.z + a.height) >> 1));
    if (target == TARGET_VOLUME) {
        coarse.y = samples.y >> 1;
        coarse.layers = (int)(((samples.y + samples.layers) >> 1) - coarse.y + 1);
    }
    return coarse;
}
