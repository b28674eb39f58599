/* core/layers/rivers/discs.h: lakes as the discs that the channel cutter takes. */
#pragma once
#include "core/layers/rivers/pieces.h"
#include "core/layers/rivers/survey.h"

#define SHORE_UNITS 3 /* In a cell's side. */

/* Fills s->spare with the distance of each cell of lake or sea from the land, in those units, up to
 * 255. */
void shore_distances_find(const survey *s);

/* Needs those distances, and overwrites s->area. */
void discs_cover_lakes(const survey *s, piece_list *out);
