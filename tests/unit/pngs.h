/* tests/unit/pngs.h: PNG files made by libpng, which last until the test ends. */
#pragma once
#include <png.h>

#include "core/base/buffer.h"
#include "tests/unit/support.h"

/* What a file stores for a channel of a pixel, before it is cut to the bit depth. */
typedef unsigned pixel_source(int i, int j, int channel_index);

typedef struct {
    int width, height;
    int color_type, bit_depth;
    pixel_source *pixels;
    bool interlaced;
    double gamma; /* 0 for no such chunk. */
} png_plan;

/* The red, green, blue or alpha of an entry in the palette of a file that has one. */
static inline unsigned palette_entry(unsigned index, int channel_index)
{
    return (index * 37 + (unsigned)channel_index * 91 + 5) & 255;
}

const buffer *png_file(png_plan plan);
const char *png_data_uri(png_plan plan);

buffer *test_buffer(void);
