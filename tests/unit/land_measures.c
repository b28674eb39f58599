/* tests/unit/land_measures.c: the measures that judge whole landscapes. */
#include "core/vector/planes.h"
#include "tests/unit/measures.h"

#define SIDE 1025
#define BAND 205

typedef struct {
    rect area;
    float *height, *water, *upright;
} map;

static map map_around(const world *wd, int lod, double x_m, double z_m)
{
    double spacing_m = world_spacing(wd, lod);
    rect area = rect_grown(
        (rect){lod, (int64_t)(x_m / spacing_m), (int64_t)(z_m / spacing_m), 1, 1}, SIDE / 2);
    float *planes = test_memory(3 * rect_size(area), sizeof *planes);
    map m = {area, planes, planes + rect_size(area), planes + 2 * rect_size(area)};

    for (int j = 0; j < SIDE; j += BAND) {
        work_reset(test_work());
        surface band = fill(wd, (rect){lod, area.x, area.z + j, SIDE, BAND}, SURFACE_NORMALS);
        plane_copy(area, m.height, band.area, band.height);
        plane_copy(area, m.water, band.area, band.water);
        plane_copy(area, m.upright, band.area, band.normal[1]);
    }
    return m;
}

/* Drowns the map, and lets the water run off until none moves (Planchon and Darboux 2002). */
static float *fill_hollows(const map *m)
{
    size_t stride = rect_stride(m->area), last = SIDE - 1;
    float *filled = test_memory(rect_size(m->area), sizeof *filled);
    FOR_EACH_SAMPLE (at, m->area) {
        bool drains = !isnan(m->water[at]) || at / stride % last == 0 || at % stride % last == 0;
        filled[at] = drains ? m->height[at] : INFINITY;
    }
    for (int sweep = 0, moved = true; moved; sweep++) {
        moved = false;
        for (size_t j = 1; j < last; j++)
            for (size_t i = 1; i < last; i++) {
                size_t at = (sweep & 1 ? last - j : j) * stride + (sweep & 2 ? last - i : i);
                float *level = filled + at, lowest = *level;
                if (lowest == m->height[at])
                    continue;
                for (const float *row = level - stride; row <= level + stride; row += stride)
                    lowest = MIN(MIN(lowest, row[0]), MIN(row[-1], row[1]));
                lowest = MAX(lowest, m->height[at]);
                moved |= lowest < *level;
                *level = lowest;
            }
    }
    return filled;
}

land_shares measure_land(const world *wd, int lod, double x_m, double z_m)
{
    map m = map_around(wd, lod, x_m, z_m);
    const float *filled = fill_hollows(&m);
    land_shares sums = {0};

    FOR_EACH_SAMPLE (at, m.area) {
        if (m.height[at] < wd->recipe->sea_level)
            continue;
        sums.count++;
        sums.hollow += filled[at] > m.height[at] + 0.1f;
        sums.lake += m.water[at] == m.water[at + 1];
        sums.gentle += m.upright[at] > 0.9659f;
    }
    return (land_shares){sums.count, sums.hollow / sums.count, sums.lake / sums.count,
                         sums.gentle / sums.count};
}

double measure_popping(const world *wd, rect area)
{
    work_reset(test_work());
    surface coarse = fill(wd, area, SURFACE_HEIGHT);
    surface fine = fill(
        wd, (rect){area.lod - 1, 2 * area.x, 2 * area.z, 2 * area.width - 2, 2 * area.height - 2},
        SURFACE_HEIGHT);
    double dry = 0, popped = 0;

    for (int j = 0; j < fine.area.height; j++)
        for (int i = 0; i < fine.area.width; i++) {
            float height = fine.height[rect_index(fine.area, fine.area.x + i, fine.area.z + j)];
            float error = height - plane_bilinear(area, coarse.height, i / 2.0, j / 2.0);
            dry += height >= wd->recipe->sea_level;
            popped +=
                height >= wd->recipe->sea_level && fabsf(error) > 0.6 * world_spacing(wd, area.lod);
        }
    return popped / dry;
}
