/* tests/unit/mesh_measures.h: how far triangles truly are from their samples. The benchmark judges
 * its contenders with this too. */
#pragma once
#include "core/meshing/triangulate.h"

typedef struct {
    int i, j;
} grid_point;

static inline grid_point grid_point_at(rect tile, uint32_t at)
{
    return (grid_point){(int)(at % rect_stride(tile)), (int)(at / rect_stride(tile))};
}

/* Positive if the triangle faces up. */
static inline int twice_area(grid_point a, grid_point b, grid_point c)
{
    return (b.j - a.j) * (c.i - a.i) - (b.i - a.i) * (c.j - a.j);
}

/* The largest miss at any sample that a triangle covers. */
static inline double true_error(rect tile, const float *heights, triangle_list triangles)
{
    double worst = 0;
    for (const uint32_t *at = triangles.corners; at < triangles.corners + triangles.count;
         at += 3) {
        grid_point a = grid_point_at(tile, at[0]), b = grid_point_at(tile, at[1]),
                   c = grid_point_at(tile, at[2]), p;
        grid_point first = {MIN(a.i, MIN(b.i, c.i)), MIN(a.j, MIN(b.j, c.j))};
        grid_point last = {MAX(a.i, MAX(b.i, c.i)), MAX(a.j, MAX(b.j, c.j))};
        double whole = twice_area(a, b, c);

        for (p.j = first.j; p.j <= last.j; p.j++)
            for (p.i = first.i; p.i <= last.i; p.i++) {
                double u = twice_area(p, b, c) / whole, v = twice_area(a, p, c) / whole,
                       w = twice_area(a, b, p) / whole;
                double on_mesh = u * heights[at[0]] + v * heights[at[1]] + w * heights[at[2]];
                double miss = fabs(on_mesh - heights[p.j * rect_stride(tile) + p.i]);
                if (u >= 0 && v >= 0 && w >= 0)
                    worst = MAX(worst, miss);
            }
    }
    return worst;
}
