/* core/surface/surface.h: all that is known of the ground over a rectangle. */
#pragma once
#include "core/surface/surface_planes.h"
#include "core/world.h"

/* The stages that follow heights, in their order. Each needs all of those before it. */
typedef enum {
    SURFACE_HEIGHT,
    SURFACE_WATER,
    SURFACE_NORMALS,
    SURFACE_TRAITS,
    SURFACE_WEIGHTS,
    SURFACE_COLOR,
} surface_stage;

/* Allocates the planes in scratch. */
status surface_fill(const world *wd, work *w, rect area, surface_stage last, surface *out);

/* The normals and traits of the ground that some of the layers make, with no beds and no edits. It
 * lacks water, flow and deposits. */
status surface_of_layers(layer_stack layers, work *w, rect area, surface *out);
