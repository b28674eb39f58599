/* core/products/formats/png_write.h: PNG files, a band of rows at a time.
 *
 * They hold no colour chunk, as that would invite readers to change values.
 * Their bytes are the same on every target and instruction set. */
#pragma once
#include "core/base/buffer.h"
#include "core/base/work.h"
#include "core/products/formats/lz77.h"

/* The values are bytes a pixel. */
typedef enum { PNG_GREY8 = 1, PNG_GREY16 = 2, PNG_RGB8 = 3 } png_kind;

/* Level k of a 16-bit file stands for (first + k) * step metres. */
typedef struct {
    int32_t first;
    double step; /* 0 if the file does not say. */
} png_scale;

/* Set the first six members, and zero the rest. */
typedef struct {
    png_kind kind;
    int width, height;
    bool is_grainy; /* Its values jitter from pixel to pixel, as colours and normals do. */
    bool is_stored; /* It is not compressed, so that its size is known beforehand. */
    png_scale scale;
    int rows_written;
    uint32_t adler;
} png_writer;

/* Rows of big-endian pixels, `pitch` bytes apart. A vector before the first row and one after the
 * last must be readable. */
typedef struct {
    const uint8_t *pixels;
    size_t pitch;
    int rows;
} pixel_band;

/* The first band starts the file, and the last one ends it. */
status png_write_band(png_writer *png, work *w, pixel_band band, buffer *out);

/* Of a file that was written here, from its first band. */
png_scale png_read_scale(const uint8_t *file, size_t size);

/* The size of a stored file that is written in so many bands. */
int64_t png_stored_size(const png_writer *png, int bands);

/* The values are PNG's. */
typedef enum { FILTER_SUB = 1, FILTER_UP = 2, FILTER_PAETH = 4 } png_filter_type;

/* Filters the band's rows from `from` up to `to`, by FILTER_UP or FILTER_PAETH. */
DECLARE_KERNEL(filtered_rows, png_filter, const png_writer *png, png_filter_type type,
               pixel_band band, int from, int to, uint8_t *out);
