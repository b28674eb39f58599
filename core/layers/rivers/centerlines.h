/* core/layers/rivers/centerlines.h: from cells that drain to each other to smooth rivers. */
#pragma once
#include "core/layers/rivers/dem.h"
#include "core/layers/rivers/pieces.h"

/* A river is about this many times as long as the root of the area that it drains (Hack 1957). */
#define LENGTH_PER_ROOT 2

/* Adds the rivers that drain at least `least_area` cells. */
status centerlines_add(const dem *d, cell least_area, float river_width, piece_list *out);
