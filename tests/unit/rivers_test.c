/* tests/unit/rivers_test.c: rivers and lakes behave like water, whichever tile shows them. */
#include <string.h>

#include "core/surface/ground.h"
#include "tests/unit/river_checks.h"

static const char *const recipes[] = {"alpine", "islands", "canyons", "peaks", "gorges"};

static void for_each_place(void (*check)(place p))
{
    for (size_t r = 0; r < COUNT_OF(recipes); r++)
        for (int number = 0; number < (r == 0 ? PLACES : PLACES / 2); number++)
            check(land_place(built_in_world(recipes[r]), number));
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

/* The id of the river that passes nearest to a point, at a lod. */
static uint64_t id_at(const world *wd, int lod, river_point at)
{
    work_reset(test_work());
    river_lines lines = lines_of(wd, tile_at(wd, lod, at.x, at.z));
    river_point nearest = {.x = INFINITY};
    for (const river_point *p = lines.points; p < lines.points + lines.count; p++)
        if (hypot(p->x - at.x, p->z - at.z) < hypot(nearest.x - at.x, nearest.z - at.z))
            nearest = *p;
    return nearest.river;
}

/* Tries the middles of the long lines of a coarse tile. Returns the share that keep their id. */
static double share_of_lasting_ids(const world *wd, int coarse)
{
    int tried = 0, same = 0;
    for (int number = 0; number < PLACES; number++) {
        place p = land_place(wd, number);
        river_point middles[16];
        size_t count = 0;
        work_reset(test_work());
        river_lines lines = lines_of(p.world, tile_at(p.world, coarse, p.x_m, p.z_m));
        for (size_t k = 0, first = 0; k < lines.count && count < COUNT_OF(middles); k++) {
            if (lines.points[k].ends_line && k - first > 6)
                middles[count++] = lines.points[(first + k) / 2];
            first = lines.points[k].ends_line ? k + 1 : first;
        }
        for (size_t k = 0; k < count; k++, tried++)
            same += id_at(p.world, 1, middles[k]) == middles[k].river;
    }
    assert_between(tried, 20, INFINITY);
    return (double)same / tried;
}

TEST(a_river_keeps_its_id_from_lod_to_lod)
{
    const world *wd = world_of("{'layers': [{'type': 'drainage', 'river_width': 120}]}");
    assert_near(share_of_lasting_ids(wd, 5), 1, 0);
    assert_between(share_of_lasting_ids(wd, 8), 0.85, 1);
}

static void check_ends(place p)
{
    work_reset(test_work());
    river_lines lines = lines_of(p.world, tile_at(p.world, 4, p.x_m, p.z_m));
    for (const river_point *a = lines.points; a < lines.points + lines.count; a++) {
        if (!a->ends_line)
            continue;
        assert_true((a->end == WATER_GOES_ON) ==
                    (fabs(remainder(a->x, 4096 * p.world->recipe->spacing)) < 1e-4 ||
                     fabs(remainder(a->z, 4096 * p.world->recipe->spacing)) < 1e-4));
        assert_true(a->end != WATER_JOINS_SEA || a->level == p.world->recipe->sea_level);
        for (const river_point *b = lines.points; b < a && a->end != WATER_GOES_ON; b++)
            assert_true(!b->ends_line || b->end == WATER_GOES_ON || b->river != a->river);
    }
}

TEST(lines_say_where_they_end_and_a_river_has_one_mouth)
{
    for_each_place(check_ends);
}

static double side_of(const river_point *a, const river_point *p)
{
    return (a[1].x - a->x) * (p->z - a->z) - (a[1].z - a->z) * (p->x - a->x);
}

static bool segments_cross(const river_point *a, const river_point *b)
{
    return side_of(a, b) * side_of(a, b + 1) < -1e-9 && side_of(b, a) * side_of(b, a + 1) < -1e-9;
}

/* Returns how many segments it tried. */
static size_t check_crossings(place p)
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
    return segments;
}

TEST(no_river_crosses_another_or_itself)
{
    for (size_t r = 0; r < COUNT_OF(recipes); r++) {
        size_t segments = 0;
        for (int number = 0; number < (r == 0 ? PLACES : PLACES / 2); number++)
            segments += check_crossings(land_place(built_in_world(recipes[r]), number));
        assert_between((double)segments, 3000, INFINITY);
    }
}

TEST(rivers_are_wet_all_along_and_lie_below_their_banks)
{
    for_each_place(assert_rivers_lie_in_beds);
}

/* Of rivers where they fall less than 1 in 100: their length over the straight way. */
static double sinuosity_on_plains(double meanders)
{
    const world *wd = world_of("{'layers': [{'type': 'drainage', 'meanders': %g}]}", meanders);
    double length_m = 0, straight_m = 0;
    for (int t = 0; t < 400; t++) {
        work_reset(test_work());
        river_lines lines = lines_of(wd, random_square(2, 257));
        const river_point *first = lines.points;
        double along_m = 0;
        for (size_t k = 0; k < lines.count; k++) {
            const river_point *p = &lines.points[k];
            if (!p->ends_line) {
                along_m += hypot(p[1].x - p->x, p[1].z - p->z);
                continue;
            }
            float fall = first->level - p->level;
            if (along_m > 400 && fall > 0 && fall < along_m / 100) {
                length_m += along_m;
                straight_m += hypot(p->x - first->x, p->z - first->z);
            }
            first = p + 1;
            along_m = 0;
        }
    }
    assert_between(length_m, 5000, INFINITY);
    return length_m / straight_m;
}

TEST(rivers_meander_on_plains_unless_the_recipe_says_not)
{
    assert_between(sinuosity_on_plains(1), 1.15, 3);
    assert_between(sinuosity_on_plains(0), 1, 1.1);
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
        size_t saved = scratch_save(test_work());
        rect area = rect_grown(
            (rect){2, llround(waters.points[k].x / 4), llround(waters.points[k].z / 4), 1, 1}, 100);
        surface s = fill(p.world, area, SURFACE_WATER);
        assert_water_is_held(&s);

        /* A disc at the shore may be centred on land, but one of full size is in open water. */
        visited += waters.points[k].radius > 280;
        level_and_wet += waters.points[k].radius > 280 &&
                         s.water[rect_index(area, area.x + 100, area.z + 100)] == waters.levels[k];
        scratch_restore(test_work(), saved);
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
