/* core/layers/landscape/regions.h: where the land is, its mountains and its glaciers. */
#pragma once
#include "core/layers/landscape/landscape.h"

/* Planes over one area. */
typedef struct {
    rect area;
    float *inland;    /* Roughly the metres to the coast, and negative at sea. */
    float *steepness; /* Of the hillsides, as rise over run. */
    float *ice;       /* From 0 to 1. */
    float *grain;     /* A smooth field along whose contour lines the ranges run. */
    float *painted_land, *painted_mountains, *foothills; /* NULL without the map. */
} regions;

/* Allocates the planes in scratch. */
status regions_fill(const drainage *d, work *w, rect area, regions *out);

DECLARE_KERNEL(void, regions_shape, const drainage *d, const regions *r);
