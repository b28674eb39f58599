/* config/images/tiff_blocks.h: the samples of a TIFF in memory, whatever its layout, by libtiff. */
#pragma once
#include <tiffio.h>

#include "core/layers/height_map.h"

#define TIFF_MAX_BANDS 4

/* It must not move while it is open. */
typedef struct {
    TIFF *tiff;
    const image_file *file;
    uint64_t position;
    problem *problem;
    char complaint[200]; /* libtiff's first error. */
} tiff_file;

status tiff_open(tiff_file *f, const image_file *file, problem *p);
void tiff_close(tiff_file *f); /* Also after tiff_open has failed. */

/* Of the current directory. Strips and tiles are both called blocks. */
typedef struct {
    uint32_t width, height, block_width, block_height;
    uint16_t bands, bits, format, photometric;
    bool is_tiled, is_planar;
} tiff_layout;

status tiff_read_layout(tiff_file *f, tiff_layout *out);

/* A row of a block, from pixel (i, j) on. A pixel has TIFF_MAX_BANDS samples, of which those that
 * the file lacks are 0. A block that the file leaves out is all NAN. */
typedef void tiff_visitor(void *context, uint32_t i, uint32_t j, int count, const double *samples);

status tiff_each_row(tiff_file *f, const tiff_layout *layout, tiff_visitor *visit, void *context);
