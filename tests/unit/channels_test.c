/* tests/unit/channels_test.c: contained water keeps to its bed, whatever the ground and the list.
 */
#include "core/base/hash.h"
#include "core/water/channels.h"
#include "tests/unit/river_checks.h"

#define MOST_POINTS 400

typedef struct {
    water_point points[MOST_POINTS];
    float levels[MOST_POINTS];
    water_list list;
} waters;

static void add(waters *all, water_point point, float level)
{
    all->list.points = all->points;
    all->list.levels = all->levels;
    all->points[all->list.count] = point;
    all->levels[all->list.count++] = level;
}

static float random_up_to(float most)
{
    return most * (float)random_between(0, 1000) / 1000;
}

/* Streams as steep as 60% that cross each other, lakes at other levels, and the sea. */
static void add_tangle(waters *all)
{
    for (int stream = 0; stream < 6; stream++) {
        water_point p = {.radius = 0.2f + random_up_to(5), .is_spring = true};
        p.x = random_up_to(100);
        float level = random_up_to(40), slope = random_up_to(0.6f);
        for (int k = 0; k < 12; k++, p.is_spring = false) {
            p.role = k < 11 ? WATER_FLOWS : WATER_JOINS;
            add(all, p, MAX(0, level - slope * (float)p.z));
            p.x += random_up_to(16) - 8;
            p.z += 8;
        }
        p = (water_point){p.x, random_up_to(100), .role = WATER_LAKE};
        p.radius = random_up_to(25);
        add(all, p, random_up_to(30));
    }
}

/* Cuts ground that is up to `roughness_m` above `base_m`, at random. */
static surface cut(const water_list *list, rect area, float base_m, float roughness_m)
{
    surface s = {area};
    s.height = scratch_alloc(test_work(), rect_size(area) * sizeof(float));
    s.water = scratch_alloc(test_work(), rect_size(area) * sizeof(float));
    for (int64_t j = area.z; j < area.z + area.height; j++)
        for (int64_t i = area.x; i < area.x + (int64_t)rect_stride(area); i++)
            s.height[rect_index(area, i, j)] =
                base_m + roughness_m * hash_unit(hash_cell(1, i, j), 0);
    assert_ok(channels_cut(test_work(), list, 1 << area.lod, 0, &(channel_ground){area, s.height},
                           s.water));
    return s;
}

TEST(contained_water_stands_at_most_30_cm_above_a_dry_bank_in_any_rectangle)
{
    float worst_uncontained = 0;
    for (int round = 0; round < 60; round++) {
        waters all = {0};
        rect area = {round % 3, -5, -5, 110, 110};
        float base_m = random_up_to(30) - 10, roughness_m = random_up_to(20);
        work_reset(test_work());
        add_tangle(&all);
        surface uncontained = cut(&all.list, area, base_m, roughness_m);
        worst_uncontained = fmaxf(worst_uncontained, greatest_overhang(&uncontained));

        waters_contain(&all.list);
        surface whole = cut(&all.list, area, base_m, roughness_m);
        surface part =
            cut(&all.list, (rect){area.lod, round % 20, 7, 1 + round, 31}, base_m, roughness_m);
        assert_between(greatest_overhang(&whole), 0, 0.3);
        assert_surfaces_agree(&whole, &part);
    }
    assert_between(worst_uncontained, 1, INFINITY);
}

TEST(a_contained_stream_begins_thin_and_shallow)
{
    waters all = {0};
    for (int k = 0; k <= 10; k++)
        add(&all, (water_point){10 * k, 0, 3, k < 10 ? WATER_FLOWS : WATER_JOINS, k == 0}, 9.5f);
    waters_contain(&all.list);
    rect area = {0, -10, -10, 120, 21};
    surface s = cut(&all.list, area, 10, 0);

    for (int i = 0; i <= 100; i++)
        assert_near(s.water[rect_index(area, i, 0)], 9.5, 0.001);
    assert_between(s.height[rect_index(area, 0, 0)], 9.3, 9.5);
    assert_between(s.height[rect_index(area, 90, 0)], 8, 8.5);
    assert_true(isnan(s.water[rect_index(area, 5, 1)]) && !isnan(s.water[rect_index(area, 90, 2)]));
}

TEST(a_large_contained_lake_leaves_its_bed_and_the_valley_below_it_alone)
{
    waters all = {0};
    add(&all, (water_point){-2000, 0, 2000, WATER_LAKE}, 30);
    waters_contain(&all.list);
    rect area = {0, -50, 0, 100, 1};
    surface s = cut(&all.list, area, 10, 0);
    assert_near(s.height[rect_index(area, -40, 0)], 10, 0);
    assert_between(s.height[rect_index(area, 0, 0)], 30, 31);
    assert_near(s.height[rect_index(area, 40, 0)], 10, 0);
}

TEST(every_sample_finds_the_disc_that_it_lies_deepest_in)
{
    for (int round = 0; round < 20; round++) {
        waters all = {0};
        float largest_m = round % 2 ? 2000 : 30;
        for (int k = 0; k < 100; k++) {
            water_point disc = {.radius = 1 + random_up_to(largest_m), .role = WATER_LAKE};
            disc.x = random_up_to(4 * largest_m + 150);
            disc.z = random_up_to(4 * largest_m + 150);
            add(&all, disc, 1);
        }
        shores found;
        rect area = {0, 0, 0, 150, 90};
        work_reset(test_work());
        assert_ok(
            shores_find(&found, test_work(), area, 1, &all.list, WATER_LAKE, (water_reach){9}));
        for (int j = 0; j < area.height; j++)
            for (int i = 0; i < area.width; i++) {
                double edge = 9;
                for (const water_point *p = all.points; p < all.points + all.list.count; p++)
                    edge = fmin(edge, hypot(p->x - i, p->z - j) - p->radius);
                assert_near(found.edge ? fmin(9, found.edge[rect_index(area, i, j)]) : 9, edge,
                            0.002);
            }
    }
}
