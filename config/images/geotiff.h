/* config/images/geotiff.h: what the tags of GeoTIFF (OGC 19-008r4) and of GDAL say about a TIFF. */
#pragma once
#include <stdbool.h>
#include <tiffio.h>

enum {
    TAG_PIXEL_SCALE = 33550,
    TAG_TIEPOINTS = 33922,
    TAG_TRANSFORMATION = 34264,
    TAG_KEYS = 34735,
    TAG_KEY_DOUBLES = 34736,
    TAG_KEY_TEXTS = 34737,
    TAG_GDAL_METADATA = 42112,
    TAG_GDAL_NO_DATA = 42113,
};

typedef struct {
    double pixel_size_m[2]; /* 0 if the file is not placed on a map. */
    bool reversed[2];       /* Its columns run west; its rows run north. */

    bool is_measured;     /* It has a place, a unit or a scale, so its values are no mere greys. */
    double scale, offset; /* Metres are value * scale + offset. */
    double no_data;       /* NAN if it has none. */
} geotiff;

/* Of the current directory, and of one band in it, counted from 0. */
geotiff geotiff_read(TIFF *tiff, int band);
