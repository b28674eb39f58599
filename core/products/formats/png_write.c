#include "core/products/formats/png_write.h"

#include <string.h>
#include <zlib.h>

#include "core/products/formats/deflate.h"

static void append_big_endian(buffer *out, uint32_t value)
{
    buffer_append(out, &(uint32_t){__builtin_bswap32(value)}, 4);
}

static size_t open_chunk(buffer *out, const char type[4])
{
    append_big_endian(out, 0);
    buffer_append(out, type, 4);
    return out->size;
}

static void close_chunk(buffer *out, size_t start)
{
    if (out->failed)
        return;
    size_t size = out->size - start;
    memcpy(out->bytes + start - 8, &(uint32_t){__builtin_bswap32((uint32_t)size)}, 4);
    append_big_endian(out, (uint32_t)crc32_z(0, out->bytes + start - 4, size + 4));
}

static void write_header(const png_writer *png, buffer *out)
{
    static const uint8_t grey16[] = {16, 0, 0, 0, 0}, rgb8[] = {8, 2, 0, 0, 0};

    buffer_append(out, "\x89PNG\r\n\x1a\n", 8);
    size_t start = open_chunk(out, "IHDR");
    append_big_endian(out, (uint32_t)png->width);
    append_big_endian(out, (uint32_t)png->height);
    buffer_append(out, png->kind == PNG_GREY16 ? grey16 : rgb8, sizeof grey16);
    close_chunk(out, start);
}

/* A stored block holds at most 65,535 bytes, which no row exceeds. */
static void store_rows(buffer *out, const uint8_t *rows, size_t row_size, int count, bool last)
{
    for (int j = 0; j < count; j++) {
        uint16_t sizes[] = {(uint16_t)row_size, (uint16_t)~row_size};
        buffer_append(out, &(uint8_t){last && j == count - 1}, 1);
        buffer_append(out, sizes, sizeof sizes);
        buffer_append(out, rows + (size_t)j * row_size, row_size);
    }
}

int64_t png_stored_size(const png_writer *png, int bands)
{
    enum { SIGNATURE = 8, IHDR = 13, AROUND_CHUNK = 12, AROUND_ZLIB = 6, BEFORE_ROW = 6 };
    return SIGNATURE + IHDR + AROUND_CHUNK * (bands + 2) + AROUND_ZLIB +
           (int64_t)png->height * (BEFORE_ROW + png->width * (int)png->kind);
}

status png_write_band(png_writer *png, work *w, pixel_band band, buffer *out)
{
    bool first = png->rows_written == 0, last = (png->rows_written += band.rows) == png->height;
    size_t row_size = (size_t)png->width * png->kind, size = (row_size + 1) * (size_t)band.rows;
    uint8_t *filtered;
    SCRATCH(w, filtered, size);
    DISPATCH(w->isa, png_filter)(band, row_size, png->kind, filtered);
    png->adler = (uint32_t)adler32_z(first ? 1 : png->adler, filtered, size);

    if (first)
        write_header(png, out);
    size_t start = open_chunk(out, "IDAT");
    if (first)
        buffer_append(out, "\x78\x01", 2); /* zlib's header. */
    if (png->is_stored)
        store_rows(out, filtered, row_size + 1, band.rows, last);
    else
        TRY(deflate_residuals(out, filtered, size, last));
    if (last)
        append_big_endian(out, png->adler);
    close_chunk(out, start);
    if (last)
        close_chunk(out, open_chunk(out, "IEND"));
    return buffer_status(out);
}
