/* core/layers/rivers/discs.h: covers each lake with discs, which is the form in which core/water/
 * takes lakes. */
#pragma once
#include "core/layers/rivers/dem.h"
#include "core/layers/rivers/pieces.h"

#define SHORE_UNITS 3 /* In a cell's side. */

/* Fills d->spare with the distance of each cell of lake or sea from the land, in those units, up to
 * 255. */
void shore_distances_find(const dem *d);

/* Needs those distances, and overwrites d->area. */
void discs_cover_lakes(const dem *d, piece_list *out);
