#include "core/layers/pyramid.h"

#include <stdlib.h>
#include <string.h>

/* The pixels that one pixel of a filtered row or column is made of. */
typedef struct {
    int64_t first;
    int count;
    float *weights;
} taps;

/* A smooth bump that reaches `radius` pixels of the source. */
static taps bump_taps(int i, int from_size, int to_size, float radius, float *weights)
{
    double centre = (i + 0.5) * from_size / to_size - 0.5;
    taps t = {floor_int(centre - radius) + 1, (int)(2 * radius) + 1, weights};
    float sum = 0;

    for (int k = 0; k < t.count; k++)
        sum += weights[k] = smoothstep(1 - fabsf((float)((double)(t.first + k) - centre)) / radius);
    for (int k = 0; k < t.count; k++)
        weights[k] /= sum;
    return t;
}

static void add_row(float *sums, float weight, picture from, int j)
{
    size_t start = (size_t)j * (size_t)from.width;
    if (from.greys)
        for (int i = 0; i < from.width; i++)
            sums[i] += weight * (float)from.greys[start + (size_t)i];
    else
        for (int i = 0; i < from.width; i++)
            sums[i] += weight * from.numbers[start + (size_t)i];
}

/* Filters columns into one row of floats, and then along that row. */
static status filter(const pyramid *p, picture from, picture to, float radius)
{
    size_t tap_count = (size_t)(2 * radius) + 1, reach = tap_count + 1;
    size_t padded_width = (size_t)from.width + 2 * reach;
    float *padded = malloc((padded_width + tap_count * (size_t)(to.width + 1)) * sizeof(float));
    taps *across = malloc((size_t)to.width * sizeof *across);
    if (!padded || !across) {
        free(padded);
        free(across);
        return STATUS_NO_MEMORY;
    }
    float *row = padded + reach, *weights = padded + padded_width;
    for (int i = 0; i < to.width; i++, weights += tap_count)
        across[i] = bump_taps(i, from.width, to.width, radius, weights);

    for (int j = 0; j < to.height; j++) {
        taps down = bump_taps(j, from.height, to.height, radius, weights);
        memset(padded, 0, padded_width * sizeof *padded);
        for (int k = 0; k < down.count; k++)
            add_row(row, down.weights[k], from, pyramid_pixel(p, down.first + k, from.height));
        for (int i = 1; i <= (int)reach; i++) {
            row[-i] = row[pyramid_pixel(p, -i, from.width)];
            row[from.width - 1 + i] = row[pyramid_pixel(p, from.width - 1 + i, from.width)];
        }
        for (int i = 0; i < to.width; i++) {
            float sum = to.greys ? 0.5f : 0; /* So that a grey is rounded. */
            for (int k = 0; k < across[i].count; k++)
                sum += across[i].weights[k] * row[across[i].first + k];
            size_t at = (size_t)j * (size_t)to.width + (size_t)i;
            if (to.greys)
                to.greys[at] = (uint16_t)MIN(sum, WHITE);
            else
                to.numbers[at] = sum;
        }
    }
    free(padded);
    free(across);
    return STATUS_OK;
}

status pyramid_build(pyramid *p, picture sharp, float blur_px, bool repeats, pool *memory)
{
    *p = (pyramid){{sharp}, .repeats = repeats};
    bool of_numbers = sharp.numbers;
    if (blur_px > 0) {
        TRY(picture_create(&p->levels[0], sharp.width, sharp.height, of_numbers, memory));
        TRY(filter(p, sharp, p->levels[0], 1 + blur_px));
    }
    for (p->count = 1; p->count < PYRAMID_MAX_LEVELS; p->count++) {
        picture fine = p->levels[p->count - 1], *coarse = &p->levels[p->count];
        if (fine.width == 1 && fine.height == 1)
            break;
        TRY(picture_create(coarse, (fine.width + 1) / 2, (fine.height + 1) / 2, of_numbers,
                           memory));
        TRY(filter(p, fine, *coarse, 2));
    }
    return STATUS_OK;
}
