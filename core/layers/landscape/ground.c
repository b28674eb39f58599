#include "core/layers/landscape/ground.h"

#include "core/layers/drainage/relief.h"
#include "core/layers/landscape/regions.h"
#include "core/layers/landscape/valleys.h"
#include "core/vector/planes.h"

#define RIVER_REACH ((water_reach){0, T(cf_r, 1.5f), T(cf_s, 1.2f)})
#define MARGIN 12

/* NaN beyond the plane. */
static float ground_under(const land *ground, double spacing_m, const water_point *p)
{
    rect area = ground->area;
    double x = p->x / spacing_m, z = p->z / spacing_m;
    int64_t i = floor_int(x), j = floor_int(z);
    if (i < area.x || j < area.z || i + 1 >= area.x + area.width || j + 1 >= area.z + area.height)
        return NAN;
    return plane_bilinear(area, ground->height + rect_index(area, i, j), x - (double)i, z - (double)j);
}

static status follow_rivers(const drainage *d, work *w, const land *framed, const land *out)
{
    double spacing_m = world_spacing(d->world, out->area.lod);
    water_list rivers, lifts;
    TRY(courses_find(d, w, out->area, 0, &rivers));
    lifts = rivers;
    SCRATCH(w, lifts.levels, rivers.count);
    for (size_t k = 0; k < rivers.count; k++) {
        float gap = rivers.levels[k] - ground_under(framed, spacing_m, &rivers.points[k]);
        size_t other = rivers.points[k].role == WATER_FLOWS ? k + 1 : k - (k > 0);
        float lowest = rivers.levels[k] == rivers.levels[other] ? -INFINITY : gap + FREEBOARD_M;
        lifts.levels[k] = isnan(gap) ? 0 : clamp(0, lowest, gap + FREEBOARD_M + T(deadband, 0.15f) * (float)spacing_m);
        lifts.levels[k] = clamp(lifts.levels[k], -(float)spacing_m, (float)spacing_m);
    }
    shores near, lifted;
    TRY(shores_find(&near, w, out->area, spacing_m, &rivers, WATER_FLOWS, RIVER_REACH));
    TRY(shores_find(&lifted, w, out->area, spacing_m, &lifts, WATER_FLOWS, RIVER_REACH));
    if (near.edge)
        DISPATCH(w->isa, ground_follow)(&near, lifted.level, out);
    return STATUS_OK;
}

status landscape_draw_ground(const drainage *d, work *w, const land *out)
{
    if (level_for_lod(d, out->area.lod) < 0) {
        regions r;
        TRY(regions_fill(d, w, out->area, &r));
        DISPATCH(w->isa, relief_stand_in)(d, r.inland, r.steepness, out);
        return STATUS_OK;
    }
    if (out->area.lod >= d->trunk_lod - (int)T(face_lods, 5.0f) - (d->winding > 0))
        return valleys_draw(d, w, out);

    land framed;
    TRY(relief_create(&framed, w, rect_grown(out->area, MARGIN)));
    TRY(relief_interpolate(d, w, relief_fill, &framed));
    plane_copy(out->area, out->height, framed.area, framed.height);
    plane_copy(out->area, out->water_table, framed.area, framed.water_table);
    plane_set(out->area, out->channel, 0);
    return follow_rivers(d, w, &framed, out);
}
