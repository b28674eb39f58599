/* core/products/rasters.h: what regions need of the raster products. */
#pragma once
#include "core/products/request.h"

/* Each raster reads a few of these, and leaves the rest zero. */
typedef struct {
    interval range;
    int rules[2]; /* For each end: RANGE_GIVEN or RANGE_AUTO. */
    double step;  /* NAN unless a number is given. */
    int step_rule;
    char material[NAME_SIZE], biome[NAME_SIZE];
    int index; /* Of whichever of those is named. */
} raster_options;

enum { RANGE_GIVEN = -1, RANGE_AUTO };

bool is_raster(const product *p);

/* For a request that has been prepared. */
raster_writer raster_begin_request(const product_request *r, rect area);

/* Whether its levels depend on the lowest and highest height, which must then be found first. */
bool raster_needs_measuring(const product_request *r);
status raster_fit_levels(const product_request *r, int lod, interval found, raster_writer *writer);

/* The heights of levels 0 and 65535 in a reply that starts with these bytes. False if it has
 * none. */
bool raster_height_range(const product_request *r, const uint8_t *bytes, size_t size,
                         double out[2]);
