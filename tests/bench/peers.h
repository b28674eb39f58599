/* tests/bench/peers.h: a height tile made with packaged libraries, for the rows to race against. */
#pragma once
#include "tests/bench/scene.h"

/* Big-endian 16-bit rows, as PNG has them. */
typedef struct {
    uint8_t rows[TILE_SIDE][2 * TILE_SIDE];
} grey_image;

/* Fills a tile's plane with 8 octaves as wide and as high as those of `hills`. */
void stb_hills(rect tile, float *plane);

void grey_from_heights(grey_image *out, rect tile, const float *plane, interval range);

/* Each encodes a grey_image, and returns the size of the file. */
size_t libpng_default(void *image);
size_t libpng_fastest(void *image);
size_t libdeflate_png(void *image);

/* All the steps from a scene's next tile to a file, by one of those encoders. */
size_t stb_height_png(scene *s, size_t (*encode)(void *image));
