#include "core/layers/landscape/valleys.h"
#include "core/water/segment_distance.h"

#define FAR_M 1e6f

void KERNEL(valleys_begin)(const drainage *d, const valley_planes *p)
{
    FOR_EACH_VECTOR (at, p->area) {
        vfloat steepness = vload(p->steepness + at);
        vfloat mountainous = vmin(steepness / d->mountain_slope, vall(1));
        vfloat stretch = 1.0f + T(stretch, 0.14f) * vclamp(vload(p->stretch + at), -2.2f, 2.2f);
        vstore(p->stretch + at, stretch);
        vstore(p->height + at, vload(p->height + at) + steepness * stretch * (T(backstop, 0.42f) * d->trunk_m));
        vstore(p->steepness + at, T(wall, 0.68f) * steepness * (1.0f + T(ice_st, 0.7f) * vload(p->ice + at)) * (T(pl_k, 0.7f) + (1 - T(pl_k, 0.7f)) * mountainous));
        vstore(p->bluff + at, steepness * (1.0f - mountainous) * (T(bluff, 0.09f) * d->trunk_m));
        vstore(p->fans + at, vall(-FAR_M));
        vstore(p->gorges + at, vall(FAR_M));
    }
}

INLINE vfloat between(const float ends[2], vfloat t)
{
    return ends[0] + (ends[1] - ends[0]) * t;
}

void KERNEL(valley_cut)(const valley_planes *planes, const valley *source)
{
    valley_planes p = *planes;
    valley v = *source;
    size_t stride = rect_stride(p.area);
    float kink = T(kink, 0.12f), per_reach = 1 / v.reach_m, tilt = T(tilt, 0.012f), bluff_w = T(bluff_w, 0.1f) * 4096, far = T(far, 1.5f) * v.reach_m;

    for (int i = segment_first_column(&v.segment); i < v.segment.east; i += LANES) {
        vint inside = segment_holds(&v.segment, i);
        for (int j = v.segment.north; j < v.segment.south; j++) {
            size_t at = (size_t)j * stride + (size_t)i;
            vfloat along, way = vsqrt(segment_distance2(&v.segment, p.spacing_m, i, j, &along));
            vfloat t = vclamp(along, 0, 1), floor = between(v.floor, t), trough = between(v.trough, t);
            vfloat distance = way * vload(p.stretch + at), beyond = vmax(distance - floor, vall(0));
            vfloat wall = vlerp(vsqrt(beyond * beyond + trough * trough) - trough, beyond, vall(kink));
            vfloat fading = vmax(way * per_reach - 0.75f, vall(0));
            vfloat across = vmin(distance / floor, vall(1));
            vfloat bed = between(v.depth, t) * (1.0f - across * across);
            vfloat h = between(v.level, vclamp(along, v.least_along, 1)) - bed +
                       vload(p.steepness + at) * (wall + tilt * vselect(bed > 0, vall(0), beyond + (distance - beyond) * (v.depth[0] > 0 ? 0.0f : 1.0f)) + fading * fading * far * 4.0f) +
                       vload(p.bluff + at) * wall / (wall + bluff_w);
            vfloat before = vload(p.height + at);
            vstore(p.height + at, vselect(inside & (way < v.reach_m), vmin(before, h), before));
        }
    }
}

void KERNEL(valley_bear)(const valley_planes *planes, const valley *source)
{
    valley_planes p = *planes;
    valley v = *source;
    size_t stride = rect_stride(p.area);
    float per_reach = 1 / v.reach_m, per_skirt = 1 / (v.reach_m - v.shelf_m), drop = T(fan_d, 0.3f) / per_skirt, side = T(gorge, 0.7f);

    for (int i = segment_first_column(&v.segment); i < v.segment.east; i += LANES) {
        vint inside = segment_holds(&v.segment, i);
        for (int j = v.segment.north; j < v.segment.south; j++) {
            size_t at = (size_t)j * stride + (size_t)i;
            vfloat along, way = vsqrt(segment_distance2(&v.segment, p.spacing_m, i, j, &along));
            vfloat t = vclamp(along, 0, 1), level = between(v.level, t), far = way * per_reach;
            vfloat off = vmax(way - v.shelf_m, vall(0)), skirt = off * off * (per_skirt * per_skirt);
            vint near = inside & (far < 1);
            far *= far;
            vfloat fan = level + v.rim_m - off * v.fan_slope - skirt * skirt * drop;
            vfloat gorge = level + way * side * vmin(far * 4.0f + 0.5f, vall(1)) + far * far * far * 3.0f * v.reach_m;
            if (v.rim_m > 0) {
                vfloat across = way * vload(p.stretch + at) / between(v.floor, t);
                gorge = level + between(v.depth, t) * (across * across - 1.0f);
            }
            vstore(p.fans + at, vmax(vload(p.fans + at), vselect(near, fan, vall(-FAR_M))));
            vstore(p.gorges + at, vmin(vload(p.gorges + at), vselect(near, gorge, vall(FAR_M))));
        }
    }
}

void KERNEL(valleys_end)(const drainage *d, const valley_planes *p)
{
    float sea_level = d->world->recipe->sea_level, room = 0.25f * d->params->height;
    FOR_EACH_VECTOR (at, p->area) {
        vfloat inland = vload(p->inland + at) + vload(p->shore + at) * (T(shore, 0.02f) * d->trunk_m);
        vfloat ashore = vmax(inland, vall(0)), offshore = ashore - inland;
        vfloat coast = sea_level + ashore * (vload(p->steepness + at) + T(co_s, 0.02f) + ashore * (0.15f / d->trunk_m)) * vload(p->stretch + at) + SEA_BED(d, offshore);
        vfloat h = vmin(vload(p->height + at), coast);
        h = vmax(h, vmin(vload(p->fans + at), vload(p->gorges + at)));
        vfloat excess = vmax(h - (sea_level + d->params->height - room), vall(0));
        vstore(p->height + at, h - excess * excess / (excess + room));
    }
}

/* Crests are sharper than the samples can hold, and would show as beads. */
void KERNEL(valleys_soften)(const valley_planes *p, const land *out)
{
    size_t stride = rect_stride(p->area);
    for (int j = 0; j < out->area.height; j++)
        for (int i = 0; i < out->area.width; i += LANES) {
            const float *h = p->height + (size_t)(j + 1) * stride + i + 1;
            vfloat sides = (vload(h - 1) + vload(h + 1)) + (vload(h - stride) + vload(h + stride));
            vfloat corners = (vload(h - stride - 1) + vload(h - stride + 1)) + (vload(h + stride - 1) + vload(h + stride + 1));
            vstore(out->height + (size_t)j * rect_stride(out->area) + i, vlerp(vload(h), vload(h) * 0.25f + sides * 0.125f + corners * 0.0625f, vall(T(soften, 0.532f))));
        }
}
