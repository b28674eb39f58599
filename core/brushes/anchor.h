/* core/brushes/anchor.h: keeps what was dug or built in place while the heights move.
 *
 * The density is measured from the height, and a volume edit is a difference from it. Left alone, a
 * tunnel would fill up when the hill above it is raised, and a bridge would sink with its
 * valley. */
#pragma once
#include "core/brushes/brush.h"

/* In samples. Brushes treat the density as if it were clamped to this depth, in rock and in air, so
 * that a stroke does as much deep in a mountain as just under its surface. */
#define FELT_DEPTH 2

/* Call it before the surface's shape over `samples` is written as `surface_edits`. */
status anchor_volume_edits(canvas *c, box samples, const int32_t *surface_edits);

/* The same, for a brush that has drafted its new surface apart, as the world `moved`. */
status anchor_volume_under(canvas *c, const world *moved, rect area);
