#include "core/products/formats/png_write.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "core/base/numbers.h"
#include "core/products/formats/checksums.h"
#include "core/products/formats/deflate.h"

/* A block has one filter and one Huffman code, and stays in the processor's cache. */
#define BLOCK_BYTES (200 << 10)
#define SHARED_BLOCK_BYTES (100 << 10) /* Of a larger band, so that threads get even shares. */
#define STORED_HEADER 5

/* The trial that tells whether a block gains by matches. */
#define STRIPS 3
#define STRIP_BYTES 2048
#define STRIP_HANDICAP 1.04f /* A strip's first rows have nothing to match. */

/* Bits a byte above which residuals seldom repeat. A grain repeats only where it is faint. */
#define ROUGH_SLOPE_BITS 4.25f
#define ROUGH_GRAIN_BITS 2.75f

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

static void close_chunk(buffer *out, const work *w, size_t start)
{
    if (out->failed)
        return;
    size_t size = out->size - start;
    memcpy(out->bytes + start - 8, &(uint32_t){__builtin_bswap32((uint32_t)size)}, 4);
    append_big_endian(out, DISPATCH(w->isa, checksum_crc32)(out->bytes + start - 4, size + 4));
}

/* A pCAL chunk: its name, the numbers of the first and the last level, a linear equation of two
 * parameters, the unit, and the parameters. The second has a fixed width, as has the chunk then. */
#define SCALE_NAME "height"
#define SCALE_FORM \
    "\0\2m\0"      \
    "0"
enum {
    SIGNATURE = 8,
    IHDR = 13,
    AROUND_CHUNK = 12,
    SPAN_DIGITS = 20,
    SCALE_START = SIGNATURE + IHDR + AROUND_CHUNK + 8,
    SCALE_SIZE = sizeof SCALE_NAME + 8 + sizeof SCALE_FORM + SPAN_DIGITS,
};

static void write_scale(png_scale scale, const work *w, buffer *out)
{
    size_t start = open_chunk(out, "pCAL");
    buffer_append(out, SCALE_NAME, sizeof SCALE_NAME);
    append_big_endian(out, (uint32_t)scale.first);
    append_big_endian(out, (uint32_t)scale.first + UINT16_MAX);
    buffer_append(out, SCALE_FORM, sizeof SCALE_FORM);
    buffer_printf(out, "%.14e", scale.step * UINT16_MAX);
    close_chunk(out, w, start);
}

png_scale png_read_scale(const uint8_t *file, size_t size)
{
    char span[SPAN_DIGITS + 1] = "";
    uint32_t first;
    if (size < SCALE_START + SCALE_SIZE || memcmp(file + SCALE_START - 4, "pCAL", 4) != 0)
        return (png_scale){0};
    memcpy(&first, file + SCALE_START + sizeof SCALE_NAME, sizeof first);
    memcpy(span, file + SCALE_START + SCALE_SIZE - SPAN_DIGITS, SPAN_DIGITS);
    return (png_scale){(int32_t)__builtin_bswap32(first), strtod(span, NULL) / UINT16_MAX};
}

static void write_header(const png_writer *png, const work *w, buffer *out)
{
    const uint8_t form[5] = {png->kind == PNG_GREY16 ? 16 : 8, png->kind == PNG_RGB8 ? 2 : 0};

    buffer_append(out, "\x89PNG\r\n\x1a\n", 8);
    size_t start = open_chunk(out, "IHDR");
    append_big_endian(out, (uint32_t)png->width);
    append_big_endian(out, (uint32_t)png->height);
    buffer_append(out, form, sizeof form);
    close_chunk(out, w, start);
    if (png->scale.step > 0)
        write_scale(png->scale, w, out);
}

/* A stored block holds at most 65,535 bytes, which no row exceeds. */
static void store_rows(buffer *out, filtered_rows rows, bool last)
{
    for (size_t at = 0; at < rows.size; at += rows.row_size) {
        uint16_t sizes[] = {(uint16_t)rows.row_size, (uint16_t)~rows.row_size};
        buffer_append(out, &(uint8_t){last && at + rows.row_size == rows.size}, 1);
        buffer_append(out, sizes, sizeof sizes);
        buffer_append(out, rows.bytes + at, rows.row_size);
    }
}

int64_t png_stored_size(const png_writer *png, int bands)
{
    enum { AROUND_ZLIB = 6, BEFORE_ROW = STORED_HEADER + 1 };
    return SIGNATURE + IHDR + (png->scale.step > 0 ? AROUND_CHUNK + SCALE_SIZE : 0) +
           AROUND_CHUNK * (bands + 2) + AROUND_ZLIB +
           (int64_t)png->height * (BEFORE_ROW + png->width * (int)png->kind);
}

static size_t filtered_row_size(const png_writer *png)
{
    return 1 + (size_t)png->width * png->kind;
}

/* Paeth's filter leaves the smallest residuals. Up leaves the slope, which on smooth ground comes
 * round again. Matches only pay when nearly all tokens are matches, so a block has them or not. */
static png_filter_type filter_for(bool with_matches)
{
    return with_matches ? FILTER_UP : FILTER_PAETH;
}

