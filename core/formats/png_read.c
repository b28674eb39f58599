#include "core/formats/png_read.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const uint8_t *next, *end;
    builder *builder;
    uint16_t *row;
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
    r->failure = refuse(r->builder->problem, STATUS_INVALID, "the PNG cannot be read: %s", message);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp message)
{
    (void)png, (void)message;
}

static uint16_t channel_of(const uint16_t *pixel, int channels, channel which)
{
    if (which == CHANNEL_ALPHA)
        return pixel[channels - 1];
    if (channels < 3)
        return pixel[0];
    if (which != CHANNEL_GREY)
        return pixel[which - CHANNEL_RED];
    /* Rec. 709's weights. They sum to 2^15, so equal channels keep their value. */
    return (uint16_t)((pixel[0] * 6966u + pixel[1] * 23436u + pixel[2] * 2366u + 16384) >> 15);
}

/* An interlaced file is seven small images. Taking each row straight to its place saves holding all
 * of the channels. */
static void read_pixels(png_structp png, png_infop info, uint16_t *row, channel which, picture *out)
{
    bool interlaced = png_get_interlace_type(png, info) != PNG_INTERLACE_NONE;
    int channels = png_get_channels(png, info);

    for (int pass = 0; pass < (interlaced ? PNG_INTERLACE_ADAM7_PASSES : 1); pass++) {
        int west = interlaced ? PNG_PASS_START_COL(pass) : 0;
        int north = interlaced ? PNG_PASS_START_ROW(pass) : 0;
        int across = interlaced ? PNG_PASS_COL_OFFSET(pass) : 1;
        int down = interlaced ? PNG_PASS_ROW_OFFSET(pass) : 1;

        for (int j = north; j < out->height && west < out->width; j += down) {
            png_read_row(png, (png_bytep)row, NULL);
            const uint16_t *pixel = row;
            for (int i = west; i < out->width; i += across, pixel += channels)
                out->pixels[(size_t)j * (size_t)out->width + (size_t)i] =
                    channel_of(pixel, channels, which);
        }
    }
}

static status decode(png_structp png, png_infop info, reading *r, channel which, picture *out)
{
    if (setjmp(png_jmpbuf(png)))
        return r->failure;
    png_set_read_fn(png, r, read_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);

    uint64_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    if (MAX(width, height) > PICTURE_MAX_SIDE || width * height > PICTURE_MAX_PIXELS)
        return refuse(r->builder->problem, STATUS_INVALID,
                      "the PNG is %u by %u pixels, but at most 8193 by 8193, or as many in another "
                      "shape, are allowed",
                      (unsigned)width, (unsigned)height);

    png_set_expand_16(png);
    png_set_swap(png);
    png_read_update_info(png, info);
    if (which == CHANNEL_ALPHA && png_get_channels(png, info) % 2)
        return refuse(r->builder->problem, STATUS_INVALID,
                      "channel is \"alpha\", but the PNG has no alpha");

    *out = (picture){(int)width, (int)height, pool_alloc(r->builder->pool, width * height * 2)};
    r->row = malloc(png_get_rowbytes(png, info));
    if (!out->pixels || !r->row)
        return STATUS_NO_MEMORY;
    read_pixels(png, info, r->row, which, out);
    return STATUS_OK;
}

status png_read_channel(const uint8_t *bytes, size_t size, channel which, builder *b, picture *out)
{
    reading r = {bytes, bytes + size, .builder = b};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &r, fail, ignore_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;

    status st = info ? decode(png, info, &r, which, out) : STATUS_NO_MEMORY;
    png_destroy_read_struct(&png, &info, NULL);
    free(r.row);
    return st;
}
