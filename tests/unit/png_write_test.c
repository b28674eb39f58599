#include <string.h>

#include "core/base/hash.h"
#include "core/products/formats/raster.h"
#include "tests/unit/pngs.h"

enum { READABLE = MAX_LANES * sizeof(float) };

static void take(png_structp png, png_bytep to, size_t size)
{
    buffer *rest = png_get_io_ptr(png);
    assert_that(size <= rest->size, "the PNG is cut short");
    memcpy(to, rest->bytes, size);
    rest->bytes += size;
    rest->size -= size;
}

static void complain(png_structp png, png_const_charp message)
{
    (void)png;
    assert_that(false, "libpng: %s", message);
}

static void assert_decodes_to(buffer rest, png_writer shape, pixel_band whole)
{
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, complain, complain);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &rest, take);
    png_read_png(png, info, PNG_TRANSFORM_IDENTITY, NULL);

    bool grey = shape.kind == PNG_GREY16;
    assert_int_equal(rest.size, 0);
    assert_int_equal(png_get_image_width(png, info), shape.width);
    assert_int_equal(png_get_image_height(png, info), shape.height);
    assert_int_equal(png_get_bit_depth(png, info), grey ? 16 : 8);
    assert_int_equal(png_get_color_type(png, info),
                     grey ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB);
    assert_false(png_get_valid(png, info, PNG_INFO_gAMA | PNG_INFO_sRGB | PNG_INFO_cHRM));
    for (int j = 0; j < shape.height; j++)
        assert_memory_equal(png_get_rows(png, info)[j], whole.pixels + (size_t)j * whole.pitch,
                            (size_t)shape.width * shape.kind);
    png_destroy_read_struct(&png, &info, NULL);
}

/* Bytes that wander by up to `jitter`, which at 255 cannot be compressed. */
static pixel_band random_pixels(png_writer shape, int jitter)
{
    size_t pitch = (size_t)shape.width * shape.kind + (size_t)random_between(0, 9);
    size_t size = pitch * (size_t)shape.height + 2 * READABLE;
    uint8_t *bytes = test_memory(size, 1);
    for (size_t i = 1; i < size; i++)
        bytes[i] = (uint8_t)(bytes[i - 1] + random_between(0, jitter));
    return (pixel_band){bytes + READABLE, pitch, shape.height};
}

static buffer encode(png_writer png, pixel_band whole, int band_rows)
{
    buffer *file = test_buffer();
    for (int j = 0; j < png.height; j += band_rows) {
        pixel_band band = {whole.pixels + (size_t)j * whole.pitch, whole.pitch,
                           MIN(band_rows, png.height - j)};
        work_reset(test_work());
        assert_ok(png_write_band(&png, test_work(), band, file));
    }
    return *file;
}

/* Returns the size of the file, which every instruction set must write alike. */
static size_t assert_survives(png_writer shape, pixel_band whole, int band_rows)
{
    work *w = test_work();
    w->isa = ISA_BASELINE;
    buffer file = encode(shape, whole, band_rows);
    assert_decodes_to(file, shape, whole);

    while (w->isa < isa_best()) {
        w->isa++;
        buffer other = encode(shape, whole, band_rows);
        assert_int_equal(other.size, file.size);
        assert_memory_equal(other.bytes, file.bytes, file.size);
    }

    int64_t stored = png_stored_size(&shape, (shape.height + band_rows - 1) / band_rows);
    assert_true(shape.is_stored ? (int64_t)file.size == stored : (int64_t)file.size <= stored);
    return file.size;
}

static size_t assert_round_trip(png_writer shape, int band_rows, int jitter)
{
    return assert_survives(shape, random_pixels(shape, jitter), band_rows);
}

/* Stretches of noise, of one pixel, and of copies from near and far. */
static pixel_band patchy_pixels(png_writer shape)
{
    size_t pitch = (size_t)shape.width * shape.kind, size = pitch * (size_t)shape.height;
    uint8_t *bytes = (uint8_t *)test_memory(size + 2 * READABLE, 1) + READABLE;
    int64_t longest = 1 << random_between(2, 12), loudest = (1 << random_between(1, 8)) - 1;
    for (size_t at = 0; at < size;) {
        size_t backs[] = {0, shape.kind, pitch, (size_t)random_between(1, 2 * LZ77_WINDOW)};
        size_t back = backs[random_between(0, 3)], end = at + (size_t)random_between(1, longest);
        for (; at < MIN(end, size); at++)
            bytes[at] = back && back <= at ? bytes[at - back] : (uint8_t)random_between(0, loudest);
    }
    return (pixel_band){bytes, pitch, shape.height};
}

