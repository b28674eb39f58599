#include "core/layers/rivers/solve.h"

#include "core/layers/rivers/centerlines.h"
#include "core/layers/rivers/discs.h"
#include "core/layers/rivers/flow.h"
#include "core/layers/rivers/lakes.h"
#include "core/layers/rivers/sea.h"

#define USUAL_SPRING_M 1500
#define SPRINGS_ACROSS 5 /* A small image has shorter streams, or it would have none. */

/* In cells. With less, most of a grid would be rivers. */
#define LEAST_USUAL_SPRING 24
#define LEAST_SPRING 8

#define SMOOTH_PLANE_CELLS 2 /* Along a pixel of the planes that the map keeps. */

static double cells_drained(const dem *d, double length_m, int least_cells)
{
    double root_m = fmax(length_m, least_cells * (double)longer_side(d)) / LENGTH_PER_ROOT;
    return fmin(root_m * root_m / (d->cell_m[0] * d->cell_m[1]), d->count);
}

static double usual_spring_cells(const dem *d)
{
    double side_m = fmax(d->width * d->cell_m[0], d->height * d->cell_m[1]);
    return cells_drained(d, fmin(USUAL_SPRING_M, side_m / SPRINGS_ACROSS), LEAST_USUAL_SPRING);
}

/* With the default of 0.3, about a fifth of what a spring drains. */
static float least_lake_cells(const dem *d, float lakes)
{
    float rarity = (1 - lakes) / fmaxf(lakes, 1e-6f);
    return 4 + (float)usual_spring_cells(d) / 25 * rarity * rarity;
}

/* Fills d->spill with the level of the first river, lake or outlet that each cell drains to. */
static void find_water_table(const dem *d, cell least_area)
{
    uint16_t sea = (uint16_t)MAX(0, MIN(sea_steps(d), UINT16_MAX));
    for (cell c = 0; c < d->count; c++) {
        d->spare[c] = is_lake(d, c) || d->flow[c] == OUTLET || d->area[c] >= least_area;
        if (!is_lake(d, c))
            d->spill[c] = MAX(d->ground[c], sea);
    }
    for (cell start = 0; start < d->count; start++) {
        cell known = start;
        while (!d->spare[known])
            known = downstream(d, known);
        for (cell c = start; c != known; c = downstream(d, c)) {
            d->spill[c] = d->spill[known];
            d->spare[c] = true;
        }
    }
}

/* From 0 beside the shore, where the bed must not drop at once, to WHITE. */
static void find_offshore(const dem *d, river_map *map)
{
    for (cell c = 0; c < d->count; c++) {
        bool is_surface =
            d->kind[c] == CELL_FLAT_LAKE ||
            (d->kind[c] == CELL_SEA && d->has_flat_sea && d->ground[c] == sea_steps(d));
        d->ground[c] = (uint16_t)(is_surface ? (d->spare[c] - SHORE_UNITS) << 8 : 0);
        map->has_flat_water |= is_surface;
    }
}

/* Keeps a plane as a smaller, blurred image, whose white stands for `values.max`. */
static status keep_smooth(dem *d, const uint16_t *plane, interval values, placed_image *out,
                          pool *memory)
{
    picture small;
    TRY(picture_create(&small, (d->width - 3) / SMOOTH_PLANE_CELLS + 1,
                       (d->height - 3) / SMOOTH_PLANE_CELLS + 1, false, &d->memory));
    uint16_t *next = small.greys;
    for (int j = 0; j < small.height; j++)
        for (int i = 0; i < small.width; i++)
            *next++ = plane[cell_at(d, i * SMOOTH_PLANE_CELLS, j * SMOOTH_PLANE_CELLS)];

    *out = (placed_image){
        .min = values.min,
        .max = values.max,
        .edge = EDGE_CLAMP,
        .offset = {d->origin[0], d->origin[1]},
        .offset_rule = OFFSET_GIVEN,
        .step_m = {SMOOTH_PLANE_CELLS * d->cell_m[0], SMOOTH_PLANE_CELLS * d->cell_m[1]},
        .values = {0, WHITE}};
    return pyramid_build(&out->pyramid, small, 1.5f, false, memory);
}

/* The later steps overwrite planes that the earlier ones have done with. */
static status solve(river_map *map, dem *d, rivers_options o, piece_list *pieces, pool *memory)
{
    cell least_area =
        (cell)(isnan(o.spring) ? usual_spring_cells(d) : cells_drained(d, o.spring, LEAST_SPRING));
    sea_find(d);
    lakes_find_flat(d, least_lake_cells(d, o.lakes));
    TRY(flow_route(d));
    lakes_fill_hollows(d, least_lake_cells(d, o.lakes));
    *map = (river_map){{d->origin[0], d->origin[1]},
                       longer_side(d),
                       d->height_step,
                       .blocks = {d->width / BLOCK_CELLS + 1, d->height / BLOCK_CELLS + 1},
                       .has_flat_sea = d->has_flat_sea};

    shore_distances_find(d);
    discs_cover_lakes(d, pieces);
    flow_gather(d, least_area);
    TRY(centerlines_add(d, least_area, o.river_width, pieces));
    TRY(pieces_index(pieces, map, memory));

    find_water_table(d, least_area);
    TRY(keep_smooth(d, d->spill, (interval){d->lowest, dem_metres(d, WHITE)}, &map->water_table,
                    memory));

    shore_distances_find(d);
    find_offshore(d, map);
    interval distances = {0, (float)(WHITE >> 8) / SHORE_UNITS * longer_side(d)};
    return map->has_flat_water ? keep_smooth(d, d->ground, distances, &map->offshore, memory)
                               : STATUS_OK;
}

status river_map_solve(river_map *out, const recipe *plain, rivers_options options, pool *memory)
{
    dem d;
    piece_list pieces = {0};
    status st = dem_sample(&d, plain);
    if (st == STATUS_OK)
        st = solve(out, &d, options, &pieces, memory);
    pieces_release(&pieces);
    pool_release(&d.memory);
    return st;
}
