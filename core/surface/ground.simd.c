#include "core/surface/ground.h"
#include "core/edits/edits.h"
#include "core/vector/vector.h"

/* The share of the range, at an end that the layers can exceed, in which heights are squeezed. */
#define EASED_SHARE 0.125f

/* What to subtract from a height that lies `excess` into the eased part of the range. The result
 * starts with a slope of 1, and an excess of `most` becomes `room`. */
INLINE vfloat squeeze(vfloat excess, float room, float most)
{
    if (most <= room)
        return vall(0);
    excess = vmax(excess, vall(0));
    return excess - excess / (1.0f + excess * (1 / room - 1 / most));
}

void KERNEL(ground_ease)(rect area, float *height, const recipe *r)
{
    interval range = r->range, reach = r->layer_bounds;
    float room = (range.max - range.min) * EASED_SHARE;
    float low = range.min + room, high = range.max - room;

    /* The coast stays where it is. */
    if (r->sea_level > range.min && r->sea_level < range.max) {
        low = MIN(low, r->sea_level);
        high = MAX(high, r->sea_level);
    }
    FOR_EACH_VECTOR (at, area) {
        vfloat h = vload(height + at);
        h += squeeze(low - h, low - range.min, low - reach.min) -
             squeeze(h - high, range.max - high, reach.max - high);
        vstore(height + at, vclamp(h, range.min, range.max));
    }
}

void KERNEL(ground_clamp)(rect area, float *height, interval range)
{
    FOR_EACH_VECTOR (at, area)
        vstore(height + at, vclamp(vload(height + at), range.min, range.max));
}

void KERNEL(ground_edit)(const land *ground, const recipe *r, const int32_t *edits, float *water)
{
    FOR_EACH_VECTOR (at, ground->area) {
        vint units = (vint)vload_uint((const uint32_t *)edits + at);
        vfloat before = vload(ground->height + at);
        vfloat after =
            vclamp(before + vto_float(units) * (1.0f / EDIT_UNITS), r->range.min, r->range.max);
        vstore(ground->height + at, vselect(units != 0, after, before));
        if (water) {
            vfloat level = vmax(vload(water + at), vall(r->sea_level));
            vstore(water + at, vselect(units != 0, vselect(after < level, level, vall(NAN)),
                                       vload(water + at)));
        }
    }
}

/* Where the pools end, their water sinks away, and so never stands as a wall. */
INLINE vfloat pool_level(const land *ground, size_t at, vfloat pools)
{
    return vload(ground->water_table + at) - vmax(1.0f - 4.0f * pools, vall(0));
}

void KERNEL(ground_fill_pools)(const land *ground, float *water)
{
    FOR_EACH_VECTOR (at, ground->area) {
        vfloat level = vload(water + at), pools = vload(ground->pools + at);
        vfloat table = pool_level(ground, at, pools);
        vint is_pool = (pools > 0) & (vload(ground->height + at) < table);
        is_pool &= ~(level > -INFINITY);
        vstore(water + at, vselect(is_pool, table, level));
        vstore(ground->pools + at, vselect(is_pool, pools, -vmax(pools, vall(0))));
    }
}

void KERNEL(ground_seep_from_pools)(const land *ground, const int32_t *edits, float *water)
{
    FOR_EACH_VECTOR (at, ground->area) {
        vfloat level = vload(water + at), pools = -vload(ground->pools + at);
        vfloat table = vmin(pool_level(ground, at, pools), vload(ground->height + at));
        vint is_dug = (vint)vload_uint((const uint32_t *)edits + at) < 0;
        vstore(water + at, vselect(is_dug & (pools > 0), vmax(level, table), level));
    }
}
