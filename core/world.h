/* core/world.h: the view through which everything in core/ reads a world. */
#pragma once
#include "core/recipe.h"

/* Borrows all that it points to. Threads may share one. */
struct world {
    const recipe *recipe;
    uint64_t seed;
    const struct edit_source *edits; /* NULL for a seed world. */
    bool is_natural;                 /* Without the recipe's pads and paths. */
    /* For previews: draws rivers that are too thin for a lod, so the heights are not the true
     * ones. */
    bool shows_thin_rivers;
};

static inline world world_unedited(const world *wd)
{
    return (world){wd->recipe, .seed = wd->seed, .is_natural = wd->is_natural};
}

static inline world world_natural(const world *wd)
{
    return (world){wd->recipe, .seed = wd->seed, .is_natural = true};
}

/* Metres from one sample of a lod to the next. */
static inline double world_spacing(const world *wd, int lod)
{
    return wd->recipe->spacing * (1 << lod);
}

/* Half the width of the thinnest river that a lod draws, in metres. */
static inline float least_shown_radius(const world *wd, int lod)
{
    return least_river_radius(world_spacing(wd, lod)) / (wd->shows_thin_rivers ? 2.5f : 1);
}

/* Neighbours share their edge, so a tile has one sample more than tile_size each way. */
static inline rect world_tile(const world *wd, int lod, int64_t x, int64_t z)
{
    int size = wd->recipe->tile_size;
    return (rect){lod, x * size, z * size, size + 1, size + 1};
}

/* The lod whose samples are nearest to this far apart, which may be beyond the lods that exist. */
static inline int world_nearest_lod(const recipe *r, double distance_m)
{
    int exponent;
    frexp(distance_m / r->spacing * 0.70710678, &exponent);
    return exponent;
}

/* The same, of those that exist. */
static inline int world_lod_near(const world *wd, double spacing_m)
{
    int lod = world_nearest_lod(wd->recipe, spacing_m);
    return MIN(MAX(lod, 0), MAX_LOD);
}

static inline bool world_holds_place(const world *wd, double x_m, double z_m)
{
    double reach_m = (double)WORLD_REACH * wd->recipe->spacing;
    return fabs(x_m) <= reach_m && fabs(z_m) <= reach_m;
}

static inline status world_check_place(const world *wd, double x_m, double z_m, problem *p)
{
    double reach_m = (double)WORLD_REACH * wd->recipe->spacing;
    if (world_holds_place(wd, x_m, z_m))
        return STATUS_OK;
    return refuse(p, STATUS_INVALID,
                  "x is %.15g and z is %.15g, but both must be within %.15g m of the origin", x_m,
                  z_m, reach_m);
}
