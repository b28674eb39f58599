/* server/products/rasters.h: what regions need of the raster products. */
#pragma once
#include "server/products/product.h"

/* The options of the 16-bit heights. Other rasters leave them zero. */
typedef struct {
    interval range;
    int rules[2]; /* For each end: RANGE_GIVEN or RANGE_AUTO. */
} height_options;

enum { RANGE_GIVEN = -1, RANGE_AUTO };

bool is_raster(const product *p);
bool has_auto_range(const order *o);

/* Gives the ends that were asked for as `auto` the heights that were found, and sets the header. */
status settle_auto_range(exchange *x, const order *o, interval found, interval *out);
