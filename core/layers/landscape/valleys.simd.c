#include "core/layers/landscape/valleys.h"
#include "core/water/segment_distance.h"

#define FAR_M 1e6f
#define BAND_ROWS 4
#define HALF_BAND 2
#define GORGE_SLOPE 0.7f
#define RIM_SLOPE 0.8f    /* Of the water table, away from a lake. */
#define LAKE_DEPTH 0.45f  /* As a share of what the sides would give. */
#define FLOOR_TILT 0.012f /* Towards the river. */
#define FADE_FROM 0.56f   /* A valley's side bends up from this share of its reach, squared. */
#define SOFTENING 0.3f

/* In the trunks' cells. */
#define BLUFF_HEIGHT 0.13f /* Times the steepness. */
#define BLUFF_WIDTH 0.05f
#define CLIMB_WIDTH 0.35f /* Within which a side climbs to a higher basin. */
#define RIM_HEIGHT 0.002f
#define UPLAND_HEIGHT 1.5f  /* Times the steepness. */
#define TALLEST_RIDGE 0.9f  /* Times the slope of the walls. */
#define KNOLL_HEIGHT 0.008f /* So is this. */
#define SHORE_JITTER 0.02f

void KERNEL(valleys_begin)(const drainage *d, const regions *r, const valley_planes *p)
{
    FOR_EACH_VECTOR (at, r->area) {
        vfloat steepness = vload(r->steepness + at);
        vfloat plain = vmax(1.0f - steepness / d->mountain_slope, vall(0));
        vfloat stretch = 1.0f + MOST_STRETCH * vclamp(0.45f * vload(p->stretch + at), -1, 1);

        /* Where no valley reaches, the ground stands well above the streams around it. */
        vfloat upland = vload(p->streams + at) + steepness * stretch * (UPLAND_HEIGHT * d->trunk_m);
        vstore(p->strata.bedrock + at, upland);
        vstore(p->strata.sediment + at, vall(-FAR_M));
        vstore(p->stretch + at, stretch * stretch);
        vstore(p->wall_slope + at,
               WALL_SLOPE(steepness, vload(r->ice + at)) * (1.0f - 0.3f * plain));
        vstore(p->bluff_m + at, steepness * plain * (BLUFF_HEIGHT * d->trunk_m));
        vstore(p->fans + at, vall(-FAR_M));
        vstore(p->gorges + at, vall(FAR_M));
    }
}

INLINE vfloat between(const float ends[2], vfloat t)
{
    return ends[0] + (ends[1] - ends[0]) * t;
}

void KERNEL(valleys_find_ceilings)(const valley_planes *p)
{
    rect area = p->strata.area;
    size_t stride = rect_stride(area);
    for (int top = 0; top < area.height; top += BAND_ROWS)
        for (size_t i = 0; i < stride; i += LANES) {
            vfloat ceiling = vall(-FAR_M), slope = vall(FAR_M), stretch = vall(FAR_M);
            for (int j = top; j < MIN(top + BAND_ROWS, area.height); j++) {
                size_t at = (size_t)j * stride + i;
                ceiling = vmax(ceiling, vload(p->strata.bedrock + at));
                slope = vmin(slope, vload(p->wall_slope + at));
                stretch = vmin(stretch, vload(p->stretch + at));
            }
            size_t band = (size_t)top * stride + i;
            vstore(p->ceilings + band, ceiling);
            vstore(p->per_slope + band, 1.01f / slope);
            vstore(p->per_stretch + band, 1.01f / stretch);
        }
}

INLINE vfloat level_along(const valley *v, const float levels[2], vfloat along)
{
    /* The slope carries on beyond the upper end, or a steep valley would fall in steps. */
    return between(levels, vclamp(along, v->is_head ? 0 : -1, 1));
}

/* False only if the valley is above the bedrock all over the band of rows that starts at `top`. It
 * solves the plain hyperbola of cut_at for the distance at which that passes the ceiling. */
INLINE bool may_cut(const valley_planes *p, const valley *v, const float levels[2], float slack_m,
                    int i, int top)
{
    size_t at = (size_t)top * rect_stride(p->strata.area) + (size_t)i;
    vfloat along,
        distance2 = segment_distance2(&v->segment, p->spacing_m, i, top + HALF_BAND, &along);
    vfloat depth = vload(p->ceilings + at) - level_along(v, levels, along) + slack_m;
    vfloat per_slope = vload(p->per_slope + at) * (1 / MIN(v->steepening[0], v->steepening[1]));
    vfloat bowl = vmax(depth, vall(0)) * per_slope + MAX(v->brink[0], v->brink[1]);
    float trough = MIN(v->trough[0], v->trough[1]);
    vfloat reach = vsqrt(vmax(bowl * bowl - trough * trough, vall(0)) * vload(p->per_stretch + at));
    reach = vmin(reach, vall(v->reach_m)) + (HALF_BAND + 0.1f) * p->spacing_m;
    return vany(distance2 < reach * reach);
}

