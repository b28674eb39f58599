#include "core/layers/height_map.h"

#include <stdlib.h>

#include "core/layers/voids.h"

/* A picture is clearly not grey if the channels are this far apart in over one pixel of a hundred.
 * That lets pass the noise of a JPEG, a faint tint, and a signature in a corner. */
#define COLOUR_GAP (16 * 257)
#define PIXELS_PER_COLOURED 100

/* Files often mark no data with the ends of their type, such as -32768 or 3.4e38, and do not say
 * so. */
#define LOWEST_DATA (-32767)
#define HIGHEST_DATA 1e30

static bool is_packed_in_rgb(int encoding)
{
    return encoding == ENCODING_TERRARIUM || encoding == ENCODING_TERRAIN_RGB;
}

status scan_check_size(image_scan *s, const image_header *h)
{
    if (h->width && h->height && MAX(h->width, h->height) <= PICTURE_MAX_SIDE &&
        h->width * h->height <= PICTURE_MAX_PIXELS)
        return STATUS_OK;
    return refuse(s->problem, STATUS_INVALID,
                  "the %s is %llu by %llu pixels, but at most 8193 by 8193, or as many in another "
                  "shape, are allowed",
                  h->format, (unsigned long long)h->width, (unsigned long long)h->height);
}

status scan_begin(image_scan *s, const image_header *h)
{
    image_options o = s->options;
    TRY(scan_check_size(s, h));
    if (o.channel == CHANNEL_ALPHA && h->channels % 2)
        return refuse(s->problem, STATUS_INVALID, "channel is \"alpha\", but the %s has no alpha",
                      h->format);
    if (is_packed_in_rgb(o.encoding) && (h->of_numbers || h->channels < 3))
        return refuse(s->problem, STATUS_INVALID,
                      "the encoding needs red, green and blue, which the %s does not have",
                      h->format);
    if (is_packed_in_rgb(o.encoding) && o.channel != CHANNEL_GREY)
        return refuse(s->problem, STATUS_INVALID,
                      "the encoding reads red, green and blue together, so leave out channel");

    s->header = *h;
    *s->map = (height_map){.pixel_size_m = {h->pixel_size_m[0], h->pixel_size_m[1]}};
    bool of_numbers = h->of_numbers || o.encoding > ENCODING_RANGE;
    TRY(picture_create(&s->map->picture, (int)h->width, (int)h->height, of_numbers, s->memory));
    s->is_void = calloc(picture_size(s->map->picture), 1);
    return s->is_void ? STATUS_OK : STATUS_NO_MEMORY;
}

void scan_void(image_scan *s, size_t index)
{
    s->void_count += !s->is_void[index];
    s->is_void[index] = true;
}

void scan_number(image_scan *s, size_t index, double value, bool is_void)
{
    if (is_void || !(value > LOWEST_DATA && value < HIGHEST_DATA)) {
        scan_void(s, index);
        value = fabs(value) <= MAX_HEIGHT ? value : 0;
    }
    s->map->picture.numbers[index] = (float)value + 0.0f; /* -0 becomes 0. */
}

static uint16_t channel_of(const uint16_t *pixel, int channels, int which)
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

static double metres_of(const image_scan *s, const uint16_t *pixel)
{
    if (s->options.encoding == ENCODING_METRES)
        return (double)channel_of(pixel, s->header.channels, s->options.channel) * s->header.white /
               WHITE;
    int packed = (pixel[0] >> 8) << 16 | (pixel[1] >> 8) << 8 | pixel[2] >> 8;
    return s->options.encoding == ENCODING_TERRARIUM ? packed / 256.0 - 32768
                                                     : (packed - 100000) / 10.0;
}

static bool is_coloured(const uint16_t *rgb)
{
    return MAX(rgb[0], MAX(rgb[1], rgb[2])) - MIN(rgb[0], MIN(rgb[1], rgb[2])) > COLOUR_GAP;
}

void scan_colours(image_scan *s, pixel_run run, const uint16_t *pixel)
{
    int channels = s->header.channels, which = s->options.channel;
    bool has_opacity = channels % 2 == 0 && which != CHANNEL_ALPHA;
    bool should_be_grey =
        channels >= 3 && which == CHANNEL_GREY && !is_packed_in_rgb(s->options.encoding);
    uint16_t *greys = s->map->picture.greys;

    for (int n = 0; n < run.count; n++, pixel += channels) {
        size_t index = run_index(run, n);
        if (greys)
            greys[index] = channel_of(pixel, channels, which);
        else
            scan_number(s, index, metres_of(s, pixel), false);

        unsigned opacity = has_opacity ? pixel[channels - 1] : WHITE;
        s->map->is_translucent |= opacity < WHITE;
        if (greys && s->options.voids == VOIDS_BLACK)
            greys[index] = (uint16_t)((greys[index] * opacity + WHITE / 2) / WHITE);

        if (opacity == 0)
            scan_void(s, index);
        else if (should_be_grey)
            s->coloured_count += is_coloured(pixel);
    }
}

static void blacken_voids(picture p, const uint8_t *is_void)
{
    for (size_t i = 0; i < picture_size(p); i++)
        if (is_void[i] && p.greys)
            p.greys[i] = 0;
        else if (is_void[i])
            p.numbers[i] = 0;
}

static status finish(image_scan *s)
{
    height_map *map = s->map;
    size_t size = picture_size(map->picture);
    bool fills = s->options.voids == VOIDS_NOT_GIVEN
                     ? map->picture.numbers || s->header.marks_no_data
                     : s->options.voids == VOIDS_FILL;
    if (fills && s->void_count == size)
        return refuse(s->problem, STATUS_INVALID,
                      "every pixel of the %s is transparent or no data, so it has no heights",
                      s->header.format);
    if (fills && s->void_count)
        TRY(voids_fill(map->picture, s->is_void));
    if (s->options.voids == VOIDS_BLACK && s->void_count)
        blacken_voids(map->picture, s->is_void);

    map->is_coloured = s->coloured_count * PIXELS_PER_COLOURED > size - s->void_count;
    map->has_transparency = !fills && s->void_count;
    float lowest = INFINITY, highest = -INFINITY;
    for (size_t i = 0; i < size; i++) {
        float value = picture_at(map->picture, i);
        lowest = MIN(lowest, value);
        highest = MAX(highest, value);
    }
    map->lowest = lowest;
    map->highest = highest;
    return STATUS_OK;
}

status height_map_read(height_map *out, image_decoder *decode, const image_file *file,
                       image_options options, pool *memory, problem *p)
{
    image_scan s = {options, p, .map = out, .memory = memory};
    status st = decode(file, &s);
    if (st == STATUS_OK)
        st = finish(&s);
    free(s.is_void);
    return st;
}

/* A recipe that picks one colour takes the picture for separate planes, of which alpha is one
 * more. */
ambiguity ambiguity_of(const height_map *map, image_options o, bool channel_is_given)
{
    return (ambiguity){
        map->is_coloured && !channel_is_given &&
            (o.encoding == ENCODING_NOT_GIVEN || o.encoding == ENCODING_METRES),
        map->has_transparency && o.voids == VOIDS_NOT_GIVEN && o.channel == CHANNEL_GREY,
    };
}
