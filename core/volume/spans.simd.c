/* core/volume/spans.simd.c: density_layer's formula solved for y, with its noise at either
 * limit. */
#include "core/volume/spans.h"
#include "core/vector/vector.h"

/* An interval for each lane. */
typedef struct {
    vfloat min, max;
} extent;

INLINE void extend(extent *e, vint where, vfloat low, vfloat high)
{
    e->min = vmin(e->min, vselect(where, low, e->min));
    e->max = vmax(e->max, vselect(where, high, e->max));
}

/* One copy is enough: it runs a few times a call. */
__attribute__((noinline)) static interval join_lanes(const extent *e, float below, float above)
{
    interval all = {INFINITY, -INFINITY};
    for (int k = 0; k < LANES; k++)
        all = (interval){MIN(all.min, e->min[k]), MAX(all.max, e->max[k])};
    return (interval){all.min - below, all.max + above};
}

/* The height of an arch over its floor, where its wall is moved out by `bump` radii. */
INLINE vfloat headroom(vfloat roof, vfloat across, float bump)
{
    return roof * vsqrt(vmax((1 + bump) * (1 + bump) - across * across, vall(0)));
}

void KERNEL(columns_find_spans)(const terrain_columns *c, rect part, column_spans *out)
{
    interval range = c->world->recipe->range;
    float spacing_m = (float)world_spacing(c->world, part.lod);
    float slack = spacing_m / 64 + MAX(range.max, -range.min) * 0x1p-19f; /* For rounding. */
    float reach = cave_reach(c), bump = c->cave_bumps / c->cave_radius + 0.01f;
    float floor_bump = FLOOR_BUMPS * c->cave_bumps + slack;

    extent extents[2 + 3 * MAX_CAVE_LEVELS], *ground = extents, *sure = extents + 1;
    extent(*caves)[3] = (extent(*)[3])(extents + 2); /* In the order of cave_spans. */
    for (int k = 0; k < 2 + 3 * c->cave_levels; k++)
        extents[k] = (extent){vall(INFINITY), vall(-INFINITY)};
    vint overhangs = {0};

    for (int i = 0; i < part.width; i += LANES) {
        vint inside = (vint)vlanes() < part.width - i;
        size_t at = rect_index(c->ground.area, part.x + i, part.z);
        for (int j = 0; j < part.height; j++, at += rect_stride(c->ground.area)) {
            vfloat height = vload(c->ground.height + at);
            vfloat shift = c->overhang ? vload(c->overhang + at) : vall(0), rock = height - shift;
            overhangs |= inside & (shift > 0);
            extend(ground, inside, rock, height + shift);

            for (int k = 0; k < c->cave_levels; k++) {
                vfloat across = vload(c->caves[k].across + at);
                vint felt = inside & (across < INFINITY);
                if (!vany(felt))
                    continue;
                vfloat floor = vload(c->caves[k].floor + at), roof = vload(c->caves[k].roof + at);
                vfloat most = headroom(roof, across, bump), least = headroom(roof, across, -bump);
                extend(&caves[k][0], felt, floor, floor + roof * reach);
                extend(&caves[k][1], felt & (most > 0), floor, floor + most);
                extend(&caves[k][2], felt & (least > floor_bump + spacing_m + 2 * slack), floor,
                       floor + least);
                rock = vselect(felt, vmin(rock, floor - floor_bump), rock);
            }
            extend(sure, inside, height + shift, rock);
        }
    }

    interval certain = join_lanes(sure, -slack, -slack);
    out->ground = join_lanes(ground, slack, slack);
    out->air_above = certain.min, out->rock_below = certain.max;
    out->has_overhangs = vany(overhangs);
    for (int k = 0; k < c->cave_levels; k++)
        out->caves[k] = (cave_spans){join_lanes(&caves[k][0], c->cave_skin + c->cave_bumps, 0),
                                     join_lanes(&caves[k][1], floor_bump, slack),
                                     join_lanes(&caves[k][2], -floor_bump, -slack)};
}
