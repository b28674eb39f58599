/* core/layers/rivers/dem.h: the digital elevation model that rivers are found in: the images'
 * heights on a grid of cells, and the planes that the steps of the solution work in. */
#pragma once
#include "core/world.h"

typedef enum {
    CELL_LAND,
    CELL_BEYOND, /* A ring of these surrounds the images, so that all others have neighbours. */
    CELL_SEA,
    CELL_LAKE,
    CELL_FLAT_LAKE, /* The image shows its surface. */
} cell_kind;

#define NEIGHBOURS 8 /* Clockwise from the east, so the odd ones are diagonal. */
#define OUTLET NEIGHBOURS

#define FOR_EACH_NEIGHBOUR(k) _Pragma("GCC unroll 8") for (int k = 0; k < NEIGHBOURS; k++)

typedef int32_t cell; /* An index into the planes. */

typedef struct {
    double origin[2], cell_m[2]; /* The first cell inside the ring, and the steps east and south. */
    int width, height;           /* With the ring. */
    cell count, steps[NEIGHBOURS];
    float lowest, height_step; /* Heights are counted in steps, from the lowest. */
    float sea_level;
    bool has_flat_sea;

    uint16_t *ground;
    uint16_t *spill; /* How high water must rise to leave the cell. In a lake, the lake's level. */
    uint8_t *kind;   /* cell_kind */
    uint8_t *flow;   /* The neighbour that it drains to, or OUTLET. */
    uint8_t *spare;  /* Each step may use it as it likes. */
    cell *area;      /* How many cells drain through it. Until that is known, it is spare too. */
    pool memory;
} dem;

static inline float dem_metres(const dem *d, float steps)
{
    return d->lowest + steps * d->height_step;
}

static inline float longer_side(const dem *d)
{
    return (float)MAX(d->cell_m[0], d->cell_m[1]);
}

/* These two count from the first cell inside the ring. */
static inline int column_of(const dem *d, cell c)
{
    return c % d->width - 1;
}

static inline int row_of(const dem *d, cell c)
{
    return c / d->width - 1;
}

static inline cell cell_at(const dem *d, int column, int row)
{
    return (row + 1) * d->width + column + 1;
}

static inline cell downstream(const dem *d, cell c)
{
    return c + d->steps[d->flow[c]];
}

static inline int opposite(int neighbour)
{
    return neighbour ^ 4;
}

static inline bool is_lake(const dem *d, cell c)
{
    return d->kind[c] >= CELL_LAKE;
}

/* Whether its four nearest neighbours are exactly as high. */
static inline bool is_flat(const dem *d, cell c)
{
    const uint16_t *here = d->ground + c;
    return *here == here[-1] && *here == here[1] && *here == here[-d->width] &&
           *here == here[d->width];
}

/* Fills `ground` from a recipe that has an image layer, and no layer that depends on the seed.
 * Release out->memory whatever the result. */
status dem_sample(dem *out, const recipe *plain);
