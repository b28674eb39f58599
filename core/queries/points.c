#include "core/queries/points.h"

#include <stdlib.h>

#include "core/base/vec3.h"
#include "core/surface/ground.h"
#include "core/surface/packs.h"

#define GROUP_LOG2 6 /* Places in one square of this many samples are answered by one fill. */

static int compare_groups(const void *left, const void *right)
{
    const located_place *a = left, *b = right;
    int64_t rows = (a->j >> GROUP_LOG2) - (b->j >> GROUP_LOG2),
            columns = (a->i >> GROUP_LOG2) - (b->i >> GROUP_LOG2);
    return rows ? (rows > 0) - (rows < 0) : (columns > 0) - (columns < 0);
}

/* Gives each share at a place, and returns the index of the largest, or -1 if there are none. */
static int shares_between(share_planes shares, double x, double z, float *out)
{
    int best = -1;
    for (int k = 0; k < shares.count; k++) {
        out[k] = ground_between(shares.area, shares.planes[k], x, z);
        best = best < 0 || out[k] > out[best] ? k : best;
    }
    return best;
}

/* The level of the water over a place whose ground is at `height`, or NaN. x and z are as for
 * ground_between. */
static float water_between(const surface *s, double x, double z, float height)
{
    size_t stride = rect_stride(s->area);
    const float *north = s->water + (size_t)z * stride + (size_t)x;
    float level = north[(z - floor(z) >= 0.5) * stride + (x - floor(x) >= 0.5)];
    if (isnan(level))
        level = cell_water(s->area, s->water, (int64_t)x, (int64_t)z);
    return level > height ? level : NAN;
}

static ground_point point_at(const surface *s, double x, double z)
{
    ground_point p = {ground_between(s->area, s->height, x, z), .water = NAN};
    vec3 normal = {ground_between(s->area, s->normal[0], x, z),
                   ground_between(s->area, s->normal[1], x, z),
                   ground_between(s->area, s->normal[2], x, z)};
    vec3_store(p.normal, vec3_unit(normal));
    p.slope = ground_between(s->area, s->traits[TRAIT_SLOPE], x, z);
    p.temperature = ground_between(s->area, s->traits[TRAIT_TEMPERATURE], x, z);
    p.moisture = ground_between(s->area, s->traits[TRAIT_MOISTURE], x, z);
    p.material = shares_between(material_shares(s), x, z, p.weights);
    p.biome = shares_between(biome_shares(s), x, z, (float[MAX_BIOMES]){0});
    p.water = water_between(s, x, z, p.height);
    return p;
}

static status answer_group(const world *wd, work *w, const point2 *places,
                           const located_place *first, const located_place *end, ground_point *out)
{
    int64_t west = first->i, east = first->i, north = first->j, south = first->j;
    for (const located_place *l = first; l < end; l++) {
        west = MIN(west, l->i), east = MAX(east, l->i);
        north = MIN(north, l->j), south = MAX(south, l->j);
    }
    size_t saved = scratch_save(w);
    surface s;
    TRY(surface_fill(wd, w, rect_between(0, west, north, east + 1, south + 1), SURFACE_WEIGHTS,
                     &s));

    double per_m = 1 / wd->recipe->spacing;
    for (const located_place *l = first; l < end; l++)
        out[l->number] = point_at(&s, from_first_sample(places[l->number].x, per_m, west),
                                  from_first_sample(places[l->number].z, per_m, north));
    scratch_restore(w, saved);
    return STATUS_OK;
}

void points_begin(point_batch *batch, const world *wd)
{
    double per_m = 1 / wd->recipe->spacing;
    for (size_t k = 0; k < batch->count; k++)
        batch->sorted[k] = (located_place){floor_int(batch->places[k].x * per_m),
                                           floor_int(batch->places[k].z * per_m), k};
    qsort(batch->sorted, batch->count, sizeof *batch->sorted, compare_groups);
}

status points_answer_some(point_batch *batch, const world *wd, work *w)
{
    const located_place *first = batch->sorted + batch->done, *end = first;
    while (end < batch->sorted + batch->count && compare_groups(first, end) == 0)
        end++;
    batch->done += (size_t)(end - first);
    return answer_group(wd, w, batch->places, first, end, batch->answers);
}

status points_query(const world *wd, work *w, const point2 *places, size_t count, ground_point *out)
{
    point_batch batch = {places, count, out};
    SCRATCH(w, batch.sorted, count);
    points_begin(&batch, wd);
    while (batch.done < count)
        TRY(points_answer_some(&batch, wd, w));
    return STATUS_OK;
}
