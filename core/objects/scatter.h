/* core/objects/scatter.h: places the kinds that have a density, `per_hectare`. */
#pragma once
#include "core/objects/placement.h"

/* The most samples of ground that are filled around a tile. A rival that lies further out has the
 * ground under it filled separately. */
#define SCATTER_MAX_MARGIN 32

/* The samples around a tile that the rivals of its objects may need, if none is wider than this. */
int scatter_margin(const world *wd, int lod, float radius);

/* The blocks of 2^lod by 2^lod of the kind's cells that the tile meets. Each gives at most one
 * object. */
rect scatter_blocks(const placement *p, const site *s);

/* Adds one kind's objects, and drops those already there that yield to them. So call it for the
 * narrowest kind first. */
status scatter_kind(placement *p, site *s);

/* False if the placement's tile, which is of lod 0, surely gets none of the kind. */
status scatter_may_stand(const placement *p, site s, bool *may);
