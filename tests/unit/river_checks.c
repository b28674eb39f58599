#include "tests/unit/river_checks.h"

#define JOINED_M 1e-5

rect tile_at(const world *wd, int lod, double x_m, double z_m)
{
    double side_m = wd->recipe->tile_size * world_spacing(wd, lod);
    return world_tile(wd, lod, floor_int(x_m / side_m), floor_int(z_m / side_m));
}

river_lines lines_of(const world *wd, rect tile)
{
    river_lines lines;
    assert_ok(river_lines_of_tile(wd, test_work(), tile, &lines));
    return lines;
}

static size_t nearest_sample(const world *wd, rect area, double x_m, double z_m)
{
    double spacing_m = world_spacing(wd, area.lod);
    return rect_index(area, llround(x_m / spacing_m), llround(z_m / spacing_m));
}

river_point river_near(place p)
{
    for (int tries = 0;; tries++, p.x_m -= 1000) {
        assert_between(tries, 0, 2000);
        work_reset(test_work());
        river_lines wide = lines_of(p.world, tile_at(p.world, 2, p.x_m, p.z_m));
        if (!wide.count)
            continue;
        river_point guess = wide.points[wide.count / 2];
        river_lines exact = lines_of(p.world, tile_at(p.world, 0, guess.x, guess.z));
        if (exact.count)
            return exact.points[0];
    }
}

/* The point of this tile from which the water at `here` runs on, if any. */
static const river_point *onward(const river_lines *lines, river_point here)
{
    for (const river_point *p = lines->points; p < lines->points + lines->count; p++)
        if (!p->ends_line && hypot(p->x - here.x, p->z - here.z) < JOINED_M)
            return p;
    return NULL;
}

double follow_to_its_end(const world *wd, river_point here)
{
    double length_m = 0;
    for (int corner = 0; corner < 4; corner++) {
        work_reset(test_work());
        rect tile = tile_at(wd, 0, here.x + (corner & 1 ? 0.001 : -0.001),
                            here.z + (corner & 2 ? 0.001 : -0.001));
        river_lines lines = lines_of(wd, tile);
        for (const river_point *p = onward(&lines, here); p && !p->ends_line; p++, corner = -1) {
            assert_true((p->river == here.river) == (!here.ends_line || here.end == WATER_GOES_ON));
            assert_near(p->level, here.level, 0.001);
            assert_between(p[1].level, -INFINITY, p->level);
            assert_between(p[1].width, p->width - 0.001, INFINITY);
            length_m += hypot(p[1].x - p->x, p[1].z - p->z);
            here = p[1];
        }
    }
    assert_true(here.end == WATER_JOINS_SEA);
    surface mouth = fill(wd, (rect){0, llround(here.x), llround(here.z), 1, 1}, SURFACE_WATER);
    assert_that(fabsf(here.level - wd->recipe->sea_level) < 0.001f &&
                    mouth.water[0] == wd->recipe->sea_level,
                "a river stops at %.1f, %.1f, %g m up", here.x, here.z, here.level);
    return length_m;
}

float greatest_overhang(const surface *s)
{
    ptrdiff_t stride = (ptrdiff_t)rect_stride(s->area);
    const ptrdiff_t steps[] = {1, -1, stride, -stride};
    float most = 0;
    for (int j = 1; j < s->area.height - 1; j++)
        for (ptrdiff_t at = j * stride + 1; at < j * stride + s->area.width - 1; at++)
            for (size_t k = 0; k < COUNT_OF(steps); k++)
                if (isnan(s->water[at + steps[k]]))
                    most = fmaxf(most, s->water[at] - s->height[at + steps[k]]);
    return most;
}

/* Water that is higher than a dry neighbour would run out. A steep stream's surface slopes, so it
 * may stand above its bank by as much as it falls to the next sample. */
void assert_water_is_held(const surface *s)
{
    ptrdiff_t stride = (ptrdiff_t)rect_stride(s->area);
    const ptrdiff_t steps[] = {1,          -1,         stride,     -stride,
                               stride + 1, stride - 1, 1 - stride, -1 - stride};

    for (int64_t j = s->area.z + 2; j < s->area.z + s->area.height - 2; j++)
        for (int64_t i = s->area.x + 2; i < s->area.x + s->area.width - 2; i++) {
            const float *water = s->water + rect_index(s->area, i, j),
                        *ground = s->height + (water - s->water);
            if (isnan(*water))
                continue;
            float fall = 0, lowest_bank = INFINITY;
            for (size_t k = 0; k < COUNT_OF(steps); k++) {
                fall = fmaxf(fall, fabsf(water[steps[k]] - *water));
                fall = fmaxf(fall, fabsf(water[2 * steps[k]] - *water) / 2);
                if (k < 4 && isnan(water[steps[k]]))
                    lowest_bank = MIN(lowest_bank, ground[steps[k]]);
            }
            assert_true(*ground < *water);
            assert_that(lowest_bank >= *water - 1.5f * fall - 0.02f,
                        "water hangs %g m above its bank at sample %lld, %lld of lod %d",
                        *water - lowest_bank, (long long)i, (long long)j, s->area.lod);
        }
}

void assert_rivers_lie_in_beds(place p)
{
    for (int n = 0; n < 12; n++, p.z_m += 900) {
        river_point start = river_near(p);
        rect tile = tile_at(p.world, 0, start.x + 0.01, start.z + 0.01);
        river_lines lines = lines_of(p.world, tile);
        surface s = fill(p.world, tile, SURFACE_WATER);
        assert_water_is_held(&s);

        for (const river_point *a = lines.points; a < lines.points + lines.count; a++)
            for (int tenths = 0; tenths < 10 && !a->ends_line; tenths++) {
                float t = (float)tenths / 10,
                      slope = (a->level - a[1].level) / (float)hypot(a[1].x - a->x, a[1].z - a->z);
                double x = a->x + (a[1].x - a->x) * t, z = a->z + (a[1].z - a->z) * t;
                float water = s.water[nearest_sample(p.world, tile, x, z)],
                      level = lerp(a->level, a[1].level, t);
                assert_that(fabsf(water - level) <= 0.25f + a->width * (0.1f + slope),
                            "the water at %.1f, %.1f is %g, but its river's is %g", x, z, water,
                            level);
            }
    }
}
