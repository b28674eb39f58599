/* core/edits/block_map.h: edited blocks in memory. Threads may read one while none changes it.
 *
 * Blocks are made first and put in afterwards, which cannot fail, so a change is whole or
 * absent. */
#pragma once
#include "core/edits/edits.h"

typedef struct block {
    struct block *next;
    block_key key;
    int32_t cells[];
} block;

/* Zeroed, it is empty. */
typedef struct {
    block **buckets;
    size_t bucket_count, count;
} block_map;

void block_map_release(block_map *map);

/* Adds a copy to the front of a list. `cells` need not be aligned. */
status blocks_push(block **list, block_key key, const void *cells);
void blocks_free(block *list);

/* Call it before the first block_map_put. */
status block_map_reserve(block_map *map);

/* Takes over the list. Each block replaces any that has its key, and one of zeros removes it. */
void block_map_put(block_map *map, block *list);

/* Removes the blocks of a range, at every height and in every channel. */
void block_map_clear(block_map *map, block_range range);

status block_map_visit(const block_map *map, block_range range, block_visitor *visitor,
                       void *context);
