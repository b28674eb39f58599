#include "core/recipe/png_read.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const uint8_t *next, *end;
    image_scan *scan;
    uint16_t *row;
    bool is_copy;
    png_copy_chunk copy;
    status failure;
} reading;

static void read_bytes(png_structp png, png_bytep to, size_t size)
{
    reading *r = png_get_io_ptr(png);
    if (size > (size_t)(r->end - r->next))
        png_error(png, "it is cut short");
    memcpy(to, r->next, size);
    r->next += size;
}

static void fail(png_structp png, png_const_charp message)
{
    reading *r = png_get_error_ptr(png);
    r->failure = refuse(r->scan->problem, STATUS_INVALID, "the PNG cannot be read: %s", message);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp message)
{
    (void)png, (void)message;
}

/* A copy is what came of reading a file as its recipe says, so that is not done again. */
static void take_as_copy(reading *r, image_header *header)
{
    image_options *options = &r->scan->options;
    options->channel = CHANNEL_GREY;
    options->voids = VOIDS_KEEP;
    header->of_numbers = header->channels == 4 && header->white == 255;
    if (header->of_numbers && options->encoding != ENCODING_RANGE)
        options->encoding = ENCODING_METRES;
    memcpy(header->pixel_size_m, r->copy.pixel_size_m, sizeof header->pixel_size_m);
}

static void scan_floats(image_scan *scan, pixel_run run, const uint8_t *bytes)
{
    for (int n = 0; n < run.count; n++, bytes += 4) {
        float value;
        memcpy(&value, &(uint32_t){png_get_uint_32(bytes)}, sizeof value);
        scan_number(scan, run_index(run, n), value, false);
    }
}

/* An interlaced file is seven small images. Taking each row straight to its place saves holding all
 * of the channels. */
static void read_pixels(png_structp png, png_infop info, reading *r)
{
    bool interlaced = png_get_interlace_type(png, info) != PNG_INTERLACE_NONE;
    int width = (int)r->scan->header.width, height = (int)r->scan->header.height;

    for (int pass = 0; pass < (interlaced ? PNG_INTERLACE_ADAM7_PASSES : 1); pass++) {
        int west = interlaced ? PNG_PASS_START_COL(pass) : 0;
        int north = interlaced ? PNG_PASS_START_ROW(pass) : 0;
        int across = interlaced ? PNG_PASS_COL_OFFSET(pass) : 1;
        int down = interlaced ? PNG_PASS_ROW_OFFSET(pass) : 1;

        for (int j = north; j < height && west < width; j += down) {
            pixel_run run = {(int64_t)j * width + west, across, (width - west - 1) / across + 1};
            png_read_row(png, (png_bytep)r->row, NULL);
            if (r->scan->header.of_numbers)
                scan_floats(r->scan, run, (uint8_t *)r->row);
            else
                scan_colours(r->scan, run, r->row);
        }
    }
}

static status read_all(png_structp png, png_infop info, reading *r)
{
    bool has_palette = png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE;
    image_header header = {"PNG", png_get_image_width(png, info), png_get_image_height(png, info),
                           png_get_channels(png, info),
                           .white = has_palette ? 255 : (1u << png_get_bit_depth(png, info)) - 1};
    TRY(scan_check_size(r->scan, &header));
    if (r->is_copy)
        take_as_copy(r, &header);
    if (!header.of_numbers) {
        png_set_expand_16(png);
        png_set_swap(png);
    }
    png_read_update_info(png, info);
    header.channels = png_get_channels(png, info);

    TRY(scan_begin(r->scan, &header));
    if (!(r->row = malloc(png_get_rowbytes(png, info))))
        return STATUS_NO_MEMORY;
    read_pixels(png, info, r);
    return STATUS_OK;
}

static status decode(png_structp png, png_infop info, reading *r)
{
    if (setjmp(png_jmpbuf(png)))
        return r->failure;
    png_set_read_fn(png, r, read_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, (png_const_bytep)PNG_COPY_CHUNK, 1);
    png_read_info(png, info);

    png_unknown_chunkp chunk;
    r->is_copy = png_get_unknown_chunks(png, info, &chunk) == 1 && chunk->size == sizeof r->copy;
    if (r->is_copy)
        memcpy(&r->copy, chunk->data, sizeof r->copy);
    return read_all(png, info, r);
}

bool is_png(const image_file *file)
{
    return file->size >= 8 && png_sig_cmp(file->bytes, 0, 8) == 0;
}

/* After the signature, each chunk is its length, its name, that many bytes and a checksum. */
static bool has_chunk(const image_file *file, const char *name)
{
    for (uint64_t at = 8; at + 8 <= file->size;
         at += 12 + (uint64_t)png_get_uint_32(file->bytes + at))
        if (memcmp(file->bytes + at + 4, name, 4) == 0)
            return true;
    return false;
}

bool png_may_be_ambiguous(const image_file *file)
{
    enum { COLOUR_TYPE_AT = 25 }; /* In IHDR, which is the first chunk. */
    bool is_grey =
        file->size > COLOUR_TYPE_AT && file->bytes[COLOUR_TYPE_AT] == PNG_COLOR_TYPE_GRAY;
    return (!is_grey || has_chunk(file, "tRNS")) && !has_chunk(file, PNG_COPY_CHUNK);
}

status png_decode(const image_file *file, image_scan *scan)
{
    reading r = {file->bytes, file->bytes + file->size, scan};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &r, fail, ignore_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;

    status st = info ? decode(png, info, &r) : STATUS_NO_MEMORY;
    png_destroy_read_struct(&png, &info, NULL);
    free(r.row);
    return st;
}
