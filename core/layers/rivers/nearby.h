/* core/layers/rivers/nearby.h: the water of a river_map that is near a rectangle. */
#pragma once
#include "core/layers/rivers/rivers.h"

typedef struct {
    rect area;
    double spacing_m;
    float reach_m;      /* Water that is further from the area may be left out. */
    float least_radius; /* Of a river. */
    float point_gap_m;  /* Roughly, along a river. */
} water_request;

/* Allocates the list in scratch. */
status nearby_waters(const river_map *map, work *w, const water_request *request, water_list *out);
