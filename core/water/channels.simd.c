#include "core/water/channels.h"
#include "core/vector/vector.h"

#define RIM_HEIGHT_M 0.25f
#define RIM_SLOPE 0.12f
#define BED_SLOPE 0.6f
#define BED_DEPTH_M 3.0f
#define BANK_HEIGHT_M 1.0f
#define STEEPEST_BANK 0.5f /* Higher ground keeps this much more slope. */

/* A river that is no higher than this above still water has reached it. */
#define MOUTH_HEIGHT_M 0.05f

/* Of contained water. */
#define MOST_OVERHANG_M 0.25f /* Over dry ground beside it. The rest of 0.3 m is for rounding. */
#define RIM_CURVATURE 0.02f   /* Under water, a rim falls ever faster, and leaves the bed alone. */
#define OUTLET_SLOPE 1.0f     /* Of the sides of the gap that a river leaves in a rim. */
#define FULL_RADIUS_M 1.2f    /* A thinner stream is shallower, and has lower banks. */
#define LEAST_SIZE 0.4f /* Of its bed and banks. With less, it would be dry between samples. */

/* Lifts ground that is below the rim: all the way where `nearness` is 1. */
INLINE vfloat raised_to_rim(vfloat height, vfloat rim, vfloat nearness)
{
    return vselect((nearness > 0) & (height < rim),
                   rim + (height - rim) * (1.0f - vsmoothstep(nearness)), height);
}

/* One slope runs through the waterline, and levels off as bed below and as bank above. `size`
 * scales both. */
INLINE vfloat bed_and_banks(vfloat before, vfloat level, vfloat edge, vfloat nearness, vfloat size)
{
    vfloat slope = edge * BED_SLOPE,
           limit = vselect(edge < 0, vall(BED_DEPTH_M), vall(BANK_HEIGHT_M));
    vfloat profile = level + size * slope / (1.0f + vabs(slope) / limit);
    profile = vmax(profile, vmin(before, profile + vmax(edge, vall(0)) * STEEPEST_BANK));
    return profile + (before - profile) * (1.0f - vsmoothstep(nearness));
}

INLINE void draw_table_towards(const channel_ground *ground, size_t at, vint near, vfloat level,
                               vfloat nearness)
{
    if (!ground->water_table)
        return;
    vfloat table = vload(ground->water_table + at);
    vstore(ground->water_table + at, vselect(near, vlerp(table, level, nearness), table));
}

void KERNEL(channels_flood)(const channel_ground *ground, float sea_level, float *water)
{
    const float *height = ground->height;
    FOR_EACH_VECTOR (at, ground->area)
        vstore(water + at, vselect(vload(height + at) < sea_level, vall(sea_level), vall(NAN)));
}

/* A lake's shore is wherever the ground climbs out of it. If the ground has not by the lake's edge,
 * a low rim is raised there. */
void KERNEL(channels_hold_lakes)(const channel_ground *ground, const shores *lakes, float *water)
{
    FOR_EACH_VECTOR (at, ground->area) {
        vfloat height = vload(ground->height + at), level = vload(lakes->level + at);
        vfloat edge = vload(lakes->edge + at), nearness = vload(lakes->nearness + at);

        vfloat rim = level + RIM_HEIGHT_M + vmin(edge, vall(0)) * RIM_SLOPE;
        height = raised_to_rim(height, rim, nearness);

        vfloat sea = vload(water + at);
        vstore(ground->height + at, height);
        vstore(water + at, vselect((edge < 0) & (height < level), level,
                                   vselect(height < sea, sea, vall(NAN))));
        draw_table_towards(ground, at, nearness > 0, level, nearness);
    }
}

void KERNEL(channels_cut_rivers)(const channel_ground *ground, const shores *rivers,
                                 float sea_level, float *water)
{
    FOR_EACH_VECTOR (at, ground->area) {
        vfloat nearness = vload(rivers->nearness + at), weights = vload(rivers->weights + at);
        vint near = weights > 0;
        if (!vany(near))
            continue;
        vfloat level = vmax(vload(rivers->level + at) / weights, vall(sea_level)),
               edge = vload(rivers->edge + at);
        vfloat before = vload(ground->height + at), still = vload(water + at);
        vfloat height = bed_and_banks(before, level, edge, nearness, vall(1));

        vint at_mouth = level <= still + MOUTH_HEIGHT_M; /* No banks are built in still water. */
        height = vselect(near, vselect(at_mouth, vmin(height, before), height), before);
        vfloat flowing =
            vselect(near & (edge < 0) & ~at_mouth, level, vmax(still, vall(sea_level)));

        vstore(ground->height + at, height);
        vstore(water + at, vselect(height < flowing, flowing, vall(NAN)));
        draw_table_towards(ground, at, near, level, nearness);
    }
}