/* The rows of a band from `from` up to `to`, and room for their bytes and tokens. */
typedef struct {
    pixel_band band;
    int from, to;
    uint8_t *bytes;
    uint16_t *tokens;
} block;

/* In bits a byte, judged from a few strips of rows. */
static float try_strips(const png_writer *png, const work *w, block b, int strip_rows,
                        bool with_matches)
{
    filtered_rows sample = {b.bytes, 0, filtered_row_size(png), png->kind};
    for (int k = 0; k < STRIPS; k++) {
        int top = b.from + (b.to - b.from - strip_rows) * (2 * k + 1) / (2 * STRIPS);
        sample.size += DISPATCH(w->isa, png_filter)(png, filter_for(with_matches), b.band, top,
                                                    top + strip_rows, b.bytes + sample.size)
                           .size;
    }
    token_list list = DISPATCH(w->isa, lz77_parse)(sample, with_matches, b.tokens);
    return (float)deflate_estimate(list) / (float)sample.size;
}

static bool wants_matches(const png_writer *png, const work *w, block b)
{
    /* A mask is mostly runs. */
    if (png->is_stored || png->kind == PNG_GREY8)
        return false;

    /* In weights, what one channel gains another loses, so the same few pixels keep coming. */
    if (png->kind == PNG_RGB8 && !png->is_grainy)
        return true;

    /* A trial would take as long as a small block. In a single column, a match saves a filter byte
     * too. */
    int strip_rows = 1 + (int)(STRIP_BYTES / filtered_row_size(png));
    if (b.to - b.from < 2 * STRIPS * strip_rows)
        return png->width == 1 && !png->is_grainy;

    float plain = try_strips(png, w, b, strip_rows, false);
    return plain < (png->is_grainy ? ROUGH_GRAIN_BITS : ROUGH_SLOPE_BITS) &&
           try_strips(png, w, b, strip_rows, true) < plain * STRIP_HANDICAP;
}

/* What a block gives. The first of a band goes straight into the file. */
typedef struct {
    buffer bytes;
    uint32_t adler;
    size_t filtered_size;
} block_result;

typedef struct {
    const png_writer *png;
    pixel_band band;
    int block_rows;
    bool ends_file;
    buffer *out;
    block_result *results;
} band_job;

static status write_block(void *context, work *w, int number)
{
    const band_job *job = context;
    const png_writer *png = job->png;
    block_result *result = &job->results[number];
    buffer *out = number ? &result->bytes : job->out;
    block b = {job->band, number * job->block_rows,
               MIN((number + 1) * job->block_rows, job->band.rows)};
    SCRATCH(w, b.bytes, job->block_rows * filtered_row_size(png));
    SCRATCH(w, b.tokens, job->block_rows * filtered_row_size(png));

    bool with_matches = wants_matches(png, w, b), last = job->ends_file && b.to == b.band.rows;
    filtered_rows rows =
        DISPATCH(w->isa, png_filter)(png, filter_for(with_matches), b.band, b.from, b.to, b.bytes);
    result->adler = DISPATCH(w->isa, checksum_adler32)(1, rows.bytes, rows.size);
    result->filtered_size = rows.size;

    size_t start = out->size;
    if (!png->is_stored)
        TRY(deflate_block(out, w, DISPATCH(w->isa, lz77_parse)(rows, with_matches, b.tokens),
                          last));
    if (png->is_stored || out->size - start > rows.size + STORED_HEADER * (size_t)(b.to - b.from)) {
        out->size = start;
        store_rows(out, rows, last);
    }
    return buffer_status(out);
}

static status write_blocks(png_writer *png, work *w, pixel_band band, bool last, buffer *out)
{
    size_t row_size = filtered_row_size(png);
    bool is_one_block = (size_t)band.rows * row_size <= BLOCK_BYTES;
    int most_rows = is_one_block ? band.rows : (int)(SHARED_BLOCK_BYTES / row_size);
    int count = (band.rows + most_rows - 1) / most_rows;
    band_job job = {png, band, (band.rows + count - 1) / count, last, out};
    SCRATCH(w, job.results, count);
    memset(job.results, 0, (size_t)count * sizeof *job.results);

    status st = work_run_tasks(w, write_block, &job, count);
    for (block_result *r = job.results; r < job.results + count; r++) {
        png->adler = (uint32_t)adler32_combine(png->adler, r->adler, (z_off_t)r->filtered_size);
        buffer_append(out, r->bytes.bytes, r->bytes.size);
        buffer_release(&r->bytes);
    }
    return st;
}

status png_write_band(png_writer *png, work *w, pixel_band band, buffer *out)
{
    bool first = png->rows_written == 0, last = (png->rows_written += band.rows) == png->height;
    if (first)
        write_header(png, w, out);
    size_t start = open_chunk(out, "IDAT");
    if (first) {
        buffer_append(out, "\x78\x01", 2); /* zlib's header. */
        png->adler = 1;
    }
    TRY(write_blocks(png, w, band, last, out));
    if (last)
        append_big_endian(out, png->adler);
    close_chunk(out, w, start);
    if (last)
        close_chunk(out, w, open_chunk(out, "IEND"));
    return buffer_status(out);
}
