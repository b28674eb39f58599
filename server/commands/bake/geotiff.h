/* server/commands/bake/geotiff.h: a compressed GeoTIFF in Web Mercator, a band of rows at a time.
 */
#pragma once
#include <tiffio.h>

#include "core/base/work.h"
#include "core/products/formats/png_write.h"

#define GEOTIFF_STRIP_ROWS 16 /* Every band but the last has a multiple of these. */

typedef struct {
    TIFF *tiff; /* NULL until it is open. */
    const char *path;
    int width, pixel_size;
    uint32_t strips_written;
    int error; /* The first errno. */
} geotiff_writer;

/* Each sample of the area is the centre of a pixel. By its size, a pixel is grey (1), RGB (3) or a
 * float (4), which has no data if it is NaN. `out` must not move until it is closed. */
void geotiff_open(geotiff_writer *out, const char *path, rect area, double spacing_m,
                  int pixel_size);

/* If the file cannot be written, geotiff_close says why. */
status geotiff_write_band(geotiff_writer *g, work *w, pixel_band band);

/* Returns st, unless the writing failed. */
status geotiff_close(geotiff_writer *g, status st, problem *p);
