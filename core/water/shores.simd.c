#include "core/water/shores.h"
#include "core/water/segment_distance.h"

void KERNEL(shores_draw)(const shores *target, const water_segment *source, float spacing_m)
{
    shores s = *target;
    water_segment water = *source;
    size_t stride = rect_stride(s.area);
    float per_reach = 1 / water.reach_m, core = 0.05f * water.radius[0] * water.radius[0];

    for (int i = segment_first_column(&water.segment); i < water.segment.east; i += LANES) {
        vint inside = segment_holds(&water.segment, i);
        for (int j = water.segment.north; j < water.segment.south; j++) {
            size_t at = (size_t)j * stride + (size_t)i;
            vfloat along, distance2 = segment_distance2(&water.segment, spacing_m, i, j, &along);
            vfloat edge = vsqrt(distance2) -
                          vlerp(vall(water.radius[0]), vall(water.radius[1]), vclamp(along, 0, 1));
            vfloat nearness = vwhere(inside, vclamp(1.0f - (edge - spacing_m) * per_reach, 0, 1));
            vint nearest = (nearness > 0) & (edge < vload(s.edge + at));

            vstore(s.nearness + at, vmax(vload(s.nearness + at), nearness));
            vstore(s.edge + at, vselect(nearest, edge, vload(s.edge + at)));
            if (water.is_lake) {
                vstore(s.level + at, vselect(nearest, vall(water.level[0]), vload(s.level + at)));
                continue;
            }
            /* A mean by inverse distance (Shepard 1968) leaves no step where rivers meet. Each
             * segment carries its slope on past its ends, or a steep stream would fall in steps. */
            vfloat weight = nearness / (distance2 + core);
            vfloat level = vlerp(vall(water.level[0]), vall(water.level[1]), vclamp(along, -1, 2));
            vstore(s.weights + at, vload(s.weights + at) + weight * weight);
            vstore(s.level + at, vload(s.level + at) + weight * weight * level);
            if (s.radius) {
                vfloat radius = vlerp(vall(water.true_radius[0]), vall(water.true_radius[1]),
                                      vclamp(along, 0, 1));
                vstore(s.radius + at, vload(s.radius + at) + weight * weight * radius);
            }
        }
    }
}
