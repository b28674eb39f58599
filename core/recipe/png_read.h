/* core/recipe/png_read.h: any PNG, as the values that it stores. */
#pragma once
#include "core/layers/height_map.h"

bool is_png(const image_file *file);

/* An image_decoder. Gamma and colour profiles are ignored, since the values are heights. */
status png_decode(const image_file *file, image_scan *scan);

/* False if its chunks show, with no decoding, that no pixel is coloured or transparent. */
bool png_may_be_ambiguous(const image_file *file);

/* A PNG with this private chunk is a saved world's copy of a height map from another format. It is
 * 16-bit grey, or else 8-bit RGBA whose four bytes are a big-endian float. */
#define PNG_COPY_CHUNK "teRD"

typedef struct {
    double pixel_size_m[2]; /* Little-endian. */
} png_copy_chunk;
