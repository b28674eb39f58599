/* The coarse lods draw the valleys, but cannot follow every bend of their streams. Each finer lod
 * interpolates the one before, measures how far the ground then lies above or below each stream's
 * bank, and corrects that over a few samples. That correction is called a lift. A stream thereby
 * sinks into the floor that it was drawn with, and leaves a terrace. The finest lods are only
 * interpolated. */
#include "core/layers/landscape/strata.h"

#include "core/base/blocks.h"
#include "core/layers/drainage/courses.h"
#include "core/noise/noise.h"
#include "core/vector/planes.h"
#include "core/vector/upsample.h"

#define BLOCK_SIDE 16

/* In lods below the trunks'. */
#define VALLEY_LODS 5 /* One more where they wind. */
#define STREAM_LODS 8 /* Finer ones are only interpolated. */

#define FRAY_WAVELENGTH 6      /* In samples. */
#define FRAY_WIDTH (1.0f / 28) /* In the trunks' cells. */

#define MARGIN 12 /* Samples that hold the ends of all segments that are within reach. */

/* The height of a bank that is left to finer lods, in spacings. */
#define BANK_HEIGHT 0.14f

static status strata_create(work *w, rect area, strata *out)
{
    *out = (strata){area};
    SCRATCH(w, out->bedrock, rect_size(area));
    SCRATCH(w, out->sediment, rect_size(area));
    SCRATCH(w, out->water_table, rect_size(area));
    return STATUS_OK;
}

static status interpolate(const drainage *d, work *w, const strata *out)
{
    strata coarse;
    TRY(strata_find(d, w, upsample_source(out->area), &coarse));
    TRY(plane_upsample(w, UPSAMPLE_SMOOTH, coarse.bedrock, out->area, out->bedrock));
    TRY(plane_upsample(w, UPSAMPLE_CUBIC, coarse.sediment, out->area, out->sediment));
    return plane_upsample(w, UPSAMPLE_LINEAR, coarse.water_table, out->area, out->water_table);
}

/* NaN beyond the planes. */
static float ground_under(const strata *s, double spacing_m, const water_point *p)
{
    rect area = s->area;
    double x = p->x / spacing_m, z = p->z / spacing_m;
    int64_t i = floor_int(x), j = floor_int(z);
    if (i < area.x || j < area.z || i + 1 >= area.x + area.width || j + 1 >= area.z + area.height)
        return NAN;
    size_t at = rect_index(area, i, j);
    float bedrock = plane_bilinear(area, s->bedrock + at, x - (double)i, z - (double)j);
    float sediment = plane_bilinear(area, s->sediment + at, x - (double)i, z - (double)j);
    return MAX(bedrock, sediment);
}

/* How far the ground at point k must rise to be its bank. `grown` is 0 at a spring, and then 1. */
static float lift_at(const water_list *rivers, size_t k, float grown, const strata *s,
                     double spacing_m)
{
    float level = rivers->levels[k], spacing = (float)spacing_m;
    float least = level + FREEBOARD_M - ground_under(s, spacing_m, &rivers->points[k]);
    if (isnan(least) || rivers->points[k].role == WATER_LAKE)
        return 0;
    bool is_still = level == rivers->levels[rivers->points[k].role == WATER_FLOWS ? k + 1 : k - 1];
    float lift = clamp(0, is_still ? -INFINITY : least, least + BANK_HEIGHT * spacing * grown);
    return clamp(lift, -spacing, spacing);
}

/* A stream has no banks at its spring, or it would begin in a trench. */
static void find_lifts(const water_list *rivers, const strata *s, double spacing_m, float *lifts)
{
    const water_point *points = rivers->points;
    for (size_t first = 0, last = 0; first < rivers->count; first = ++last) {
        while (points[last].role == WATER_FLOWS)
            last++;
        for (size_t k = first; k <= last; k++) {
            float grown = points[first].is_spring ? (float)(k - first) / (float)(last - first) : 1;
            lifts[k] = lift_at(rivers, k, grown, s, spacing_m);
        }
    }
}

/* Copies the bedrock, with a ragged foot. */
static status fray(const drainage *d, work *w, const strata *framed, const strata *out)
{
    float spacing_m = (float)world_spacing(d->world, out->area.lod), *chance;
    noise pattern = noise_pattern(FRAY_WAVELENGTH * spacing_m, 1, 0);
    noise_domain domain = {d->seed, d->world->recipe->spacing, .area = out->area};
    TRY(noise_plane(&pattern, domain, SEED_FRAY + out->area.lod, w, &chance));
    DISPATCH(w->isa, strata_fray)(framed, chance, FRAY_WIDTH * d->trunk_m / spacing_m, out);
    return STATUS_OK;
}

static status follow_streams(const drainage *d, work *w, const strata *out)
{
    rect area = out->area, frame = rect_grown(area, MARGIN);
    double spacing_m = world_spacing(d->world, area.lod);
    strata framed;
    TRY(strata_create(w, frame, &framed));
    TRY(interpolate(d, w, &framed));
    TRY(fray(d, w, &framed, out));
    plane_copy(area, out->sediment, frame, framed.sediment);
    plane_copy(area, out->water_table, frame, framed.water_table);

    water_list rivers, lifts;
    TRY(courses_find(d, w, area, 0, &rivers));
    lifts = rivers;
    SCRATCH(w, lifts.levels, rivers.count);
    find_lifts(&rivers, &framed, spacing_m, lifts.levels);

    /* The lifts are spread over the banks as the rivers' levels are. */
    water_reach reach = {0, 1.5f, 1, .largest_radius = (float)spacing_m};
    shores near, lifted;
    TRY(shores_find(&near, w, area, spacing_m, &rivers, WATER_FLOWS, reach));
    TRY(shores_find(&lifted, w, area, spacing_m, &lifts, WATER_FLOWS, reach));
    if (near.edge)
        DISPATCH(w->isa, strata_lift)(&near, lifted.level, out);
    return STATUS_OK;
}

static status draw(const void *context, work *w, const grid *planes)
{
    const drainage *d = context;
    strata out = {planes->area, planes->planes[0], planes->planes[1], planes->planes[2]};
    TRY(work_spend(w, 60000 + 20 * rect_size(out.area)));
    return out.area.lod >= d->trunk_lod - VALLEY_LODS - (d->winding > 0)
               ? valleys_draw(d, w, &out)
               : follow_streams(d, w, &out);
}

status strata_find(const drainage *d, work *w, rect area, strata *out)
{
    TRY(strata_create(w, area, out));
    size_t saved = scratch_save(w);
    grid planes = {area, sizeof(float), 3, {out->bedrock, out->sediment, out->water_table}};
    TRY(area.lod < d->trunk_lod - STREAM_LODS
            ? interpolate(d, w, out)
            : blocks_fill(w, drainage_key(d, MEMO_RELIEF, area.lod), BLOCK_SIDE, draw, d, &planes));
    scratch_restore(w, saved);
    return STATUS_OK;
}
