/* core/queries/find/find.h: the nearest places of a kind. */
#pragma once
#include "core/queries/find/search.h"

typedef enum {
    PLACE_PEAK,
    PLACE_FLAT,
    PLACE_RIVER_MOUTH,
    PLACE_LAKE,
    PLACE_COAST,
    PLACE_BIOME,
    PLACE_OBJECT,
} place_kind;

/* A separation of NaN is the kind's own. The search lives in `memory`. */
status find_begin(const find_query *query, const world *wd, pool *memory, place_search **out);

/* Follows one lead. Call it until the search is done. */
status find_step(place_search *s, const world *wd, work *w);
