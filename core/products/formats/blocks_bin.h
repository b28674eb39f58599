/* core/products/formats/blocks_bin.h: the edited blocks that a replica asks for, and is sent.
 *
 * A replica holds pages: squares of 256 samples of one lod and one target. A reply is a header, the
 * places whose blocks it replaces, and then the blocks, each a key and its cells. */
#pragma once
#include "core/base/buffer.h"
#include "core/edits/edits.h"
#include "core/schema/field.h"

#define BLOCKS_MAGIC "TBLK"
#define BLOCKS_VERSION 1
#define CURSOR_SIZE 40
#define PAGE_SAMPLES 256
#define MAX_WANTED_PAGES 256

/* A page, or the blocks over one place, by its indices. */
typedef struct {
    int64_t target, lod, x, z;
} square;

/* From one page to another, both included. */
typedef struct {
    int64_t target, lod, west, north, east, south;
} page_box;

typedef struct {
    const char *cursor;
    int64_t tag;
    LIST(page_box) held;
    LIST(square) wanted;
} blocks_request;

extern const schema blocks_request_schema;

typedef struct {
    char magic[4];
    uint32_t version;
    int64_t tag, revision;
    char cursor[CURSOR_SIZE];
    uint32_t forgets_all; /* Too much has changed, so the pages that were held are void. */
    uint32_t page_count;  /* Pages that were wanted. */
    uint32_t place_count; /* Places in held pages that have changed. */
    uint32_t block_count;
} blocks_header;

typedef struct {
    square place;
    int64_t y, channel;
} block_header;

/* Places along a page's side. A key of a removed object stands for a whole page. */
static inline int page_side(int64_t target)
{
    return target == TARGET_OBJECTS ? 1
                                    : PAGE_SAMPLES / block_box((block_key){(int)target}).area.width;
}

static inline square page_of(square place)
{
    int side = page_side(place.target);
    return (square){place.target, place.lod, floor_div(place.x, side), floor_div(place.z, side)};
}

static inline square place_of(block_key key)
{
    return (square){key.target, key.lod, key.x, key.z};
}

/* Every block over a place, or over a page if `side` is its page_side. */
block_range blocks_of_square(square s, int side);

status blocks_bin_write(buffer *out, block_key key, const void *cells);

bool square_is_valid(square s);
int square_compare(const void *a, const void *b);
