#include "core/products/formats/blocks_bin.h"

static const field index_item = {ITEM(int64_t, INTEGER), .min = -WORLD_REACH, .max = WORLD_REACH};
static const field box_item = {ITEM(page_box, TUPLE), .item = &index_item, .required = true};
static const field page_item = {ITEM(square, TUPLE), .item = &index_item, .required = true};

static const field request_fields[] = {
    {FIELD(blocks_request, cursor, TEXT), .required = true,
     .help = "Of the revision that the held pages are of"},
    {FIELD(blocks_request, tag, INTEGER), .max = 1e15, .help = "Comes back in the reply"},
    {FIELD(blocks_request, held, LIST), .item = &box_item, .max = 3 * (MAX_LOD + 1),
     .help = "Boxes around the pages that are held, as [target, lod, west, north, east, south]"},
    {FIELD(blocks_request, wanted, LIST), .item = &page_item, .max = MAX_WANTED_PAGES,
     .help = "Further pages, as [target, lod, x, z]"},
};

bool square_is_valid(square s)
{
    return s.target >= 0 && s.target <= TARGET_OBJECTS && s.lod >= 0 && s.lod <= MAX_LOD &&
           MIN(s.x, s.z) >= -WORLD_REACH && MAX(s.x, s.z) <= WORLD_REACH;
}

static status check_request(void *value, builder *b)
{
    const blocks_request *r = value;
    bool is_valid = true;
    for (size_t k = 0; k < r->held.count; k++)
        is_valid &= square_is_valid((square){r->held.items[k].target, r->held.items[k].lod});
    for (size_t k = 0; k < r->wanted.count; k++)
        is_valid &= square_is_valid(r->wanted.items[k]);
    return is_valid ? STATUS_OK
                    : refuse(b->problem, STATUS_INVALID,
                             "each target must be from 0 to %d, and each lod from 0 to %d",
                             TARGET_OBJECTS, MAX_LOD);
}

const schema blocks_request_schema = {SCHEMA(blocks_request, request_fields),
                                      .finish = check_request};

block_range blocks_of_square(square s, int side)
{
    block_key first = {(int)s.target, 0, (int)s.lod, s.x * side, INT64_MIN, s.z * side};
    return (block_range){first,
                         {first.target, PAINT_CHANNELS, first.lod, first.x + side - 1, INT64_MAX,
                          first.z + side - 1}};
}

status blocks_bin_write(buffer *out, block_key key, const void *cells)
{
    buffer_append(out, &(block_header){place_of(key), key.y, key.channel}, sizeof(block_header));
    buffer_append(out, cells, block_bytes(key.target));
    return buffer_status(out);
}

int square_compare(const void *a, const void *b)
{
    const square *first = a, *second = b;
    int64_t order = first->target != second->target ? first->target - second->target
                    : first->lod != second->lod     ? first->lod - second->lod
                    : first->z != second->z         ? first->z - second->z
                                                    : first->x - second->x;
    return (order > 0) - (order < 0);
}
