/* A source drains to the neighbour that lets it lie lowest: that neighbour's height, plus the climb
 * from there. Random jitter and a penalty for the nodes of the coarser level spread the streams
 * along a river, where they would otherwise all join at a few nodes. */
#include "core/layers/drainage/outlets.h"
#include "core/vector/vector.h"

/* How much steeper a way can seem: by chance, and if it leads to an old node. */
#define MOST_JITTER 0.4f
#define OLD_NODE_PENALTY 0.7f

#define LEAST_CLIMB (1.0f / 64) /* The share of a way that counts, however much of it is level. */

/* For LANES nodes from s on. */
INLINE void choose(const outlets *o, spot s)
{
    size_t at = rect_index(o->area, s.u >> 1, s.row);
    vfloat best = vall(INFINITY), run = {0};
    vuint chosen = {0};
    FOR_EACH_DIRECTION (direction) {
        spot step = spot_step((spot){0}, direction), to = spot_step(s, direction);
        size_t below = rect_index(o->area, to.u >> 1, to.row);
        vfloat x = (float)step.u * o->cell_m / 2 + (vload(o->dx + below) - vload(o->dx + at));
        vfloat z = (float)step.row * o->cell_m + (vload(o->dz + below) - vload(o->dz + at));
        vfloat way = vsqrt(x * x + z * z);

        vuint byte = vload_uint(o->jitters[direction / 4] + at) >> 8 * (direction % 4) & 255;
        vint old = IS_OLD(2 * vlanes() + (uint32_t)to.u, (vuint){0} + (uint32_t)to.row);
        vfloat seeming = 1.0f + vto_float((vint)byte) * (MOST_JITTER / 255) +
                         vwhere(old, vall(OLD_NODE_PENALTY));
        vfloat climb = vmax(way - vload(o->floor + below), way * LEAST_CLIMB);
        vfloat score = vload(o->height + below) + vload(o->slope + at) * seeming * climb;

        vint lower = score < best;
        chosen ^= (chosen ^ (uint32_t)direction) & (vuint)lower;
        run = vselect(lower, way, run);
        best = vmin(best, score);
    }
    vstore_uint(o->direction + at, chosen);
    vstore(o->run + at, run);
}

void KERNEL(outlets_choose)(const outlets *planes)
{
    const outlets o = *planes;
    rect area = rect_grown(o.area, -1);
    for (int64_t row = area.z; row < area.z + area.height; row++)
        for (int64_t column = area.x; column < area.x + area.width; column += LANES)
            choose(&o, spot_at(column, row));
}
