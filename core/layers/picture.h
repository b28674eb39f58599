/* core/layers/picture.h: one value for each pixel of an image, the north row first. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "core/base/numbers.h"
#include "core/base/pool.h"
#include "core/base/status.h"

#define PICTURE_MAX_SIDE 65536
#define PICTURE_MAX_PIXELS (8193 * 8193)
#define WHITE 65535

/* It has one of the two planes, and the other is NULL. */
typedef struct {
    int width, height;
    uint16_t *greys; /* From 0 to WHITE. */
    float *numbers;  /* As a rule, metres. */
} picture;

static inline size_t picture_size(picture p)
{
    return (size_t)p.width * (size_t)p.height;
}

static inline float picture_at(picture p, size_t index)
{
    return p.numbers ? p.numbers[index] : (float)p.greys[index];
}

static inline status picture_create(picture *out, int width, int height, bool of_numbers,
                                    pool *memory)
{
    *out = (picture){width, height};
    if (of_numbers)
        out->numbers = pool_alloc(memory, picture_size(*out) * sizeof *out->numbers);
    else
        out->greys = pool_alloc(memory, picture_size(*out) * sizeof *out->greys);
    return out->numbers || out->greys ? STATUS_OK : STATUS_NO_MEMORY;
}
