/* core/objects/placed.h: objects that a stroke has planted. Each is one block of the edits. */
#pragma once
#include "core/edits/edits.h"
#include "core/objects/object.h"
#include "core/world.h"

/* The limit is on small squares of samples, and not on tiles, so that whether a stroke applies
 * depends only on the edits right beside it. */
#define PLOT_SAMPLES 4
#define MAX_PLACED_PER_PLOT 16

#define MAX_PLACED_PER_COARSE_TILE 4096

/* The id is the kind and the place, in millimetres. */
object_id placed_id(const recipe *r, int kind, int64_t x_mm, int64_t z_mm);

/* An object that has only its id and its place. */
object placed_at(object_id id);

block_key placed_key(const world *wd, const object *o);
void placed_encode(const object *o, int32_t cells[OBJECT_CELLS]);

typedef void placed_visitor(void *context, const object *o);

/* Visits those in the cells of an area of lod 0, in any order. They have no height yet. */
status placed_visit(const world *wd, work *w, rect area, placed_visitor *visitor, void *context);

/* Lists them in scratch, in the order of a hash of their ids. For an area of a coarser lod it holds
 * only the first MAX_PLACED_PER_COARSE_TILE, which every smaller area so holds too. */
status placed_list(const world *wd, work *w, rect area, object_list *out);
