/* core/surface/pieces.h: a large surface a square at a time, which needs far less scratch. */
#pragma once
#include "core/surface/surface.h"

/* What it allocates in scratch is given back with the piece. With a crew, several may run at
 * once. */
typedef status piece_visitor(void *context, work *w, surface *piece);

status surface_visit_pieces(const world *wd, work *w, rect area, surface_stage last, int side,
                            piece_visitor *visit, void *context);

/* As surface_fill to SURFACE_TRAITS, but a large area may get only its heights, water and
 * traits. */
status surface_fill_traits(const world *wd, work *w, rect area, surface *out);

/* The side of the pieces for a tile. Most are one piece, but the largest has no room for a plane
 * for each of many materials and biomes. */
int tile_piece_side(const recipe *r, surface_stage last);
