/* core/layers/stack.h: runs a world's layers, and lets each ask for those below it. */
#pragma once
#include "core/world.h"

static inline layer_stack stack_below(layer_stack self)
{
    return (layer_stack){self.world, self.count - 1};
}

/* The top layer's seed. It stays when layers of other types come and go around it. */
uint64_t stack_seed(layer_stack self);

/* Fills every plane of `out` with what the top layer gives. */
status stack_fill(layer_stack stack, work *w, land *out);

/* The rivers and lakes near the area, from the highest layer that makes or moves water. */
status stack_waters(layer_stack stack, work *w, rect area, water_list *out);

/* Allocates planes in scratch: the heights, and those that the world's layers need. `moist` adds
 * those that the surface's traits are made from: the water table, gullies, flow and deposits. */
status land_create(land *out, const world *wd, work *w, rect area, bool moist);

/* For a layer that reads the water table: allocates one in scratch, unless the land has its own. */
status land_add_water_table(land *ground, work *w);

/* Where the recipe's pictures lie: those of its layers that end, from the top down, and then its
 * maps. Returns their number. */
size_t stack_extents(const world *wd, layer_extent out[MAX_LAYERS + MAX_MAPS]);
