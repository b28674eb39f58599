#include "core/layers/drainage/relief.h"
#include "core/layers/drainage/laws.h"
#include "core/vector/vector.h"

#define VALLEY_SIDE 0.6f /* The steepest slope that is left beside a river. */
#define OVERLAP 1e-4f    /* Triangles are drawn this much larger, so that rounding leaves no gap. */

INLINE offset from_corner(const corner *a, const corner *b)
{
    return (offset){(float)(b->i - a->i) + (b->x - a->x), (float)(b->j - a->j) + (b->z - a->z)};
}

INLINE void draw_triangle(const land *out, const corner *a, const corner *b, const corner *c)
{
    int west = MAX(0, MIN(a->i, MIN(b->i, c->i))), north = MAX(0, MIN(a->j, MIN(b->j, c->j)) + 1);
    int east = MIN(out->area.width - 1, MAX(a->i, MAX(b->i, c->i)));
    int south = MIN(out->area.height - 1, MAX(a->j, MAX(b->j, c->j)));
    if (west > east || north > south)
        return;
    offset ab = from_corner(a, b), ac = from_corner(a, c);
    float per_area = 1 / (ab.x * ac.z - ab.z * ac.x);
    size_t stride = rect_stride(out->area);

    for (int i = west / LANES * LANES; i <= east; i += LANES) {
        vint columns = (vint)vlanes() + i, in_box = (columns >= west) & (columns <= east);
        vfloat x = vto_float(columns - a->i) - a->x;
        for (int j = north; j <= south; j++) {
            float z = (float)(j - a->j) - a->z;
            vfloat to_b = (x * ac.z - z * ac.x) * per_area, to_c = (z * ab.x - x * ab.z) * per_area;
            vint inside = in_box & (vmin(to_b, to_c) >= -OVERLAP) & (to_b + to_c <= 1 + OVERLAP);

            for (int k = 0; k < RELIEF_PLANES; k++) {
                float *at = relief_plane(out, k) + (size_t)j * stride + (size_t)i;
                vfloat value = a->values[k] + to_b * (b->values[k] - a->values[k]) +
                               to_c * (c->values[k] - a->values[k]);
                vstore(at, vselect(inside, value, vload(at)));
            }
        }
    }
}

void KERNEL(relief_draw_strip)(const land *out, const corner *west, const corner *east, int count)
{
    land planes = *out;
    for (int k = 0; k + 1 < count; k++) {
        draw_triangle(&planes, &west[k], &west[k + 1], &east[k]);
        draw_triangle(&planes, &east[k], &west[k + 1], &east[k + 1]);
    }
}

void KERNEL(relief_raise_cliffs)(const drainage *d, const float *steepness, const land *out)
{
    float sea_level = d->world->recipe->sea_level, top = d->params->cliff_height;
    float per_slope = 1 / d->mountain_slope;

    FOR_EACH_VECTOR (at, out->area) {
        vfloat height = vload(out->height + at), above = height - sea_level;
        vfloat rocky = vsmoothstep(2.5f * vload(steepness + at) * per_slope - 0.7f) *
                       (1.0f - vload(out->channel + at));
        vfloat cliff = vsmoothstep(above * (6 / top)) * vsmoothstep(1.0f - above * (0.2f / top));
        vstore(out->height + at, height + top * rocky * cliff);
    }
}

void KERNEL(relief_open_valleys)(const shores *rivers, const shores *lakes, float sea_level,
                                 const land *out)
{
    FOR_EACH_VECTOR (at, out->area) {
        vfloat weights = vload(rivers->weights + at), height = vload(out->height + at);
        vint near = weights > 0;
        vfloat level = vwhere(near, vload(rivers->level + at) / weights);
        vfloat pull = vwhere(near, vsmoothstep(vload(rivers->nearness + at)));

        vfloat on_land = vsmoothstep((level - sea_level) / FREEBOARD_M);
        if (lakes->edge)
            on_land *= 1.0f - vload(lakes->nearness + at);
        vfloat bank = level + FREEBOARD_M,
               side = bank + vmax(vload(rivers->edge + at), vall(0)) * VALLEY_SIDE;
        vfloat lift = (vmax(bank, vmin(height, side)) - height) * pull * pull;

        vstore(out->height + at, height + vselect(lift > 0, lift * on_land, lift));
        vstore(out->water_table + at, vlerp(vload(out->water_table + at), level, pull));
        vstore(out->channel + at, vmax(vload(out->channel + at), pull));
    }
}

void KERNEL(relief_stand_in)(const drainage *d, const float *inland, const float *steepness,
                             const land *out)
{
    float sea_level = d->world->recipe->sea_level, top = d->params->height;
    float relief_m = relative_fall(d, 2 * d->trunk_m);

    FOR_EACH_VECTOR (at, out->area) {
        vfloat ashore = vmax(vload(inland + at), vall(0)), offshore = ashore - vload(inland + at);
        vfloat rise = (vload(steepness + at) + d->mountain_slope / 32) * relief_m * ashore /
                      (ashore + d->trunk_m / 2);
        rise /= vsqrt(1.0f + rise * rise / (top * top));
        vstore(out->height + at, sea_level + rise + SEA_BED(d, offshore));
        vstore(out->water_table + at, sea_level + rise * 0.5f);
        vstore(out->channel + at, vall(0));
    }
}
