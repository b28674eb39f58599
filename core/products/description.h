/* core/products/description.h: what a client needs to know of a world before it asks for tiles. */
#pragma once
#include "core/recipe/loaded_recipe.h"

/* Adds the world's members to a JSON object. With a seed, it adds those too from which all of the
 * world can be computed. */
status description_add(json_t *to, const loaded_recipe *loaded, const char *seed, const world *wd,
                       work *w);
