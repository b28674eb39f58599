/* A void gets the shape of a membrane that is stretched over its rim: each pixel is the mean of its
 * neighbours, which is Laplace's equation. That has no peak or pit of its own, and carries an even
 * slope straight across.
 *
 * Full multigrid (Brandt 1977) solves it in time that is linear in the pixels. The number of steps
 * and the order of every sum are fixed, so the bits are the same on every machine. */
#include "core/layers/voids.h"

#include <string.h>

#define MAX_GRIDS 18 /* Enough to halve the longest side down to one pixel. */
#define CYCLES 5
#define SWEEPS 2

/* In an array, each grid is followed by one of half its size, and the last has no voids. */
typedef struct {
    int width, height;
    const uint8_t *is_void;
    size_t void_count;
    float *values;
    float *loads; /* The equation's right side. NULL on the finest grid, where it is 0. */
} grid;

static size_t size_of(const grid *g)
{
    return (size_t)g->width * (size_t)g->height;
}

/* The first void in row j from column i on, or the width if there is none. */
static int next_void(const grid *g, int i, int j)
{
    const uint8_t *row = g->is_void + (size_t)j * (size_t)g->width;
    if (i < g->width && row[i])
        return i;
    const uint8_t *found = memchr(row + i, 1, (size_t)(g->width - i));
    return found ? (int)(found - row) : g->width;
}

#define FOR_EACH_VOID(g, i, j)            \
    for (int j = 0; j < (g)->height; j++) \
        for (int i = next_void(g, 0, j); i < (g)->width; i = next_void(g, i + 1, j))

static size_t index_of(const grid *g, int i, int j)
{
    return (size_t)j * (size_t)g->width + (size_t)i;
}

/* How far a cell is from its equation. Differences keep their precision on high ground, where sums
 * would not. A neighbour beyond the edge counts as level with the cell. */
static inline float residual(const grid *g, int i, int j)
{
    size_t at = index_of(g, i, j);
    const float *v = g->values + at;
    float north = j > 0 ? v[-g->width] - *v : 0, south = j + 1 < g->height ? v[g->width] - *v : 0;
    float west = i > 0 ? v[-1] - *v : 0, east = i + 1 < g->width ? v[1] - *v : 0;
    return (g->loads ? g->loads[at] : 0) + north + south + east + west;
}

/* Gauss-Seidel. */
static void relax(grid *g)
{
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        FOR_EACH_VOID (g, i, j)
            g->values[index_of(g, i, j)] += residual(g, i, j) / 4;
}

/* Adds the next grid's values to the voids, by bilinear interpolation. */
static void add_coarser(grid *g)
{
    const grid *coarse = g + 1;
    FOR_EACH_VOID (g, i, j) {
        int other_i = MAX(0, MIN(i / 2 + (i % 2 ? 1 : -1), coarse->width - 1));
        int other_j = MAX(0, MIN(j / 2 + (j % 2 ? 1 : -1), coarse->height - 1));
        const float *near = coarse->values + index_of(coarse, 0, j / 2);
        const float *far = coarse->values + index_of(coarse, 0, other_j);
        g->values[index_of(g, i, j)] += lerp(lerp(near[i / 2], near[other_i], 0.25f),
                                             lerp(far[i / 2], far[other_i], 0.25f), 0.25f);
    }
}

/* One V-cycle: relaxing removes the error's ripples, and the next grid solves for the rest of
 * it. */
static void improve(grid *g)
{
    grid *coarse = g + 1;
    relax(g);
    if (coarse->void_count) {
        memset(coarse->values, 0, size_of(coarse) * sizeof *coarse->values);
        memset(coarse->loads, 0, size_of(coarse) * sizeof *coarse->loads);
        FOR_EACH_VOID (g, i, j)
            coarse->loads[index_of(coarse, i / 2, j / 2)] += residual(g, i, j);
        improve(coarse);
        add_coarser(g);
    }
    relax(g);
}

/* Makes the next grid. A cell of it is the mean of what is known of four, or a void if nothing
 * is. */
static status halve(grid *g, pool *memory)
{
    grid *coarse = g + 1;
    *coarse = (grid){(g->width + 1) / 2, (g->height + 1) / 2};
    uint8_t *is_void = pool_alloc(memory, size_of(coarse));
    coarse->is_void = is_void;
    coarse->values = pool_alloc(memory, size_of(coarse) * sizeof *coarse->values);
    coarse->loads = pool_alloc(memory, size_of(coarse) * sizeof *coarse->loads);
    if (!is_void || !coarse->values || !coarse->loads)
        return STATUS_NO_MEMORY;

    for (int j = 0; j < coarse->height; j++)
        for (int i = 0; i < coarse->width; i++) {
            float sum = 0, known = 0;
            for (int fine_j = 2 * j; fine_j < MIN(2 * j + 2, g->height); fine_j++)
                for (int fine_i = 2 * i; fine_i < MIN(2 * i + 2, g->width); fine_i++)
                    if (!g->is_void[index_of(g, fine_i, fine_j)])
                        sum += g->values[index_of(g, fine_i, fine_j)], known++;
            coarse->values[index_of(coarse, i, j)] = known > 0 ? sum / known : 0;
            coarse->void_count += is_void[index_of(coarse, i, j)] = known == 0;
        }
    return STATUS_OK;
}

/* The next grid's solution is the first guess. */
static status solve(grid *g, pool *memory)
{
    TRY(halve(g, memory));
    if (g[1].void_count)
        TRY(solve(g + 1, memory));
    FOR_EACH_VOID (g, i, j)
        g->values[index_of(g, i, j)] = 0;
    add_coarser(g);
    for (int cycle = 0; cycle < CYCLES; cycle++)
        improve(g);
    return STATUS_OK;
}

static status fill(picture p, const uint8_t *is_void, pool *memory)
{
    size_t size = picture_size(p);
    float *values = p.numbers ? p.numbers : pool_alloc(memory, size * sizeof *values);
    if (!values)
        return STATUS_NO_MEMORY;
    float lowest = INFINITY, highest = -INFINITY;
    for (size_t at = 0; at < size; at++)
        if (!is_void[at]) {
            values[at] = picture_at(p, at);
            lowest = MIN(lowest, values[at]);
            highest = MAX(highest, values[at]);
        }

    grid grids[MAX_GRIDS] = {{p.width, p.height, is_void, .values = values}};
    TRY(solve(grids, memory));
    FOR_EACH_VOID (grids, i, j) {
        size_t at = index_of(grids, i, j);
        values[at] = clamp(values[at], lowest, highest) + 0.0f; /* -0 becomes 0. */
        if (p.greys)
            p.greys[at] = (uint16_t)(values[at] + 0.5f);
    }
    return STATUS_OK;
}

status voids_fill(picture p, const uint8_t *is_void)
{
    pool memory = {0};
    status st = fill(p, is_void, &memory);
    pool_release(&memory);
    return st;
}