/* The level of the lake, or else of the sea. */
INLINE vfloat still_level(const containment *c, size_t at)
{
    vfloat sea = vall(c->sea_level);
    if (!c->lakes.edge)
        return sea;
    return vselect(vload(c->lakes.edge + at) < 0, vmax(vload(c->lakes.level + at), sea), sea);
}

/* The sea's, where no river is near. */
INLINE vfloat river_level(const containment *c, size_t at)
{
    return vmax(vload(c->rivers.level + at) / vload(c->rivers.weights + at), vall(c->sea_level));
}

void KERNEL(channels_find_brim)(const containment *source)
{
    const containment c = *source;
    FOR_EACH_VECTOR (at, c.rivers.area) {
        vfloat brim = still_level(&c, at);
        vint in_bed = c.rivers.edge ? vload(c.rivers.edge + at) < 0 : (vint){0};
        if (vany(in_bed)) {
            vfloat level = river_level(&c, at);
            brim = vselect(in_bed & (level > brim + MOUTH_HEIGHT_M), level, brim);
        }
        vstore(c.brim + at, brim);
    }
}

/* Returns the ground with the rivers' beds and banks. `gap` gets the most that a rim may raise it
 * to. `at` counts in the ground's planes, and `framed` in the shores'. */
INLINE vfloat with_rivers(const channel_ground *ground, const containment *c, size_t at,
                          size_t framed, vfloat *gap)
{
    vfloat before = vload(ground->height + at);
    vfloat weights = c->rivers.edge ? vload(c->rivers.weights + framed) : vall(0);
    vint near = weights > 0;
    *gap = vall(INFINITY);
    if (!c->rivers.edge || !vany(near))
        return before;

    vfloat level = river_level(c, framed), edge = vload(c->rivers.edge + framed),
           nearness = vload(c->rivers.nearness + framed);
    vfloat size = vclamp(vload(c->rivers.radius + framed) / weights / FULL_RADIUS_M, LEAST_SIZE, 1);
    vfloat height = bed_and_banks(before, level, edge, nearness, size);

    /* Banks that are built up sink away as the river nears still water. */
    vfloat built = vsmoothstep((level - still_level(c, framed) - MOUTH_HEIGHT_M) / MOST_OVERHANG_M);
    height = vmin(height, vlerp(before, height, built));

    draw_table_towards(ground, at, near, level, nearness);
    *gap = vselect(near, level + edge * OUTLET_SLOPE / vmax(nearness, vall(1e-3f)), *gap);
    return vselect(near, height, before);
}

INLINE vfloat with_rims(const channel_ground *ground, const containment *c, size_t at,
                        size_t framed, vfloat height, vfloat gap)
{
    vfloat nearness = c->lakes.edge ? vload(c->lakes.nearness + framed) : vall(0);
    if (!c->lakes.edge || !vany(nearness > 0))
        return height;

    vfloat level = vload(c->lakes.level + framed),
           inside = vmax(-vload(c->lakes.edge + framed), vall(0));
    vfloat rim = level + RIM_HEIGHT_M - inside * (RIM_SLOPE + inside * RIM_CURVATURE);
    draw_table_towards(ground, at, nearness > 0, level, nearness);
    return raised_to_rim(height, vmin(rim, gap), nearness);
}

/* Banks and rims hold nearly all of the water. Where they do not, as beside a cascade, a dry sample
 * is raised towards its neighbours' brim. That wets and dries nothing, so one pass is enough. */
void KERNEL(channels_contain)(const channel_ground *planes, const containment *source, float *water)
{
    const channel_ground ground = *planes;
    const containment c = *source;
    size_t stride = rect_stride(ground.area), frame_stride = rect_stride(c.rivers.area);

    for (size_t j = 0; j < (size_t)ground.area.height; j++)
        for (size_t i = 0; i < (size_t)ground.area.width; i += LANES) {
            size_t at = j * stride + i, framed = (j + 1) * frame_stride + i + 1;
            vfloat gap, height = with_rivers(&ground, &c, at, framed, &gap);
            height = with_rims(&ground, &c, at, framed, height, gap);

            const float *brim = c.brim + framed;
            vfloat beside = vmax(vmax(vload(brim - 1), vload(brim + 1)),
                                 vmax(vload(brim - frame_stride), vload(brim + frame_stride)));
            vint wet = height < vload(brim);
            vstore(ground.height + at,
                   vselect(wet, height, vmax(beside - MOST_OVERHANG_M, height)));
            vstore(water + at, vselect(wet, vload(brim), vall(NAN)));
        }
}
