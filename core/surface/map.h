/* core/surface/map.h: the world as the tiles of a web map.
 *
 * One Mercator metre is one world metre, and the origin is at 0°, 0°. A map's grid is not the
 * world's, so each pixel is read from between the samples, at its centre. */
#pragma once
#include "core/world.h"

#define MERCATOR_RADIUS_M 6378137.0
#define MAP_TILE_SIZE 256
#define MAP_DEEPEST_ZOOM 25

typedef enum { MAP_TERRARIUM, MAP_COLOR, MAP_SHADED } map_layer;

#define MAP_LAYER_COUNT MAP_SHADED /* Of those that are served: a web map does its own shading. */

typedef struct {
    rect area;          /* All the samples that it reads. */
    double west, north; /* The first pixel's centre, in samples from the area's first. */
    double step;        /* Samples from one pixel to the next. */
} map_tile;

/* The first zoom for which there is a lod coarse enough. */
int map_min_zoom(const world *wd);

/* The first zoom that shows every sample. Deeper ones only enlarge it. */
int map_max_zoom(const world *wd);

/* x and y count from the map's north-west corner. The zoom is at least map_min_zoom. */
map_tile map_tile_at(const world *wd, int zoom, int64_t x, int64_t y);

/* By its first pixel's centre. Pixels are no wider than the samples of MAX_LOD. */
map_tile map_tile_from(const world *wd, double west_m, double north_m, double pixel_m);

/* Writes MAP_TILE_SIZE rows of as many RGB pixels, red lowest. */
status map_paint(const world *wd, work *w, const map_tile *tile, map_layer layer, uint32_t *pixels);
