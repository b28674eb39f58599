/* core/products/marks.h: which tiles and chunks an edit reaches, and which of those a reply reads.
 *
 * A "mark" names one tile, chunk or column of chunks, for one target of edits. A saved world keeps,
 * for each mark, the last batch that reached it. A reply's cache key holds the latest of those
 * among the marks that it reads. So an edit changes the keys of what it reached, and of nothing
 * else. */
#pragma once
#include "core/base/hash.h"
#include "core/brushes/brush.h"

/* These numbers are stored. The first three are those of the targets. */
typedef enum {
    MARK_TILE_SURFACE,
    MARK_TILE_VOLUME,
    MARK_TILE_OBJECTS,
    MARK_COLUMN_SURFACE, /* All the chunks over one place. */
    MARK_CHUNK_VOLUME,
} mark_scope;

typedef struct {
    int64_t scope, lod, x, y, z;
} edit_mark;

static inline uint64_t mark_hash(int64_t world_id, edit_mark m)
{
    return hash_cell(hash_cell((uint64_t)world_id, m.scope * 32 + m.lod, m.y), m.x, m.z);
}

/* Names one batch. Revision 0 takes the id of its world's history. */
typedef struct {
    int64_t revision, id;
} batch_stamp;

/* The marks that a reply reads. Zeroed, it stands for the whole world. */
typedef struct {
    bool is_partial;
    int count;
    edit_mark marks[4];
} edit_reach;

#define READS(target) (1u << TARGET_##target)

/* `targets` is a sum of READS. */
edit_reach reach_of_tile(const recipe *r, rect tile, unsigned targets);
edit_reach reach_of_chunk(box chunk);

/* The surface of any area. It may take in somewhat more. */
edit_reach reach_of_area(const recipe *r, rect area);

void marks_of_change(const recipe *r, const change *c, void (*visit)(void *context, edit_mark m),
                     void *context);
