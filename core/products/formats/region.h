/* core/products/formats/region.h: a raster of any size, a band at a time, in memory that does not
 * grow. */
#pragma once
#include "core/products/formats/raster.h"

#define REGION_MAX_SIDE 8193

typedef struct {
    rect area;
    int rows_done;
} region_cursor;

static inline bool region_is_done(const region_cursor *r)
{
    return r->rows_done == r->area.height;
}

/* Whether it is a rectangle of some lod that lies in the world. */
status region_check(rect area, problem *p);

/* Of every band but the last. */
int region_band_rows(rect area);

/* Widens `found` to the lowest and highest sample of the next band. */
status region_measure_band(region_cursor *r, const world *wd, work *w, interval *found);

status region_write_band(region_cursor *r, raster_writer *writer, const world *wd, work *w,
                         buffer *out);

/* A whole tile, as one band. */
status region_write_tile(rect tile, raster_writer *writer, const world *wd, work *w, buffer *out);
