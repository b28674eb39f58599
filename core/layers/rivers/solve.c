#include "core/layers/rivers/solve.h"

#include "core/layers/rivers/discs.h"
#include "core/layers/rivers/flow.h"
#include "core/layers/rivers/lakes.h"
#include "core/layers/rivers/sea.h"
#include "core/layers/rivers/tracing.h"

#define USUAL_SPRING_M 1500
#define SPRINGS_ACROSS 5 /* A small image has shorter streams, or it would have none. */

/* In cells. With less, most of a grid would be rivers. */
#define LEAST_USUAL_SPRING 24
#define LEAST_SPRING 8

#define SMOOTH_PLANE_CELLS 2 /* Along a pixel of the planes that the map keeps. */

static double cells_drained(const survey *s, double length_m, int least_cells)
{
    double root_m = fmax(length_m, least_cells * (double)longer_side(s)) / LENGTH_PER_ROOT;
    return fmin(root_m * root_m / (s->cell_m[0] * s->cell_m[1]), s->count);
}

static double usual_spring_cells(const survey *s)
{
    double side_m = fmax(s->width * s->cell_m[0], s->height * s->cell_m[1]);
    return cells_drained(s, fmin(USUAL_SPRING_M, side_m / SPRINGS_ACROSS), LEAST_USUAL_SPRING);
}

/* With the default of 0.3, about a fifth of what a spring drains. */
static float least_lake_cells(const survey *s, float lakes)
{
    float rarity = (1 - lakes) / fmaxf(lakes, 1e-6f);
    return 4 + (float)usual_spring_cells(s) / 25 * rarity * rarity;
}

/* Fills s->spill with the level of the first river, lake or outlet that each cell drains to. */
static void find_water_table(const survey *s, cell least_area)
{
    uint16_t sea = (uint16_t)MAX(0, MIN(sea_steps(s), UINT16_MAX));
    for (cell c = 0; c < s->count; c++) {
        s->spare[c] = is_lake(s, c) || s->flow[c] == OUTLET || s->area[c] >= least_area;
        if (!is_lake(s, c))
            s->spill[c] = MAX(s->ground[c], sea);
    }
    for (cell start = 0; start < s->count; start++) {
        cell known = start;
        while (!s->spare[known])
            known = downstream(s, known);
        for (cell c = start; c != known; c = downstream(s, c)) {
            s->spill[c] = s->spill[known];
            s->spare[c] = true;
        }
    }
}

/* From 0 beside the shore, where the bed must not drop at once, to WHITE. */
static void find_offshore(const survey *s, river_map *map)
{
    for (cell c = 0; c < s->count; c++) {
        bool is_surface =
            s->kind[c] == CELL_FLAT_LAKE ||
            (s->kind[c] == CELL_SEA && s->has_flat_sea && s->ground[c] == sea_steps(s));
        s->ground[c] = (uint16_t)(is_surface ? (s->spare[c] - SHORE_UNITS) << 8 : 0);
        map->has_flat_water |= is_surface;
    }
}

/* Keeps a plane as a smaller, blurred image, whose white stands for `values.max`. */
static status keep_smooth(survey *s, const uint16_t *plane, interval values, placed_image *out,
                          pool *memory)
{
    picture small;
    TRY(picture_create(&small, (s->width - 3) / SMOOTH_PLANE_CELLS + 1,
                       (s->height - 3) / SMOOTH_PLANE_CELLS + 1, false, &s->memory));
    uint16_t *next = small.greys;
    for (int j = 0; j < small.height; j++)
        for (int i = 0; i < small.width; i++)
            *next++ = plane[cell_at(s, i * SMOOTH_PLANE_CELLS, j * SMOOTH_PLANE_CELLS)];

    *out = (placed_image){
        .min = values.min,
        .max = values.max,
        .edge = EDGE_CLAMP,
        .offset = {s->origin[0], s->origin[1]},
        .offset_rule = OFFSET_GIVEN,
        .step_m = {SMOOTH_PLANE_CELLS * s->cell_m[0], SMOOTH_PLANE_CELLS * s->cell_m[1]},
        .values = {0, WHITE}};
    return pyramid_build(&out->pyramid, small, 1.5f, false, memory);
}

/* The later steps overwrite planes that the earlier ones have done with. */
static status solve(river_map *map, survey *s, rivers_options o, piece_list *pieces, pool *memory)
{
    cell least_area =
        (cell)(isnan(o.spring) ? usual_spring_cells(s) : cells_drained(s, o.spring, LEAST_SPRING));
    sea_find(s);
    lakes_find_flat(s, least_lake_cells(s, o.lakes));
    TRY(flow_route(s));
    lakes_fill_hollows(s, least_lake_cells(s, o.lakes));
    *map = (river_map){{s->origin[0], s->origin[1]},
                       longer_side(s),
                       s->height_step,
                       .blocks = {s->width / BLOCK_CELLS + 1, s->height / BLOCK_CELLS + 1},
                       .has_flat_sea = s->has_flat_sea};

    shore_distances_find(s);
    discs_cover_lakes(s, pieces);
    flow_gather(s, least_area);
    TRY(tracing_add_rivers(s, least_area, o.river_width, pieces));
    TRY(pieces_index(pieces, map, memory));

    find_water_table(s, least_area);
    TRY(keep_smooth(s, s->spill, (interval){s->lowest, survey_metres(s, WHITE)}, &map->water_table,
                    memory));

    shore_distances_find(s);
    find_offshore(s, map);
    interval distances = {0, (float)(WHITE >> 8) / SHORE_UNITS * longer_side(s)};
    return map->has_flat_water ? keep_smooth(s, s->ground, distances, &map->offshore, memory)
                               : STATUS_OK;
}

status river_map_solve(river_map *out, const recipe *plain, rivers_options options, pool *memory)
{
    survey s;
    piece_list pieces = {0};
    status st = survey_take(&s, plain);
    if (st == STATUS_OK)
        st = solve(out, &s, options, &pieces, memory);
    pieces_release(&pieces);
    pool_release(&s.memory);
    return st;
}
