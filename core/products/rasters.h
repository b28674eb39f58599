/* core/products/rasters.h: what regions need of the raster products. */
#pragma once
#include "core/products/request.h"

/* Each raster reads a few of these, and leaves the rest zero. */
typedef struct {
    interval range;
    int rules[2]; /* For each end: RANGE_GIVEN or RANGE_AUTO. */
    char material[NAME_SIZE], biome[NAME_SIZE];
    int index; /* Of whichever of those is named. */
} raster_options;

enum { RANGE_GIVEN = -1, RANGE_AUTO };

bool is_raster(const product *p);

/* For a request that has been prepared. */
raster_writer raster_begin_request(const product_request *r, rect area);

bool has_auto_range(const product_request *r);

/* Gives the ends that were asked for as `auto` the heights that were found. */
status settle_auto_range(product_request *r, interval found, interval *out);
