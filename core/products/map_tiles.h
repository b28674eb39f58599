/* core/products/map_tiles.h: the layers of a web map, by name. */
#pragma once
#include "core/schema/url.h"
#include "core/surface/map.h"

extern const char *const map_layer_names[];

/* The one that the URL's {layer} names. */
status map_layer_of(const url *t, map_layer *out, problem *p);
