/* server/commands/bake/span.c: the heights that 16 bits must cover. The world's whole range would
 * make their steps several times as tall. */
#include "core/surface/surface.h"
#include "server/commands/bake/ordered.h"
#include "server/commands/bake/stages.h"

#define SQUARE_SIDE 256
#define ROUNDING_M 10

static status measure_square(void *context, work *w, int64_t x, int64_t z, buffer *out)
{
    const bake *b = context;
    rect square = {0, x * SQUARE_SIDE, z * SQUARE_SIDE, SQUARE_SIDE, SQUARE_SIDE};
    surface s;
    TRY(surface_fill(b->world, w, rect_common(b->area, square), SURFACE_WATER, &s));

    /* A column at a time would wait for each comparison, so rows are folded into the first. */
    float *lowest = s.height, *highest = s.water;
    for (int i = 0; i < s.area.width; i++)
        highest[i] = highest[i] > lowest[i] ? highest[i] : lowest[i];
    for (size_t row = 0; row < rect_size(s.area); row += rect_stride(s.area))
        for (int i = 0; i < s.area.width; i++) {
            float ground = s.height[row + i], water = s.water[row + i];
            float top = water > ground ? water : ground; /* Dry ground has NaN. */
            lowest[i] = ground < lowest[i] ? ground : lowest[i];
            highest[i] = top > highest[i] ? top : highest[i];
        }

    interval found = {INFINITY, -INFINITY};
    for (int i = 0; i < s.area.width; i++)
        found = (interval){MIN(found.min, lowest[i]), MAX(found.max, highest[i])};
    buffer_append(out, &found, sizeof found);
    return STATUS_OK;
}

/* The margin keeps level 0 under all the ground, so that it can mean "dry". */
static status widen_span(void *context, buffer *made)
{
    interval *span = &((bake *)context)->span, found = *(const interval *)made->bytes;
    span->min = MIN(span->min, ROUNDING_M * floorf((found.min - 1) / ROUNDING_M));
    span->max = MAX(span->max, ROUNDING_M * (floorf((found.max + 1) / ROUNDING_M) + 1));
    return STATUS_OK;
}

static size_t count_squares(const bake *b)
{
    return square_count(rect_blocks(b->area, SQUARE_SIDE));
}

static status find_span(bake *b)
{
    b->span = (interval){INFINITY, -INFINITY};
    return ordered_run(
        b, (ordered_pass){rect_blocks(b->area, SQUARE_SIDE), measure_square, widen_span, b});
}

const bake_stage span_stage = {count_squares, find_span};
