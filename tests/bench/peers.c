#include "tests/bench/peers.h"

#include <libdeflate.h>
#include <png.h>
#include <string.h>
#include <zlib.h>

#include "tests/bench/race.h"

/* Compiled here, with our flags, so that it can be inlined. */
#define STB_PERLIN_IMPLEMENTATION
#include <stb/stb_perlin.h>

#define PNG_FRAMING_BYTES 57 /* The signature, IHDR, IEND, and what surrounds one IDAT. */

void stb_hills(rect tile, float *plane)
{
    for (int64_t j = tile.z; j < tile.z + tile.height; j++)
        for (int64_t i = tile.x; i < tile.x + tile.width; i++)
            plane[rect_index(tile, i, j)] =
                85 * stb_perlin_fbm_noise3((float)i / 1100, (float)j / 1100, 0, 2, 0.46f, 8);
}

void grey_from_heights(grey_image *out, rect tile, const float *plane, interval range)
{
    float levels_per_m = 65535 / (range.max - range.min);
    for (size_t j = 0; j < TILE_SIDE; j++, plane += rect_stride(tile))
        for (size_t i = 0; i < TILE_SIDE; i++) {
            uint16_t level = (uint16_t)((plane[i] - range.min) * levels_per_m + 0.5f);
            memcpy(&out->rows[j][2 * i], &(uint16_t){__builtin_bswap16(level)}, 2);
        }
}

static void count_bytes(png_structp png, png_bytep bytes, size_t size)
{
    (void)bytes;
    *(size_t *)png_get_io_ptr(png) += size;
}

static size_t libpng_encode(const grey_image *image, bool fastest)
{
    size_t size = 0;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    REQUIRE(info);

    png_set_write_fn(png, &size, count_bytes, NULL);
    png_set_IHDR(png, info, TILE_SIDE, TILE_SIDE, 16, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (fastest) {
        png_set_filter(png, 0, PNG_FILTER_UP);
        png_set_compression_level(png, 1);
        png_set_compression_strategy(png, Z_HUFFMAN_ONLY);
    }
    png_write_info(png, info);
    for (int j = 0; j < TILE_SIDE; j++)
        png_write_row(png, image->rows[j]);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    return size;
}

size_t libpng_default(void *image)
{
    return libpng_encode(image, false);
}

size_t libpng_fastest(void *image)
{
    return libpng_encode(image, true);
}

size_t libdeflate_png(void *image)
{
    static struct libdeflate_compressor *compressor;
    static uint8_t filtered[TILE_SIDE][1 + 2 * TILE_SIDE], packed[2 * sizeof filtered];
    static const uint8_t no_row[2 * TILE_SIDE];
    const grey_image *grey = image;
    if (!compressor)
        REQUIRE(compressor = libdeflate_alloc_compressor(1));

    for (int j = 0; j < TILE_SIDE; j++) {
        const uint8_t *above = j ? grey->rows[j - 1] : no_row;
        filtered[j][0] = PNG_FILTER_VALUE_UP;
        for (int i = 0; i < 2 * TILE_SIDE; i++)
            filtered[j][1 + i] = (uint8_t)(grey->rows[j][i] - above[i]);
    }
    size_t size =
        libdeflate_zlib_compress(compressor, filtered, sizeof filtered, packed, sizeof packed);
    REQUIRE(size > 0);
    memcpy(packed + size, &(uint32_t){libdeflate_crc32(0, packed, size)}, 4);
    return size + PNG_FRAMING_BYTES;
}

size_t stb_height_png(scene *s, size_t (*encode)(void *image))
{
    static tile_plane heights;
    static grey_image image;
    rect tile = scene_next_tile(s);
    stb_hills(tile, heights);
    grey_from_heights(&image, tile, heights, s->world.recipe->range);
    return encode(&image);
}
