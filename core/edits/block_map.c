/* A hash table in which all the blocks over one place share a bucket, so a range that has no top or
 * bottom is as quick to visit as any. Thousands of objects may share a place, so theirs is cut into
 * shelves by y. */
#include "core/edits/block_map.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/hash.h"

#define FIRST_BUCKET_COUNT 256

static int64_t shelf_of(block_key k)
{
    return k.target == TARGET_OBJECTS ? MAX(k.y, 0) >> 57 : 0;
}

#define FOR_EACH_SHELF(at, shelf, range) \
    FOR_EACH_PLACE (at, range)           \
        for (int64_t shelf = shelf_of((range).first); shelf <= shelf_of((range).last); shelf++)

static block **bucket_at(const block_map *map, block_key k, int64_t shelf)
{
    return &map->buckets[hash_cell((uint64_t)(shelf * 128 + k.lod * 4 + k.target), k.x, k.z) &
                         (map->bucket_count - 1)];
}

static block **bucket_of(const block_map *map, block_key k)
{
    return bucket_at(map, k, shelf_of(k));
}

static bool is_same_place(block_key a, block_key b)
{
    return a.x == b.x && a.z == b.z && a.lod == b.lod && a.target == b.target;
}

status blocks_push(block **list, block_key key, const void *cells)
{
    block *b = malloc(sizeof *b + block_bytes(key.target));
    if (!b)
        return STATUS_NO_MEMORY;
    *b = (block){*list, key};
    memcpy(b->cells, cells, block_bytes(key.target));
    *list = b;
    return STATUS_OK;
}

void blocks_free(block *list)
{
    for (block *next; list; list = next) {
        next = list->next;
        free(list);
    }
}

void block_map_release(block_map *map)
{
    for (size_t k = 0; k < map->bucket_count; k++)
        blocks_free(map->buckets[k]);
    free(map->buckets);
    *map = (block_map){0};
}

static status resize(block_map *map, size_t bucket_count)
{
    block_map larger = {calloc(bucket_count, sizeof(block *)), bucket_count, map->count};
    if (!larger.buckets)
        return STATUS_NO_MEMORY;
    for (size_t k = 0; k < map->bucket_count; k++)
        for (block *b = map->buckets[k], *next; b; b = next) {
            block **bucket = bucket_of(&larger, b->key);
            next = b->next;
            b->next = *bucket;
            *bucket = b;
        }
    free(map->buckets);
    *map = larger;
    return STATUS_OK;
}

status block_map_reserve(block_map *map)
{
    return map->buckets ? STATUS_OK : resize(map, FIRST_BUCKET_COUNT);
}

static void remove_at(block_map *map, block **link)
{
    block *b = *link;
    *link = b->next;
    map->count--;
    free(b);
}

void block_map_put(block_map *map, block *list)
{
    for (block *next; list; list = next) {
        next = list->next;
        if (map->count >= map->bucket_count)
            resize(map, 2 * map->bucket_count); /* Without the memory, chains merely grow longer. */

        block_key key = list->key;
        block **link = bucket_of(map, key);
        while (*link && !block_key_equals((*link)->key, key))
            link = &(*link)->next;
        if (*link)
            remove_at(map, link);
        if (block_is_empty(key.target, list->cells)) {
            free(list);
            continue;
        }
        list->next = *link;
        *link = list;
        map->count++;
    }
}

void block_map_clear(block_map *map, block_range range)
{
    range.first.y = INT64_MIN, range.last.y = INT64_MAX;
    FOR_EACH_SHELF (at, shelf, range)
        for (block **link = map->count ? bucket_at(map, at, shelf) : &(block *){0}; *link;) {
            if (is_same_place((*link)->key, at))
                remove_at(map, link);
            else
                link = &(*link)->next;
        }
}

status block_map_visit(const block_map *map, block_range range, block_visitor *visitor,
                       void *context)
{
    if (map->count == 0)
        return STATUS_OK;
    FOR_EACH_SHELF (at, shelf, range)
        for (const block *b = *bucket_at(map, at, shelf); b; b = b->next)
            if (is_same_place(b->key, at) && shelf_of(b->key) == shelf &&
                range_holds(range, b->key))
                TRY(visitor(context, b->key, b->cells));
    return STATUS_OK;
}
