/* core/volume/chunks.h: which chunks stand in for a tile's height field, and where.
 *
 * A column is all the chunks over one square of ground. It is a "hole" if caves, overhangs or edits
 * make the volume differ from the heights there. A tile's mesh can leave the holes out, and the
 * meshes of their chunks then fill them. */
#pragma once
#include "core/volume/density.h"

typedef struct {
    int64_t x, y, z;
} chunk_address;

typedef struct {
    chunk_address *items;
    size_t count;
} chunk_list;

/* The columns of chunks that a tile lies in, by their indices. A small tile shares one. */
static inline rect tile_columns(rect tile)
{
    return rect_blocks((rect){tile.lod, tile.x, tile.z, tile.width - 1, tile.height - 1},
                       CHUNK_CELLS);
}

/* Names a piece of the world as it is now. False if its edits may still change, so that the memo
 * must not keep it. */
bool volume_memo_key(const world *wd, memo_kind kind, int64_t x, int64_t y, int64_t z,
                     memo_key *out);

/* Whether the volume has edits, of shape or paint, in any block over the area. */
status volume_is_edited(const world *wd, rect area, bool *out);

/* The heights, in metres, outside which no edit changes the density over the area. */
status volume_edited_span(const world *wd, rect area, interval *out);

/* Whether the volume differs from the height field in one column, whose samples the survey
 * covers. */
status chunks_column_is_hole(const terrain_columns *c, rect samples, bool *out);

/* Whether the volume differs from the height field, for each of those columns, row by row.
 * Allocates the flags in scratch, or leaves NULL if it differs nowhere. */
status chunks_find_holes(const world *wd, work *w, rect columns, bool **out);

/* The chunks that have surface in the columns where it differs. Allocates the list in scratch. */
status chunks_list(const world *wd, work *w, rect columns, chunk_list *out);

/* False if the chunk is plainly all air or all rock. The survey covers it. */
status chunk_may_have_surface(const terrain_columns *c, work *w, box chunk, bool *out);
