#include "core/layers/rivers/dem.h"

#include "core/layers/image_layer.h"
#include "core/layers/stack.h"

#define MOST_CELLS (4097.0 * 4097) /* A larger image is read at every second pixel, or fewer. */
#define CELLS_PER_PIXEL 4          /* At most, where images differ in scale or lie apart. */
#define PATCH_SIDE 256
#define PATCH_SCRATCH_BYTES ((size_t)12 << 20)

/* The first and last pixel, in metres along an axis. */
typedef struct {
    double first, last;
} span;

static span span_of(const placed_image *p, int axis)
{
    picture full = p->pyramid.levels[0];
    layer_extent e = placed_image_extent(p, 0);
    double middle = axis ? e.z_m : e.x_m;
    double half = ((axis ? full.height : full.width) - 1) * p->step_m[axis] / 2;
    return (span){middle - half, middle + half};
}

static double square_metres(const placed_image *p)
{
    return (double)picture_size(p->pyramid.levels[0]) * p->step_m[0] * p->step_m[1];
}

/* The ground that the images cover. One that repeats over a larger one is only its texture. */
typedef struct {
    span spans[2];
    double step_m[2], pixel_m[2]; /* Of the finest image, and where its first pixel lies. */
    double pixels;
} coverage;

static coverage coverage_of(const recipe *r)
{
    coverage all = {{{INFINITY, -INFINITY}, {INFINITY, -INFINITY}}, {INFINITY}};
    const variant *layers = r->layers.items;
    double largest = 0;
    for (size_t k = 0; k < r->layers.count; k++)
        if (image_of_layer(&layers[k]))
            largest = fmax(largest, square_metres(image_of_layer(&layers[k])));

    for (size_t k = 0; k < r->layers.count; k++) {
        const placed_image *p = image_of_layer(&layers[k]);
        if (!p || (p->edge == EDGE_REPEAT && square_metres(p) < largest))
            continue;
        bool is_finest = p->step_m[0] < all.step_m[0];
        for (int axis = 0; axis < 2; axis++) {
            all.spans[axis] = (span){fmin(all.spans[axis].first, span_of(p, axis).first),
                                     fmax(all.spans[axis].last, span_of(p, axis).last)};
            if (is_finest)
                all.step_m[axis] = p->step_m[axis], all.pixel_m[axis] = span_of(p, axis).first;
        }
        all.pixels += (double)picture_size(p->pyramid.levels[0]);
    }
    return all;
}

/* Chooses the grid. Cells lie exactly on the finest image's pixels, because between those the cubic
 * interpolation overshoots, and would dig a moat around each flat lake. */
static void lay_out(dem *d, const recipe *r)
{
    coverage all = coverage_of(r);
    double sides[2], most = fmin(MOST_CELLS, CELLS_PER_PIXEL * all.pixels);
    double pixels_per_cell = fmax(1, floor(r->spacing / all.step_m[0]));
    do {
        for (int axis = 0; axis < 2; axis++) {
            double cell_m = d->cell_m[axis] = pixels_per_cell * all.step_m[axis];
            double pixel = all.pixel_m[axis], rounding_m = cell_m / 1024;
            d->origin[axis] =
                pixel - floor((pixel - all.spans[axis].first + rounding_m) / cell_m) * cell_m;
            sides[axis] = floor((all.spans[axis].last - d->origin[axis] + rounding_m) / cell_m) + 1;
        }
        pixels_per_cell = ceil(pixels_per_cell * 1.1);
    } while (sides[0] * sides[1] > most || fmax(sides[0], sides[1]) > PICTURE_MAX_SIDE);

    int width = d->width = (int)sides[0] + 2;
    d->height = (int)sides[1] + 2;
    d->count = width * d->height;
    const cell steps[] = {1, width + 1, width, width - 1, -1, -width - 1, -width, 1 - width};
    memcpy(d->steps, steps, sizeof steps);
}

static status create_planes(dem *d)
{
    size_t count = (size_t)d->count;
    d->ground = pool_alloc(&d->memory, count * sizeof *d->ground);
    d->spill = pool_alloc(&d->memory, count * sizeof *d->spill);
    d->kind = pool_alloc(&d->memory, count);
    d->flow = pool_alloc(&d->memory, count);
    d->spare = pool_alloc(&d->memory, count);
    d->area = pool_alloc(&d->memory, count * sizeof *d->area);
    if (!d->ground || !d->spill || !d->kind || !d->flow || !d->spare || !d->area)
        return STATUS_NO_MEMORY;

    memset(d->kind, CELL_BEYOND, count);
    for (int row = 0; row < d->height - 2; row++)
        memset(d->kind + cell_at(d, 0, row), CELL_LAND, (size_t)d->width - 2);
    return STATUS_OK;
}

