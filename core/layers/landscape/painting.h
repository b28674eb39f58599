/* core/layers/landscape/painting.h: what a landscape reads from painted maps. */
#pragma once
#include "core/layers/landscape/landscape.h"

/* `out` borrows from `map`, and takes its pixels from `memory`. */
status painting_read_coast(placed_image *out, const placed_image *map, pool *memory);

/* Sets the province, which holds all of the land map, and how far its coast may stray. */
void painting_fit(drainage *d);

/* Roughly the metres from a place to the painted coast, and negative at sea. */
float painting_inland(const drainage *d, const double position[2]);
