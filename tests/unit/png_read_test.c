#include <string.h>

#include "core/base/hash.h"
#include "core/recipe/png_read.h"
#include "tests/unit/pngs.h"

static unsigned speckles(int i, int j, int channel_index)
{
    return (unsigned)hash_cell((uint64_t)channel_index, i, j);
}

static void release_pool(void *memory)
{
    pool_release(memory);
}

static status decode(const uint8_t *bytes, size_t size, int which, picture *out, problem *p)
{
    height_map map = {0};
    status st = height_map_read(&map, png_decode, &(image_file){bytes, size, ""},
                                (image_options){which, ENCODING_RANGE, VOIDS_KEEP},
                                until_test_ends(test_memory(1, sizeof(pool)), release_pool), p);
    *out = map.picture;
    return st;
}

static bool has_alpha(png_plan plan)
{
    return plan.color_type & PNG_COLOR_MASK_ALPHA || plan.color_type == PNG_COLOR_TYPE_PALETTE;
}

/* Red, green, blue or alpha, from 0 to 65535. */
static double stored(png_plan plan, int i, int j, int rgba)
{
    unsigned levels = 1u << plan.bit_depth;
    if (plan.color_type == PNG_COLOR_TYPE_PALETTE)
        return palette_entry(speckles(i, j, 0) % levels, rgba) * 257;
    int index = plan.color_type & PNG_COLOR_MASK_COLOR ? rgba : rgba == 3;
    return speckles(i, j, index) % levels * 65535.0 / (levels - 1);
}

static void assert_channel_reads(png_plan plan, const buffer *file, int which)
{
    picture image;
    problem p = {0};
    status st = decode(file->bytes, file->size, which, &image, &p);
    if (which == CHANNEL_ALPHA && !has_alpha(plan)) {
        assert_int_equal(st, STATUS_INVALID);
        assert_non_null(strstr(p.detail, "has no alpha"));
        return;
    }
    assert_that(st == STATUS_OK, "%s", p.detail);
    assert_true(image.width == plan.width && image.height == plan.height);

    for (int n = 0; n < plan.width * plan.height; n++) {
        int i = n % plan.width, j = n / plan.width;
        if (which != CHANNEL_GREY)
            assert_near(image.greys[n], stored(plan, i, j, which - CHANNEL_RED), 0);
        else if (!(plan.color_type & PNG_COLOR_MASK_COLOR))
            assert_near(image.greys[n], stored(plan, i, j, 0), 0);
        else
            assert_near(image.greys[n],
                        0.2126 * stored(plan, i, j, 0) + 0.7152 * stored(plan, i, j, 1) +
                            0.0722 * stored(plan, i, j, 2),
                        2);
    }
}

static void assert_every_format_reads(png_plan plan)
{
    static const struct {
        int color_type, least_depth, most_depth;
    } formats[] = {{PNG_COLOR_TYPE_GRAY, 1, 16},
                   {PNG_COLOR_TYPE_PALETTE, 1, 8},
                   {PNG_COLOR_TYPE_GRAY_ALPHA, 8, 16},
                   {PNG_COLOR_TYPE_RGB, 8, 16},
                   {PNG_COLOR_TYPE_RGB_ALPHA, 8, 16}};

    plan.pixels = speckles;
    for (size_t f = 0; f < COUNT_OF(formats); f++)
        for (int depth = formats[f].least_depth; depth <= formats[f].most_depth; depth *= 2) {
            plan.color_type = formats[f].color_type;
            plan.bit_depth = depth;
            const buffer *file = png_file(plan);
            for (int which = CHANNEL_GREY; which <= CHANNEL_ALPHA; which++)
                assert_channel_reads(plan, file, which);
        }
}

TEST(every_colour_type_bit_depth_and_channel_gives_the_stored_values)
{
    assert_every_format_reads((png_plan){19, 11});
}

TEST(interlaced_files_read_the_same_even_with_empty_passes)
{
    static const int sides[] = {1, 2, 3, 5, 17};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        for (size_t j = 0; j < COUNT_OF(sides); j++)
            assert_every_format_reads((png_plan){sides[i], sides[j], .interlaced = true});
}

TEST(gamma_is_ignored)
{
    assert_every_format_reads((png_plan){9, 9, .gamma = 1 / 2.2});
    assert_every_format_reads((png_plan){9, 9, .gamma = 1});
}

TEST(a_file_cut_anywhere_before_its_last_pixel_is_refused)
{
    enum { AFTER_PIXELS = 4 + 4 + 12 }; /* Two checksums and IEND. */
    for (int interlaced = 0; interlaced < 2; interlaced++) {
        const buffer *file =
            png_file((png_plan){9, 7, PNG_COLOR_TYPE_RGB, 8, speckles, .interlaced = interlaced});
        for (size_t size = 0; size < file->size - AFTER_PIXELS; size++) {
            problem p = {0};
            assert_int_equal(decode(file->bytes, size, CHANNEL_GREY, &(picture){0}, &p),
                             STATUS_INVALID);
            assert_string_equal(p.detail, "the PNG cannot be read: it is cut short");
        }
    }
}

TEST(a_damaged_or_oversized_file_is_refused)
{
    problem p = {0};
    const buffer *damaged = png_file((png_plan){9, 7, PNG_COLOR_TYPE_GRAY, 8, speckles});
    damaged->bytes[damaged->size / 2] ^= 1;
    assert_int_equal(decode(damaged->bytes, damaged->size, CHANNEL_GREY, &(picture){0}, &p),
                     STATUS_INVALID);

    const buffer *wide =
        png_file((png_plan){PICTURE_MAX_SIDE + 1, 1, PNG_COLOR_TYPE_GRAY, 1, speckles});
    assert_int_equal(decode(wide->bytes, wide->size, CHANNEL_GREY, &(picture){0}, &p),
                     STATUS_INVALID);
    assert_non_null(strstr(p.detail, "65537 by 1 pixels"));
}
