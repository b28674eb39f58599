/* A path is tested for water at even steps, which are counted from its own start, so every tile
 * finds the same crossings. */
#include "core/surface/feature_lines.h"

#include <string.h>

#include "core/features/nearby.h"
#include "core/surface/ground.h"

#define PATCH_CELLS 32
#define STEPS_PER_SAMPLE 2

typedef struct {
    world world;
    work *work;
    level_source ground;
    double step_m;

    rect patch; /* The water around the place that was last tried. */
    float *water;
    buffer crossings;
} walker;

static double station_of(const walker *k, const alignment *path, int64_t step)
{
    return MIN((double)step * k->step_m, alignment_length(path));
}

/* The highest at the corners of the cell there, or NaN. */
static status water_at(walker *k, const alignment *path, int64_t step, float *level)
{
    point2 place = alignment_place(path, station_of(k, path, step));
    double per_m = 1 / k->world.recipe->spacing;
    int64_t i = floor_int(place.x * per_m), j = floor_int(place.z * per_m);
    rect patch = {0, i - floor_mod(i, PATCH_CELLS), j - floor_mod(j, PATCH_CELLS), PATCH_CELLS + 1,
                  PATCH_CELLS + 1};
    TRY(work_spend(k->work, 50));

    if (!k->patch.width || patch.x != k->patch.x || patch.z != k->patch.z) {
        size_t saved = scratch_save(k->work);
        float *water;
        TRY(ground_fill(&k->world, k->work, patch, false, &(land){0}, &water));
        memcpy(k->water, water, rect_size(k->patch = patch) * sizeof *water);
        scratch_restore(k->work, saved);
    }
    *level = cell_water(patch, k->water, i - patch.x, j - patch.z);
    return STATUS_OK;
}

/* Moves *step from over water to the first dry place, or to `limit`, and ends the crossing
 * there. */
static status find_bank(walker *k, const alignment *path, int64_t *step, int64_t limit, vec3 *end,
                        float *highest)
{
    for (float level = *highest; *step != limit && !isnan(level);) {
        *step += limit > *step ? 1 : -1;
        TRY(water_at(k, path, *step, &level));
        *highest = fmaxf(*highest, level);
    }
    double station_m = station_of(k, path, *step);
    point2 place = alignment_place(path, station_m);
    float y;
    TRY(profile_height(k->world.recipe->layout, path, station_m, &k->ground, k->work, &y));
    *end = (vec3){place.x, y, place.z};
    return STATUS_OK;
}

/* *step is the first of its path that has not been tried. */
static status walk_piece(walker *k, const feature_shape *piece, bounds2 tile, int64_t *step)
{
    const alignment *path = &k->world.recipe->layout->features[piece->owner];
    int64_t last = (int64_t)ceil(alignment_length(path) / k->step_m);
    *step = MAX(*step, floor_int((piece->station_m - piece->half_length) / k->step_m));

    for (; *step <= last && station_of(k, path, *step - 1) < piece->station_m + piece->half_length;
         ++*step) {
        point2 place = alignment_place(path, station_of(k, path, *step));
        crossing c = {piece->owner, .water_level = NAN};
        if (bounds_meet(bounds_near(place, k->step_m), tile))
            TRY(water_at(k, path, *step, &c.water_level));
        if (isnan(c.water_level))
            continue;
        TRY(find_bank(k, path, &(int64_t){*step}, 0, &c.ends[0], &c.water_level));
        TRY(find_bank(k, path, step, last, &c.ends[1], &c.water_level));
        buffer_append(&k->crossings, &c, sizeof c);
    }
    return buffer_status(&k->crossings);
}

static status find_crossings(walker *k, bounds2 tile, feature_lines *out)
{
    const feature_shape *shapes = out->shapes.items;
    int64_t step = 0;
    SCRATCH(k->work, k->water, rect_size((rect){0, 0, 0, PATCH_CELLS + 1, PATCH_CELLS + 1}));
    for (size_t n = 0; n < out->shapes.count; n++) {
        if (n && shapes[n].owner != shapes[n - 1].owner)
            step = 0;
        if (!shapes[n].is_pad)
            TRY(walk_piece(k, &shapes[n], tile, &step));
    }
    out->crossings.count = BUFFER_COUNT(&k->crossings, crossing);
    SCRATCH(k->work, out->crossings.items, out->crossings.count);
    if (out->crossings.count)
        memcpy(out->crossings.items, k->crossings.bytes, k->crossings.size);
    return STATUS_OK;
}

status feature_lines_of_tile(const world *wd, work *w, rect tile, feature_lines *out)
{
    walker k = {world_unedited(wd), w, ground_levels(wd), wd->recipe->spacing / STEPS_PER_SAMPLE};
    bounds2 box = bounds_of_samples(tile, world_spacing(wd, tile.lod));
    *out = (feature_lines){.origin = {box.west, box.north}};
    TRY(shapes_nearby(wd->recipe->layout, &(shape_query){box, .ground = &k.ground}, w,
                      &out->shapes));
    status st = find_crossings(&k, box, out);
    buffer_release(&k.crossings);
    return st;
}
