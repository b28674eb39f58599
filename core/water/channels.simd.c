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
        vfloat hold = vsmoothstep(nearness);
        height =
            vselect((nearness > 0) & (height < rim), rim + (height - rim) * (1.0f - hold), height);

        vfloat sea = vload(water + at);
        vstore(ground->height + at, height);
        vstore(water + at, vselect((edge < 0) & (height < level), level,
                                   vselect(height < sea, sea, vall(NAN))));
        if (ground->water_table)
            vstore(ground->water_table + at,
                   vselect(nearness > 0, vlerp(vload(ground->water_table + at), level, nearness),
                           vload(ground->water_table + at)));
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

        /* One slope runs through the waterline, and levels off as bed below and as bank above. */
        vfloat slope = edge * BED_SLOPE,
               limit = vselect(edge < 0, vall(BED_DEPTH_M), vall(BANK_HEIGHT_M));
        vfloat profile = level + slope / (1.0f + vabs(slope) / limit);
        profile = vmax(profile, vmin(before, profile + vmax(edge, vall(0)) * STEEPEST_BANK));
        vfloat height = profile + (before - profile) * (1.0f - vsmoothstep(nearness));

        vint at_mouth = level <= still + MOUTH_HEIGHT_M; /* No banks are built in still water. */
        height = vselect(near, vselect(at_mouth, vmin(height, before), height), before);
        vfloat flowing =
            vselect(near & (edge < 0) & ~at_mouth, level, vmax(still, vall(sea_level)));

        vstore(ground->height + at, height);
        vstore(water + at, vselect(height < flowing, flowing, vall(NAN)));
        if (ground->water_table) {
            vfloat table = vload(ground->water_table + at);
            vstore(ground->water_table + at, vselect(near, vlerp(table, level, nearness), table));
        }
    }
}