TEST(rows_that_end_anywhere_in_a_vector_survive_on_every_instruction_set)
{
    for (int width = 1; width <= 67; width++) {
        assert_round_trip((png_writer){PNG_GREY16, width, 1 + width % 5}, 5, 255);
        assert_round_trip((png_writer){PNG_RGB8, width, 1 + width % 5}, 5, 255);
    }
}

TEST(bands_of_any_height_make_one_image)
{
    static const int band_rows[] = {1, 2, 16, 36, 37};
    for (size_t i = 0; i < COUNT_OF(band_rows); i++) {
        assert_round_trip((png_writer){PNG_GREY16, 45, 37}, band_rows[i], 2);
        assert_round_trip((png_writer){PNG_RGB8, 45, 37}, band_rows[i], 2);
    }
}

TEST(large_images_survive_whether_blank_smooth_or_random)
{
    static const int jitters[] = {0, 1, 255};
    for (size_t i = 0; i < COUNT_OF(jitters); i++) {
        assert_round_trip((png_writer){PNG_GREY16, 513, 513}, 513, jitters[i]);
        assert_round_trip((png_writer){PNG_RGB8, 4033, 41}, 16, jitters[i]);
    }
}

TEST(patchy_images_of_any_shape_survive)
{
    for (int round = 0; round < 300; round++) {
        int width = (int)random_between(1, 1 << random_between(0, 13));
        int height = (int)random_between(1, MIN(600, 150000 / width));
        png_writer shape = {random_between(0, 1) ? PNG_GREY16 : PNG_RGB8, width, height,
                            .is_grainy = random_between(0, 3) == 0, .is_stored = round % 10 == 0};
        assert_survives(shape, patchy_pixels(shape), round % 3 ? height : 64);
    }
}

TEST(blank_images_take_next_to_nothing_however_narrow)
{
    static const int widths[] = {1, 2, 20, 257};
    for (size_t i = 0; i < COUNT_OF(widths); i++)
        for (png_kind kind = PNG_GREY16; kind <= PNG_RGB8; kind++) {
            int height = 66000 / widths[i];
            assert_in_range(assert_round_trip((png_writer){kind, widths[i], height}, height, 0), 1,
                            1500);
        }
}

/* With no matches it takes 61 kB. */
TEST(a_tile_of_hills_takes_under_57_kb)
{
    const world *hills = &(world){built_in_world("hills")->recipe, .seed = hash_text(0, "42")};
    surface ground = fill(hills, world_tile(hills, 0, 0, 0), SURFACE_HEIGHT);
    raster_writer writer = raster_begin(RASTER_HEIGHT_PNG, ground.area.width, ground.area.height,
                                        hills->recipe->range);
    buffer *file = test_buffer();
    assert_ok(raster_write_band(&writer, test_work(), &ground, file));
    assert_in_range(file->size, 1, 57000);
}

static buffer encode_over(png_writer png, pixel_band pixels, int litter)
{
    const size_t littered = (size_t)4 << 20;
    buffer file = {0};
    work_reset(test_work());
    uint16_t *words = scratch_alloc(test_work(), littered);
    for (size_t i = 0; i < littered / sizeof *words; i++)
        words[i] = (uint16_t)litter;
    work_reset(test_work());
    assert_ok(png_write_band(&png, test_work(), pixels, &file));
    until_test_ends(file.bytes, free);
    return file;
}

TEST(the_bytes_do_not_depend_on_what_scratch_held_before)
{
    for (int litter = 1; litter < 16; litter++) {
        png_writer shape = {litter % 2 ? PNG_GREY16 : PNG_RGB8, 250 + litter, 257};
        pixel_band pixels = patchy_pixels(shape);
        buffer clean = encode_over(shape, pixels, 0), other = encode_over(shape, pixels, litter);
        assert_int_equal(other.size, clean.size);
        assert_memory_equal(other.bytes, clean.bytes, clean.size);
    }
}
