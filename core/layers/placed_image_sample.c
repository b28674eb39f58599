/* core/layers/placed_image_sample.c: bicubic samples of an image's pyramid. */
#include "core/base/hash.h"
#include "core/layers/placed_image.h"
#include "core/vector/planes.h"

/* The four pixels of a pyramid level that a column or row of samples is interpolated from. */
typedef struct {
    int pixels[4];
    float weights[4];
    float beyond; /* How far outside an island it lies, in widths of its shore. */
} cubic_taps;

static int side_of(picture level, int axis)
{
    return axis == 0 ? level.width : level.height;
}

/* The position on the full-size image of a coordinate in metres. */
static double position_px(const placed_image *p, uint64_t seed, int axis, double metres_along)
{
    double last = side_of(p->pyramid.levels[0], axis) - 1;
    if (p->offset_rule == OFFSET_GIVEN)
        return (metres_along - p->offset[axis]) / p->step_m[axis];
    return metres_along / p->step_m[axis] +
           last * (p->offset_rule == OFFSET_CENTER ? 0.5 : hash_unit(seed, axis));
}

layer_extent placed_image_extent(const placed_image *p, uint64_t seed)
{
    picture full = p->pyramid.levels[0];
    return (layer_extent){((full.width - 1) / 2.0 - position_px(p, seed, 0, 0)) * p->step_m[0],
                          ((full.height - 1) / 2.0 - position_px(p, seed, 1, 0)) * p->step_m[1],
                          MAX(full.width * p->step_m[0], full.height * p->step_m[1])};
}

static cubic_taps cubic_taps_at(const placed_image *p, picture level, int axis, double at_px)
{
    picture full = p->pyramid.levels[0];
    int size = side_of(level, axis), full_size = side_of(full, axis);
    double at = size == full_size ? at_px : (at_px + 0.5) * size / full_size - 0.5;
    int64_t pixel = floor_int(at);

    /* Catmull-Rom weights: the surface is smooth, and passes through every pixel. */
    float t = (float)(at - (double)pixel), s = 1 - t;
    cubic_taps r = {.weights = {-0.5f * t * s * s, 1 + t * t * (1.5f * t - 2.5f),
                                1 + s * s * (1.5f * s - 2.5f), -0.5f * s * t * t}};
    for (int k = 0; k < 4; k++)
        r.pixels[k] = pyramid_pixel(&p->pyramid, pixel - 1 + k, size);

    double outside = MAX(-at_px, at_px - (full_size - 1));
    if (p->edge == EDGE_ISLAND && outside > 0)
        r.beyond = (float)MIN(1, outside / (p->shore * (float)MAX(full.width, full.height)));
    return r;
}

/* The finest level whose pixels are not much smaller than the samples. */
static picture level_for(const placed_image *p, double spacing_m)
{
    double step_m = (p->step_m[0] + p->step_m[1]) / 2;
    int level = 0;
    while (level + 1 < p->pyramid.count && step_m * (1 << level) * 1.5 < spacing_m)
        level++;
    return p->pyramid.levels[level];
}

static inline float read_across(picture level, const cubic_taps *c, int row)
{
    size_t start = (size_t)row * (size_t)level.width;
    float sum = 0;
    for (int tap = 0; tap < 4; tap++)
        sum += c->weights[tap] * picture_at(level, start + (size_t)c->pixels[tap]);
    return sum;
}

/* Keeps the last four rows of pixels that were read across, as the next samples need them again. */
typedef struct {
    picture level;
    const cubic_taps *columns;
    int width;
    int held[4];
    float *rows[4];
} row_reader;

static const float *read_row(row_reader *reader, const cubic_taps *down, int k)
{
    int spare = 0;
    for (int slot = 0; slot < 4; slot++) {
        int held = reader->held[slot];
        if (held == down->pixels[k])
            return reader->rows[slot];
        if (held != down->pixels[0] && held != down->pixels[1] && held != down->pixels[2] &&
            held != down->pixels[3])
            spare = slot;
    }
    for (int i = 0; i < reader->width; i++)
        reader->rows[spare][i] = read_across(reader->level, &reader->columns[i], down->pixels[k]);
    reader->held[spare] = down->pixels[k];
    return reader->rows[spare];
}

/* `beyond` is the square of the distance outside an island, in widths of its shore. */
static float height_of(const placed_image *p, float value, float beyond)
{
    float standing = beyond > 0 ? smoothstep(1 - sqrtf(beyond)) : 1;
    if (p->in_metres) {
        value = clamp(value, p->values.min, p->values.max);
        return beyond > 0 ? lerp(p->min, value, standing) : value;
    }
    float span = p->values.max - p->values.min;
    float share = span > 0 ? clamp((value - p->values.min) / span, 0, 1) : 0;
    return lerp(p->min, p->max, share * standing);
}

status placed_image_sample(const placed_image *p, uint64_t seed, double spacing_m, work *w,
                           rect area, float **out)
{
    picture level = level_for(p, spacing_m);
    SCRATCH(w, *out, rect_size(area));
    plane_set(area, *out, 0); /* For the ends of its rows, which kernels read too. */

    size_t saved = scratch_save(w);
    cubic_taps *columns;
    SCRATCH(w, columns, area.width);
    for (int i = 0; i < area.width; i++)
        columns[i] =
            cubic_taps_at(p, level, 0, position_px(p, seed, 0, (double)(area.x + i) * spacing_m));

    row_reader reader = {level, columns, area.width, .held = {-1, -1, -1, -1}};
    for (int k = 0; k < 4; k++)
        SCRATCH(w, reader.rows[k], area.width);

    for (int64_t j = area.z; j < area.z + area.height; j++) {
        cubic_taps down =
            cubic_taps_at(p, level, 1, position_px(p, seed, 1, (double)j * spacing_m));
        float *heights = *out + rect_index(area, area.x, j);
        const float *rows[4];
        for (int k = 0; k < 4; k++)
            rows[k] = read_row(&reader, &down, k);

        for (int i = 0; i < area.width; i++) {
            float value = (down.weights[0] * rows[0][i] + down.weights[1] * rows[1][i]) +
                          (down.weights[2] * rows[2][i] + down.weights[3] * rows[3][i]);
            float beyond = columns[i].beyond * columns[i].beyond + down.beyond * down.beyond;
            heights[i] = height_of(p, value, beyond);
        }
    }
    scratch_restore(w, saved);
    return STATUS_OK;
}

float placed_image_at(const placed_image *p, const double position_m[2], double blur_m)
{
    picture level = level_for(p, blur_m);
    cubic_taps across = cubic_taps_at(p, level, 0, position_px(p, 0, 0, position_m[0]));
    cubic_taps down = cubic_taps_at(p, level, 1, position_px(p, 0, 1, position_m[1]));
    float value = 0;
    for (int k = 0; k < 4; k++)
        value += down.weights[k] * read_across(level, &across, down.pixels[k]);
    return height_of(p, value, across.beyond * across.beyond + down.beyond * down.beyond);
}
