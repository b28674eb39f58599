/* core/layers/rivers/solve.h: finds all the rivers and lakes of a recipe's images. */
#pragma once
#include "core/layers/rivers/rivers.h"

/* `plain` is as for dem_sample. The map borrows nothing, and lives in `memory`. */
status river_map_solve(river_map *out, const recipe *plain, rivers_options options, pool *memory);
