#include "tests/unit/pngs.h"

static void release_buffer(void *b)
{
    buffer_release(b);
}

buffer *test_buffer(void)
{
    return until_test_ends(test_memory(1, sizeof(buffer)), release_buffer);
}

static void append(png_structp png, png_bytep bytes, size_t size)
{
    buffer_append(png_get_io_ptr(png), bytes, size);
}

static void set_palette(png_structp png, png_infop info, int count)
{
    png_color colors[256];
    png_byte alphas[256];
    for (int n = 0; n < count; n++) {
        colors[n] = (png_color){(png_byte)palette_entry(n, 0), (png_byte)palette_entry(n, 1),
                                (png_byte)palette_entry(n, 2)};
        alphas[n] = (png_byte)palette_entry(n, 3);
    }
    png_set_PLTE(png, info, colors, count);
    png_set_tRNS(png, info, alphas, count, NULL);
}

/* A byte or two for each value, which libpng packs. */
static png_bytepp draw_rows(png_plan plan, int channels)
{
    png_bytepp rows = test_memory((size_t)plan.height, sizeof *rows);
    for (int j = 0; j < plan.height; j++) {
        png_bytep next = rows[j] = test_memory((size_t)plan.width * channels, 2);
        for (int n = 0; n < plan.width * channels; n++) {
            unsigned value = plan.pixels(n / channels, j, n % channels) % (1u << plan.bit_depth);
            if (plan.bit_depth == 16)
                *next++ = (png_byte)(value >> 8);
            *next++ = (png_byte)value;
        }
    }
    return rows;
}

/* With no place to jump to, libpng aborts on an error. */
const buffer *png_file(png_plan plan)
{
    buffer *file = test_buffer();
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);

    png_set_write_fn(png, file, append, NULL);
    png_set_IHDR(png, info, plan.width, plan.height, plan.bit_depth, plan.color_type,
                 plan.interlaced ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (plan.color_type == PNG_COLOR_TYPE_PALETTE)
        set_palette(png, info, 1 << plan.bit_depth);
    if (plan.gamma > 0)
        png_set_gAMA(png, info, plan.gamma);
    png_set_rows(png, info, draw_rows(plan, png_get_channels(png, info)));
    png_write_png(png, info, PNG_TRANSFORM_PACKING, NULL);
    png_destroy_write_struct(&png, &info);
    assert_ok(buffer_status(file));
    return file;
}

const char *png_data_uri(png_plan plan)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const buffer *file = png_file(plan);
    buffer *uri = test_buffer();

    buffer_text(uri, "data:image/png;base64,");
    for (size_t at = 0; at < file->size; at += 3) {
        size_t left = file->size - at;
        uint32_t group = 0;
        for (size_t n = 0; n < 3; n++)
            group = group << 8 | (n < left ? file->bytes[at + n] : 0);
        for (size_t n = 0; n < 4; n++)
            buffer_printf(uri, "%c", n <= left ? digits[group >> (18 - 6 * n) & 63] : '=');
    }
    return (const char *)uri->bytes;
}