/* Lowers the bedrock to the valley's profile. That is a hyperbola, sqrt(distance^2 + trough^2),
 * which passes through the valley's level at the edge of its floor. On a plain it starts with a
 * bluff. Further out it climbs to any higher basin, and near the end of its reach it bends up out
 * of the ground, so that it leaves no step. */
INLINE void cut_at(const valley_planes *p, const valley *v, const float levels[2], float trunk_m,
                   int i, int j)
{
    float bluff_width_m = BLUFF_WIDTH * trunk_m, per_climb = 1 / (CLIMB_WIDTH * trunk_m);
    size_t at = (size_t)j * rect_stride(p->strata.area) + (size_t)i;
    vfloat along, distance2 = segment_distance2(&v->segment, p->spacing_m, i, j, &along);
    vfloat t = vclamp(along, 0, 1), trough = between(v->trough, t),
           stretch = vload(p->stretch + at);
    vfloat bowl = vsqrt(distance2 * stretch + trough * trough);
    vfloat side = bowl - between(v->brink, t), above = vmax(side, vall(0));
    vfloat far = distance2 * (1 / (v->reach_m * v->reach_m));
    vfloat fading = vmax(far - FADE_FROM, vall(0));
    side = vmax(side, side * (v->is_lake ? LAKE_DEPTH : 1)) + fading * fading * (2 * v->reach_m);

    vfloat level = level_along(v, levels, along);
    vfloat rock = level + vload(p->wall_slope + at) * between(v->steepening, t) * side +
                  vload(p->bluff_m + at) * above / (above + bluff_width_m);
    vfloat remote = vmin(above * per_climb, vall(1));
    rock += vmax(vload(p->streams + at) - rock, vall(0)) * remote * remote * (3.0f - 2.0f * remote);

    vfloat floor = v->is_lake ? vmin(rock, level) : level + FLOOR_TILT * (bowl - trough);
    vfloat before = vload(p->strata.bedrock + at), sediment = vload(p->strata.sediment + at);

    /* Even a tie does not depend on the order of the valleys, which the rectangle can change. */
    vint lowest = (far < 1) & ((rock < before) | ((rock == before) & (floor < sediment)));
    vstore(p->strata.bedrock + at, vselect(lowest, rock, before));
    vstore(p->strata.sediment + at, vselect(lowest, floor, sediment));
}

void KERNEL(valley_cut)(const drainage *d, const valley_planes *planes, const valley *source)
{
    const valley_planes p = *planes;
    const valley v = *source;
    const segment *s = &v.segment;
    float levels[2] = {v.level[0] + v.uncut[0], v.level[1] + v.uncut[1]};

    /* How far the level can be from that of a band's middle row, and a metre for rounding. */
    float slack_m =
        1 + fabsf((levels[0] - levels[1]) * s->run_z) * s->per_length2 * HALF_BAND * p.spacing_m;
    float trunk_m = d->trunk_m;

    for (int top = s->north - s->north % BAND_ROWS; top < s->south; top += BAND_ROWS)
        for (int i = segment_first_column(s); i < s->east; i += LANES)
            if (may_cut(&p, &v, levels, slack_m, i, top))
                for (int j = MAX(top, s->north); j < MIN(top + BAND_ROWS, s->south); j++)
                    cut_at(&p, &v, levels, trunk_m, i, j);
}

/* Draws a stream's sediment into `fans`: a fan where it leaves a hillside, and a rim around a lake.
 * It also draws its way into `gorges`, so that other streams' fans cannot bury it. */
