/* tests/unit/rivers_test.c: rivers and lakes behave like water, whichever tile shows them. */
#include <string.h>

#include "core/surface/ground.h"
#include "core/water/river_lines.h"
#include "tests/unit/support.h"

#define JOINED_M 1e-5

static const char *const recipes[] = {"alpine", "islands", "canyons"};

static void for_each_place(void (*check)(place p))
{
    for (size_t r = 0; r < COUNT_OF(recipes); r++)
        for (int number = 0; number < (r == 0 ? PLACES : PLACES / 2); number++)
            check(land_place(built_in_world(recipes[r]), number));
}

static rect tile_at(const world *wd, int lod, double x_m, double z_m)
{
    double side_m = wd->recipe->tile_size * world_spacing(wd, lod);
    return world_tile(wd, lod, floor_int(x_m / side_m), floor_int(z_m / side_m));
}

static river_lines lines_of(const world *wd, rect tile)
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

/* Some point of a river near the place. */
static river_point river_near(place p)
{
    for (;; p.x_m -= 1000) {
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

/* Follows a river through the tiles of lod 0, and returns its length. */
static double follow_to_its_end(const world *wd, river_point here)
{
    double length_m = 0;
    for (int corner = 0; corner < 4; corner++) {
        work_reset(test_work());
        rect tile = tile_at(wd, 0, here.x + (corner & 1 ? 0.001 : -0.001),
                            here.z + (corner & 2 ? 0.001 : -0.001));
        river_lines lines = lines_of(wd, tile);
        for (const river_point *p = onward(&lines, here); p && !p->ends_line; p++, corner = -1) {
            assert_near(p->level, here.level, 0.001);
            assert_between(p[1].level, -INFINITY, p->level);
            assert_between(p[1].width, p->width - 0.001, INFINITY);
            length_m += hypot(p[1].x - p->x, p[1].z - p->z);
            here = p[1];
        }
    }
    surface mouth =
        fill(wd, rect_grown((rect){0, llround(here.x), llround(here.z), 1, 1}, 0), SURFACE_WATER);
    assert_that(fabsf(here.level - wd->recipe->sea_level) < 0.001f &&
                    mouth.water[0] == wd->recipe->sea_level,
                "a river stops at %.1f, %.1f, %g m up", here.x, here.z, here.level);
    return length_m;
}

TEST(rivers_never_rise_or_narrow_and_reach_the_sea)
{
    for (size_t r = 0; r < COUNT_OF(recipes); r++) {
        double longest_m = 0;
        for (int number = 0; number < PLACES; number++) {
            place p = land_place(built_in_world(recipes[r]), number);
            for (int n = 0; n < 3; n++, p.z_m += 3000) {
                double length_m = follow_to_its_end(p.world, river_near(p));
                longest_m = MAX(longest_m, length_m);
            }
        }
        assert_between(longest_m, strcmp(recipes[r], "islands") ? 20000 : 1000, 1e6);
    }
}

static double side_of(const river_point *a, const river_point *p)
{
    return (a[1].x - a->x) * (p->z - a->z) - (a[1].z - a->z) * (p->x - a->x);
}

static bool segments_cross(const river_point *a, const river_point *b)
{
    return side_of(a, b) * side_of(a, b + 1) < -1e-9 && side_of(b, a) * side_of(b, a + 1) < -1e-9;
}

static void check_crossings(place p)
{
    size_t segments = 0;
    for (int t = 0; t < 900; t++) {
        work_reset(test_work());
        river_lines lines = lines_of(p.world, tile_at(p.world, 2, p.x_m + t % 30 * 1024,
                                                      p.z_m + (t - t % 30) / 30.0 * 1024));
        for (const river_point *a = lines.points; a < lines.points + lines.count; a++) {
            segments += !a->ends_line;
            for (const river_point *b = lines.points; b < a && !a->ends_line; b++)
                assert_that(b->ends_line || !segments_cross(a, b), "rivers cross at %.1f, %.1f",
                            a->x, a->z);
        }
    }
    assert_between((double)segments, 1000, INFINITY);
}

TEST(no_river_crosses_another_or_itself)
{
    for_each_place(check_crossings);
}

/* Water that is higher than a dry neighbour would run out. A steep stream's surface slopes, so it
 * may stand above its bank by as much as it falls to the next sample. */
static void assert_water_is_held(const surface *s)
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

static void check_beds(place p)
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

TEST(rivers_are_wet_all_along_and_lie_below_their_banks)
{
    for_each_place(check_beds);
}

/* Returns how many places of open water it found level. */
static int check_lakes(place p)
{
    water_list waters;
    work_reset(test_work());
    assert_ok(ground_waters(p.world, test_work(), tile_at(p.world, 7, p.x_m, p.z_m), &waters));

    int discs = 0, level_and_wet = 0, visited = 0;
    for (size_t k = 0; k < waters.count; k++) {
        if (waters.points[k].role != WATER_LAKE || discs++ % 8)
            continue;
        size_t mark = scratch_mark(test_work());
        rect area = rect_grown(
            (rect){2, llround(waters.points[k].x / 4), llround(waters.points[k].z / 4), 1, 1}, 100);
        surface s = fill(p.world, area, SURFACE_WATER);
        assert_water_is_held(&s);

        /* A disc at the shore may be centred on land, but one of full size is in open water. */
        visited += waters.points[k].radius > 280;
        level_and_wet += waters.points[k].radius > 280 &&
                         s.water[rect_index(area, area.x + 100, area.z + 100)] == waters.levels[k];
        scratch_release(test_work(), mark);
    }
    assert_between(level_and_wet, 0.75 * visited, visited); /* Some have an island there. */
    return level_and_wet;
}

TEST(lakes_are_level_and_held_by_their_shores)
{
    int level_places = 0;
    for (int number = 0; number < PLACES; number++)
        level_places += check_lakes(land_place(built_in_world("alpine"), number));
    assert_between(level_places, 10, INFINITY);
}

static surface fill_with_memo(const world *wd, rect area, size_t memo_bytes)
{
    memo *usual = test_work()->memo;
    test_work()->memo = memo_create(memo_bytes);
    surface s = fill(wd, area, SURFACE_COLOR);
    memo_destroy(test_work()->memo);
    test_work()->memo = usual;
    return s;
}

static void check_memos(place p)
{
    for (int lod = 0; lod <= 12; lod += 4) {
        double spacing_m = world_spacing(p.world, lod);
        rect area = {lod, (int64_t)(p.x_m / spacing_m), (int64_t)(p.z_m / spacing_m), 70, 50};
        work_reset(test_work());
        fill(p.world, rect_grown(area, 20), SURFACE_HEIGHT);

        surface warm = fill(p.world, area, SURFACE_COLOR);
        surface cold = fill_with_memo(p.world, area, MEMO_BYTES);
        surface tiny = fill_with_memo(p.world, rect_grown(area, -10), 300000);
        assert_surfaces_agree(&warm, &cold);
        assert_surfaces_agree(&warm, &tiny);
    }
}

TEST(a_cold_a_warm_and_a_tiny_memo_give_the_same_bits)
{
    for_each_place(check_memos);
}
