#include "config/images/png_copy.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "core/recipe/png_read.h"

static void append(png_structp png, png_bytep bytes, size_t size)
{
    buffer_append(png_get_io_ptr(png), bytes, size);
}

static void flush_nothing(png_structp png)
{
    (void)png;
}

static void fail(png_structp png, png_const_charp message)
{
    (void)message;
    png_longjmp(png, 1);
}

static void write_rows(png_structp png, picture p, uint8_t *row)
{
    for (size_t start = 0; start < picture_size(p); start += (size_t)p.width) {
        for (size_t i = 0; i < (size_t)p.width; i++) {
            uint32_t bits;
            if (p.greys) {
                png_save_uint_16(row + 2 * i, p.greys[start + i]);
                continue;
            }
            memcpy(&bits, &p.numbers[start + i], sizeof bits);
            png_save_uint_32(row + 4 * i, bits);
        }
        png_write_row(png, row);
    }
}

/* With a sound header and memory to write to, libpng fails only for want of memory. */
static status encode(png_structp png, png_infop info, const height_map *map, uint8_t *row)
{
    if (setjmp(png_jmpbuf(png)))
        return STATUS_NO_MEMORY;
    picture p = map->picture;
    png_copy_chunk chunk = {{map->pixel_size_m[0], map->pixel_size_m[1]}};
    png_set_IHDR(png, info, p.width, p.height, p.greys ? 16 : 8,
                 p.greys ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    /* Ground seldom repeats itself, so a search for matches would take long and gain little. */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_PAETH);
    png_set_compression_strategy(png, Z_RLE);
    png_write_info(png, info);
    png_write_chunk(png, (png_const_bytep)PNG_COPY_CHUNK, (png_const_bytep)&chunk, sizeof chunk);
    write_rows(png, p, row);
    png_write_end(png, NULL);
    return STATUS_OK;
}

status png_copy_write(const height_map *map, buffer *out)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, fail, NULL);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    uint8_t *row = malloc((size_t)map->picture.width * 4);

    status st = STATUS_NO_MEMORY;
    if (info && row) {
        png_set_write_fn(png, out, append, flush_nothing);
        st = encode(png, info, map, row);
    }
    png_destroy_write_struct(&png, &info);
    free(row);
    return st == STATUS_OK ? buffer_status(out) : st;
}
