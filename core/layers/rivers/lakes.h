/* core/layers/rivers/lakes.h: which flats and hollows hold water. Rivers breach the others, which
 * means that they cut through the rim. */
#pragma once
#include "core/layers/rivers/dem.h"

/* Both set the `kind` of the cells of lakes that are about `least_cells` large, or more. */

/* Before the flow is routed: the surfaces of water that the image shows. It levels their
 * `ground`. */
void lakes_find_flat(const dem *d, float least_cells);

/* Afterwards: the hollows. It drops flats that cannot drain, and sets `spill` in every lake. */
void lakes_fill_hollows(const dem *d, float least_cells);
