/* core/products/rasters.h: what regions need of the raster products. */
#pragma once
#include "core/products/request.h"

/* The options of the 16-bit heights. Other rasters leave them zero. */
typedef struct {
    interval range;
    int rules[2]; /* For each end: RANGE_GIVEN or RANGE_AUTO. */
} height_options;

enum { RANGE_GIVEN = -1, RANGE_AUTO };

bool is_raster(const product *p);
bool has_auto_range(const product_request *r);

/* Gives the ends that were asked for as `auto` the heights that were found. */
status settle_auto_range(product_request *r, interval found, interval *out);
