#include "core/layers/rivers/carving.h"
#include "core/vector/vector.h"

#define FREEBOARD_M 0.6f  /* Ground that is no higher than this above a river stays. */
#define BREACH_SLOPE 0.6f /* Of the sides of a cut at its foot. They steepen further up. */
#define SHOULDER_M 6.0f   /* How much its top edge is rounded. */
#define BED_SLOPE 0.06f
#define SHALLOWEST_M 0.5f
#define BEACH_M 0.25f /* Ground within this of the surface slopes down to the bed. */

/* How one kind of water lies to a vector of samples. */
typedef struct {
    vfloat nearness, edge, level;
} water;

INLINE water river_at(const carving *c, size_t at)
{
    const shores *s = &c->rivers;
    if (!s->edge)
        return (water){0};
    vfloat weights = vload(s->weights + at);
    vint near = weights > 0;

    /* A thin stream is drawn wider than it is, but must not widen its valley. */
    vfloat widening = vmax(0.75f * c->spacing_m - vload(s->radius + at) / weights, vall(0));
    return (water){vwhere(near, vload(s->nearness + at)),
                   vwhere(near, vload(s->edge + at) + widening),
                   vwhere(near, vload(s->level + at) / weights)};
}

INLINE water lake_at(const carving *c, size_t at)
{
    const shores *s = &c->lakes;
    if (!s->edge)
        return (water){0};
    return (water){vload(s->nearness + at), vload(s->edge + at), vload(s->level + at)};
}

/* Where a river breaches a dam, this opens a valley for it. Other ground is too low to be cut. */
INLINE vfloat breached(vfloat ground, water river)
{
    vfloat slope = BREACH_SLOPE * (3.0f - 2.0f * river.nearness);
    vfloat side = river.level + FREEBOARD_M + vmax(river.edge, vall(0)) * slope;
    vfloat excess = vmax(ground - side, vall(0)),
           rounding = SHOULDER_M * (1.0f - river.nearness) + 0.1f;
    return ground - excess * excess / (excess + rounding) * vsmoothstep(river.nearness);
}

/* Gives a bed to ground that lies at the level of still water. */
INLINE vfloat dredged(const carving *c, vfloat ground, vfloat level, vfloat share, vfloat offshore)
{
    vfloat depth = offshore * BED_SLOPE;
    depth = SHALLOWEST_M + depth / (1.0f + depth / (DEEPEST_DREDGING_M - SHALLOWEST_M));
    share *= vsmoothstep(1.0f - (ground - level - c->height_step / 2) / BEACH_M);
    return vselect(share > 0, vmin(ground, vlerp(ground, level - depth, share)), ground);
}

void KERNEL(carving_apply)(const carving *source, const land *out)
{
    const carving c = *source;
    FOR_EACH_VECTOR (at, out->area) {
        water river = river_at(&c, at), lake = lake_at(&c, at);
        vfloat plain = vload(c.plain + at), detail = vload(out->height + at) - plain;
        vfloat channel = vsmoothstep(2.0f * vmax(river.nearness, lake.nearness) - 1.0f);
        vfloat in_lake = vsmoothstep(4.0f * lake.nearness - 3.0f);

        vfloat height = plain;
        if (c.offshore) {
            height = dredged(&c, height, lake.level, in_lake, vload(c.offshore + at));
            height = dredged(&c, height, vall(c.flat_sea), vall(1), vload(c.offshore + at));
        }
        height = breached(height + detail * (1.0f - channel), river);
        vstore(out->height + at, height);
        if (out->channel)
            vstore(out->channel + at, channel);
        if (!out->water_table)
            continue;

        vfloat table = vlerp(vload(out->water_table + at), lake.level, vsmoothstep(lake.nearness));
        table = vlerp(table, river.level, vsmoothstep(river.nearness));
        vint flooded = (lake.nearness > 0) & (lake.edge < 0) & (height < lake.level);
        table = vselect(flooded, lake.level, vmin(table, height));
        table = vselect(river.nearness == 1, river.level, table); /* It is given banks later. */
        vstore(out->water_table + at, vmax(table, vall(c.sea_level)));
    }
}