static void measure_in_cells(const dem *d, placed_image *p)
{
    double firsts[2] = {span_of(p, 0).first, span_of(p, 1).first};
    for (int axis = 0; axis < 2; axis++) {
        p->offset[axis] = (firsts[axis] - d->origin[axis]) / d->cell_m[axis];
        p->step_m[axis] /= d->cell_m[axis];
    }
    p->offset_rule = OFFSET_GIVEN;
    p->pyramid.count = 1; /* The filtered levels lie between the pixels. */
}

/* A copy of the recipe whose samples of lod 0 are the cells. NULL when memory runs out. */
static const recipe *recipe_in_cells(dem *d, const recipe *plain)
{
    recipe *r = pool_copy(&d->memory, plain, sizeof *plain);
    if (!r)
        return NULL;
    r->spacing = 1;
    r->maps.items = pool_copy(&d->memory, r->maps.items, r->maps.count * sizeof *r->maps.items);
    r->layers.items =
        pool_copy(&d->memory, r->layers.items, r->layers.count * sizeof *r->layers.items);
    if (!r->maps.items || !r->layers.items)
        return NULL;

    for (size_t k = 0; k < r->maps.count; k++)
        measure_in_cells(d, &r->maps.items[k].image);
    for (variant *layer = r->layers.items; layer < r->layers.items + r->layers.count; layer++) {
        if (!(layer->value = pool_copy(&d->memory, layer->value, layer->schema->size)))
            return NULL;
        if (image_of_layer(layer))
            measure_in_cells(d, image_of_layer(layer));
    }
    return r;
}

/* Leaves the heights in d->area, as floats, until their range is known. */
static status sample_patch(dem *d, const recipe *r, work *w, rect patch, interval *range)
{
    land ground = {patch};
    work_reset(w);
    SCRATCH(w, ground.height, rect_size(patch));
    TRY(stack_fill((layer_stack){&(world){r}, r->layers.count}, w, &ground));

    for (int j = 0; j < patch.height; j++) {
        const float *from = ground.height + (size_t)j * rect_stride(patch);
        memcpy(d->area + cell_at(d, (int)patch.x, (int)patch.z + j), from,
               (size_t)patch.width * sizeof *from);
        for (int i = 0; i < patch.width; i++)
            *range = (interval){MIN(range->min, from[i]), MAX(range->max, from[i])};
    }
    return STATUS_OK;
}

/* Rounds the heights to 16 bits. The step is a power of two, so that heights in whole metres are
 * exact. It is no finer than the rounding of a float, which would roughen a flat. */
static void count_in_steps(dem *d, interval range)
{
    float largest = MAX(fabsf(range.min), fabsf(range.max));
    d->height_step = 1.0f / 1024;
    while (MAX(range.max - range.min, largest / 2) / d->height_step > UINT16_MAX - 2)
        d->height_step *= 2;
    d->lowest = floorf(range.min / d->height_step) * d->height_step;

    for (cell c = 0; c < d->count; c++) {
        float height;
        memcpy(&height, d->area + c, sizeof height);
        if (d->kind[c] == CELL_LAND)
            d->ground[c] = (uint16_t)((height - d->lowest) / d->height_step + 0.5f);
    }
}

status dem_sample(dem *out, const recipe *plain)
{
    *out = (dem){.sea_level = plain->sea_level};
    lay_out(out, plain);
    TRY(create_planes(out));

    const recipe *r = recipe_in_cells(out, plain);
    work *w = r ? work_create_sharing(isa_best(), PATCH_SCRATCH_BYTES, NULL) : NULL;
    status st = w ? STATUS_OK : STATUS_NO_MEMORY;
    interval range = {INFINITY, -INFINITY};
    rect all = {.width = out->width - 2, .height = out->height - 2};
    for (int z = 0; z < all.height; z += PATCH_SIDE)
        for (int x = 0; x < all.width && st == STATUS_OK; x += PATCH_SIDE)
            st = sample_patch(out, r, w, rect_common(all, (rect){0, x, z, PATCH_SIDE, PATCH_SIDE}),
                              &range);
    work_destroy(w);
    if (st == STATUS_OK)
        count_in_steps(out, range);
    return st;
}