void KERNEL(valley_fill)(const drainage *d, const valley_planes *planes, const valley *source)
{
    const valley_planes p = *planes;
    const valley v = *source;
    size_t stride = rect_stride(p.strata.area);
    float per_reach = 1 / v.reach_m, skirt_m = v.reach_m - v.shelf_m, per_skirt = 1 / skirt_m;
    float rim_m = v.is_lake ? RIM_HEIGHT * d->trunk_m : 0;

    for (int i = segment_first_column(&v.segment); i < v.segment.east; i += LANES)
        for (int j = v.segment.north; j < v.segment.south; j++) {
            size_t at = (size_t)j * stride + (size_t)i;
            vfloat along, distance2 = segment_distance2(&v.segment, p.spacing_m, i, j, &along);
            vfloat t = vclamp(along, 0, 1), level = between(v.level, t),
                   distance = vsqrt(distance2);
            vfloat off = vmax(distance - v.shelf_m, vall(0)), edge = off * per_skirt,
                   far = distance * per_reach;
            vint near = segment_holds(&v.segment, i) & (far < 1);
            edge *= edge, far *= far;

            /* Both bend away near the end of their reach, so that it leaves no step. Above a
             * lower basin, a fan also follows the fall of the streams. */
            vfloat fan = level + rim_m - off * v.fan_slope - edge * edge * (0.3f * skirt_m);
            fan -= vmax(fan - vload(p.streams + at), vall(0)) * vsmoothstep(edge);
            vfloat gorge;
            if (v.is_lake) {
                vfloat trough = between(v.trough, t);
                vfloat side = vsqrt(distance2 * vload(p.stretch + at) + trough * trough) -
                              between(v.brink, t);
                gorge = level + vload(p.wall_slope + at) * vmax(side, side * LAKE_DEPTH);

                /* Later layers cut no lower than the table, so they leave the rim standing. */
                vfloat table = vselect(near, level - off * RIM_SLOPE, vall(-FAR_M));
                vstore(p.strata.water_table + at, vmax(vload(p.strata.water_table + at), table));
            } else {
                gorge = level + distance * GORGE_SLOPE * vmin(4.0f * far + 0.2f, vall(1)) +
                        far * far * far * (3 * v.reach_m);
            }
            vstore(p.fans + at, vmax(vload(p.fans + at), vselect(near, fan, vall(-FAR_M))));
            vstore(p.gorges + at, vmin(vload(p.gorges + at), vselect(near, gorge, vall(FAR_M))));
        }
}

/* Slopes the land down to the coast, and eases it under the greatest height. */
void KERNEL(valleys_end)(const drainage *d, const valley_planes *p)
{
    float sea_level = d->world->recipe->sea_level, headroom = d->params->height / 10;
    float deepest = sea_level - d->params->sea_depth,
          eased = sea_level + d->params->height - headroom;
    FOR_EACH_VECTOR (at, p->strata.area) {
        vfloat inland = vload(p->inland + at) + vload(p->shore + at) * (SHORE_JITTER * d->trunk_m);
        vfloat ashore = vmax(inland, vall(0)), offshore = ashore - inland;
        vfloat slope = vload(p->wall_slope + at) * vsqrt(vload(p->stretch + at));
        vfloat coast = sea_level + ashore * (slope + 0.02f + ashore * (0.15f / d->trunk_m)) +
                       SEA_BED(d, offshore);

        vfloat knolls = vclamp(vload(p->shore + at) - 0.5f, -2.5f, 1.5f) * slope *
                        (KNOLL_HEIGHT * d->trunk_m) * vmin(slope * 2.0f, vall(1));
        vfloat rock = vload(p->strata.bedrock + at) + knolls;

        /* A wide divide would tower over all the ridges around it. */
        vfloat relief = vmax(rock - vload(p->streams + at), vall(0));
        vfloat towering = relief / (vload(p->wall_slope + at) * (TALLEST_RIDGE * d->trunk_m) +
                                    vload(p->bluff_m + at));
        rock -= relief - relief / vsqrt(1.0f + towering * towering);
        rock = vmax(vmin(rock, coast), vall(deepest));
        vfloat excess = vmax(rock - eased, vall(0));
        rock -= excess * excess / (excess + headroom);

        /* Sediment that is far under the rock need only stay there when it is interpolated. */
        vfloat built = vmin(vload(p->fans + at), vload(p->gorges + at)) - 0.05f * offshore;
        vfloat sediment = vmax(vmin(vload(p->strata.sediment + at), coast), built);
        vstore(p->strata.bedrock + at, rock);
        vstore(p->strata.sediment + at, vmax(sediment, rock - slope * (1.2f * p->spacing_m)));
    }
}

/* Crests are sharper than the samples can hold, and would show as strings of beads. */
void KERNEL(valleys_soften)(rect area, const float *from, float *to)
{
    size_t stride = rect_stride(rect_grown(area, 1));
    for (size_t j = 0; j < (size_t)area.height; j++)
        for (size_t i = 0; i < (size_t)area.width; i += LANES) {
            const float *h = from + (j + 1) * stride + i + 1;
            vstore(to + j * rect_stride(area) + i,
                   vlerp(vload(h), vblur(h, 1, stride), vall(SOFTENING)));
        }
}
