#include <stdio.h>
#include <string.h>

#include "core/features/nearby.h"
#include "core/objects/settle.h"
#include "core/queries/points.h"
#include "core/queries/spawn.h"
#include "core/surface/feature_lines.h"
#include "core/surface/river_lines.h"
#include "core/volume/density.h"
#include "tests/unit/edited.h"

#define HILLS                                                                              \
    "'sea_level': -500, 'layers': [{'type': 'noise', 'wavelength': 300, 'amplitude': 30, " \
    "'octaves': 5, 'base': 100}]"
#define RIVERS "'layers': [{'type': 'landscape'}]"
#define SNOW 3

static ground_point point(const world *wd, double x, double z)
{
    ground_point p;
    work_reset(test_work());
    assert_ok(points_query(wd, test_work(), &(point2){x, z}, 1, &p));
    return p;
}

static float height(const world *wd, double x, double z)
{
    return point(wd, x, z).height;
}

static const world *natural(const world *wd)
{
    world *copy = test_memory(1, sizeof *copy);
    *copy = world_natural(wd);
    return copy;
}

static const alignment *path_of(const world *wd, int index)
{
    return &wd->recipe->layout->features[index];
}

/* The ground at a station of a path, so far to its right. */
static float beside(const world *wd, int index, double station_m, double aside_m)
{
    point2 at = alignment_place(path_of(wd, index), station_m);
    point2 way = point2_minus(alignment_place(path_of(wd, index), station_m + 0.01), at);
    return height(wd, at.x - 100 * way.z * aside_m, at.z + 100 * way.x * aside_m);
}

/* Over any two metres of a line along a path. */
static double steepest(const world *wd, int index, double aside_m)
{
    double most = 0;
    for (int s = 0; s + 2 < alignment_length(path_of(wd, index)); s++)
        most = fmax(most, fabs(beside(wd, index, s + 2, aside_m) - beside(wd, index, s, aside_m)));
    return most / 2;
}

static const char *text_of(buffer *b)
{
    assert_ok(buffer_status(b));
    return until_test_ends(b->bytes, free);
}

TEST(a_pad_is_level_to_its_corners_at_any_yaw_and_leaves_the_rest_alone)
{
    for (int turn = -6; turn <= 6; turn++) {
        double yaw = turn * 0.93, c = cos(yaw), s = sin(yaw);
        const world *wd = world_of("{" HILLS ", 'features': [{'type': 'pad', 'center': [7.3, -4], "
                                   "'size': [80, 30], 'yaw': %g, 'shoulder': 10, "
                                   "'material': 'snow'}]}",
                                   yaw);
        float level = height(natural(wd), 7.3, -4);
        for (int u = -40; u <= 40; u += 10)
            for (int v = -15; v <= 15; v += 15) {
                ground_point p = point(wd, 7.3 + u * c + v * s, -4 - u * s + v * c);
                assert_near(p.height, level, 1e-4);
                assert_between(p.weights[SNOW], abs(u) < 40 && !v ? 0.9999 : 0.4, 1.0001);
            }
        double x = 7.3 + 27 * s, z = -4 + 27 * c;
        assert_true(height(wd, x, z) == height(natural(wd), x, z));
        assert_near(point(wd, x, z).weights[SNOW], 0, 0);
    }
}

TEST(a_material_shows_over_a_gradient)
{
    const world *wd = world_of("{" HILLS ", 'gradient': [{'height': 0, 'color': '#000000'}], "
                               "'features': [{'type': 'pad', 'center': [0, 0], 'radius': 5, "
                               "'material': 'snow'}]}");
    surface s = fill(wd, (rect){0, 0, 0, 10, 1}, SURFACE_COLOR);
    assert_int_equal(s.color[5], 0xf8f5f2);
    assert_int_equal(s.color[6], 0);
}

TEST(a_shoulder_has_no_step_and_a_high_pad_widens_the_range)
{
    const world *wd = world_of("{'features': [{'type': 'pad', 'center': [0, 300, 0], 'radius': 20, "
                               "'shoulder': 200}]}");
    assert_true(wd->recipe->range.max > 300);
    for (int x = 0; x < 230; x++)
        assert_between(height_at(wd, 0, x, 0) - height_at(wd, 0, x + 1, 0), 0, 2.3);
    for (int lod = 0; lod < 10; lod++)
        assert_near(height_at(wd, lod, 0, 0), 300, 0);
    assert_near(height_at(wd, 0, 220, 0), 0, 0);
}

TEST(a_path_is_level_across_with_an_even_grade_through_its_points)
{
    const world *wd = world_of("{" HILLS ", 'features': [{'type': 'path', 'width': 7, "
                               "'points': [[0, 0], [200, 120, 60], [260, 300]]}]}");
    const knot *k = path_of(wd, 0)->profile.items;
    float ends[] = {height(natural(wd), 0, 0), 120, height(natural(wd), 260, 300)};
    assert_near(height(wd, 200, 60), 120, 0.03);

    for (int span = 0; span < 2; span++)
        for (int n = 1; n < 50; n++) {
            double s = k[span].station_m + (k[span + 1].station_m - k[span].station_m) * n / 50;
            for (int side = -1; side <= 1; side++)
                assert_near(beside(wd, 0, s, 3.5 * side),
                            lerp(ends[span], ends[span + 1], (float)n / 50), side ? 0.03 : 0.01);
        }
}

TEST(switchbacks_keep_their_grade_where_their_legs_come_close)
{
    for (int gap = 6; gap <= 24; gap *= 2) {
        buffer points = {0};
        double y = 80, x = 0, z = 0;
        for (int k = 0; k < 24; k++) {
            buffer_printf(&points, "%s[%g, %.9g, %g]", k ? "," : "", x, y, z);
            double dx = k % 6 == 5 ? 0 : k / 6 % 2 ? -12 : 12, dz = dx != 0 ? 0 : gap;
            x += dx, z += dz, y += 0.1 * hypot(dx, dz);
        }
        const world *wd = world_of("{" HILLS ", 'features': [{'type': 'path', 'width': 4, "
                                   "'points': [%s]}]}",
                                   text_of(&points));
        assert_between(steepest(wd, 0, 0), 0.09, gap < 12 ? 0.14 : 0.105);
    }
}

TEST(a_path_meets_a_pad_without_a_step_whichever_comes_first)
{
    const char *pad = "{'type': 'pad', 'center': [0, 90, 0], 'size': [100, 60], 'yaw': 0.3}";
    const char *path = "{'type': 'path', 'points': [[0, 0], [250, 110, 40]]}";
    for (int first = 0; first < 2; first++) {
        const world *wd =
            world_of("{" HILLS ", 'features': [%s, %s]}", first ? pad : path, first ? path : pad);
        assert_near(height(wd, 40, 6), 90, 1e-4);
        assert_between(steepest(wd, first, 0), 0.09, 0.11);
        assert_between(steepest(wd, first, 2.5), 0.09, 0.2);
        assert_between(steepest(wd, first, -2.5), 0.09, 0.2);
    }
}

TEST(paths_that_cross_branch_or_run_together_join_the_earlier_one)
{
    buffer dense = {0};
    for (int z = -300; z <= 300; z += 10)
        buffer_printf(&dense, "%s[100, 111, %d]", z > -300 ? "," : "", z);
    const world *wd = world_of(
        "{" HILLS ", 'features': [{'type': 'path', 'points': [[-200, 95, 0], [200, 111, 0]]},"
        "{'type': 'path', 'points': [[-100, 104, -150], [-60, 104, 150]]},"
        "{'type': 'path', 'points': [[0, 0], [0, 105, 100]]},"
        "{'type': 'path', 'points': [%s]},"
        "{'type': 'path', 'points': [[-190, 5], [-120, 4]]}]}",
        text_of(&dense));
    for (int x = -198; x < 198; x++)
        assert_near(height(wd, x, 0), 103 + x * 0.04, 0.03);
    for (int k = 1; k < 5; k++)
        assert_between(steepest(wd, k, 0), 0.015, 0.06);
    assert_near(height(wd, 100, 290), 111, 1e-3);
}

TEST(the_end_of_a_long_chain_of_branches_is_cheap_and_the_same_with_any_memo)
{
    buffer all = {0};
    for (int k = 0; k < 5000; k++)
        buffer_printf(&all, "%s{'type': 'path', 'points': [[%d, %d], [%d, %d]]}", k ? "," : "",
                      (k + 1) / 2 * 40, k / 2 * 40, (k + 1) / 2 * 40 + (k % 2 ? 0 : 60),
                      k / 2 * 40 + (k % 2 ? 60 : 0));
    const world *wd = world_of("{" HILLS ", 'features': [%s]}", text_of(&all));
    rect end = {0, 99980, 99950, 40, 40};
    surface usual = fill(wd, end, SURFACE_HEIGHT), forgetful;

    memo *none = memo_create(0);
    work *w = work_create_sharing(isa_best(), SCRATCH_BYTES, none);
    assert_ok(surface_fill(wd, w, end, SURFACE_HEIGHT, &forgetful));
    assert_surfaces_agree(&usual, &forgetful);
    assert_in_range(WORK_BUDGET - w->budget, 1, 5000000);
    work_destroy(w);
    memo_destroy(none);
}

static int64_t cost_of_tile(const world *wd)
{
    work *w = work_create(isa_best());
    assert_ok(surface_fill(wd, w, world_tile(wd, 0, 0, 0), SURFACE_COLOR, &(surface){0}));
    int64_t spent = WORK_BUDGET - w->budget;
    work_destroy(w);
    return spent;
}

TEST(features_elsewhere_cost_a_tile_nothing)
{
    const char *near = "{'type': 'path', 'points': [[0, 0], [200, 90]], 'material': 'snow'}";
    buffer far = {0};
    for (int k = 0; k < 10000; k++)
        buffer_printf(&far, ",{'type': 'pad', 'center': [%d, %d], 'radius': 30}",
                      k % 100 * 900 - 45400, k / 100 * 900 - 45400);
    assert_int_equal(cost_of_tile(world_of("{" HILLS ", 'features': [%s%s]}", near, text_of(&far))),
                     cost_of_tile(world_of("{" HILLS ", 'features': [%s]}", near)));
}

/* A point of a river some metres wide, and the way straight across it. */
static river_point find_river(point2 *across)
{
    const world *wd = world_of("{" RIVERS "}");
    for (int x = 0;; x++) {
        river_lines lines;
        work_reset(test_work());
        assert_true(x < 100);
        assert_ok(river_lines_of_tile(wd, test_work(), world_tile(wd, 5, x, 0), &lines));
        for (const river_point *p = lines.points; p < lines.points + lines.count; p++)
            if (!p->ends_line && p->level > 20 && p->width > 8 && p[1].level < p->level) {
                double length = hypot(p[1].x - p->x, p[1].z - p->z);
                *across = (point2){(p->z - p[1].z) / length, (p[1].x - p->x) / length};
                return *p;
            }
    }
}

static rect square_at(double x, double z, int reach)
{
    return rect_grown((rect){0, floor_int(x), floor_int(z), 1, 1}, reach);
}

static void assert_no_water_hangs(const surface *s)
{
    size_t stride = rect_stride(s->area);
    FOR_EACH_CELL (x, y, z, box_of(rect_grown(s->area, -1))) {
        size_t at = rect_index(s->area, x, z);
        const size_t around[] = {at - 1, at + 1, at - stride, at + stride};
        assert_false(s->water[at] <= s->height[at]);
        for (int k = 0; k < 4 && isnan(s->water[at]); k++)
            assert_false(s->water[around[k]] > s->height[at] + 0.3f);
    }
}

TEST(a_path_leaves_a_river_alone_and_lists_the_crossing)
{
    point2 way;
    river_point r = find_river(&way);
    for (int above = -3; above <= 3; above += 6) {
        float deck = r.level + (float)above;
        const world *wd = world_of(
            "{" RIVERS ", 'features': [{'type': 'path', 'material': 'snow', 'points': "
            "[[%.3f, %.3f, %.3f], [%.3f, %.3f, %.3f]]}]}",
            r.x - 50 * way.x, deck, r.z - 50 * way.z, r.x + 50 * way.x, deck, r.z + 50 * way.z);
        rect area = square_at(r.x, r.z, 70);
        surface with = fill(wd, area, SURFACE_WEIGHTS);
        surface without = fill(natural(wd), area, SURFACE_WEIGHTS);
        assert_no_water_hangs(&with);
        FOR_EACH_SAMPLE (at, area) {
            assert_memory_equal(&with.water[at], &without.water[at], sizeof(float));
            assert_true(isnan(with.water[at]) ||
                        (with.height[at] == without.height[at] && with.weights[SNOW][at] == 0));
        }

        feature_lines lines;
        assert_ok(feature_lines_of_tile(wd, test_work(), square_at(r.x, r.z, 1), &lines));
        assert_int_equal(lines.crossings.count, 1);
        crossing c = lines.crossings.items[0];
        assert_near(c.water_level, r.level, 0.5);
        assert_near(hypot(c.ends[0].x - c.ends[1].x, c.ends[0].z - c.ends[1].z), r.width + 2, 4);
        for (int k = 0; k < 2 && above > 0; k++) {
            assert_near(c.ends[k].y, deck, 1e-3);
            assert_near(height(wd, c.ends[k].x, c.ends[k].z), deck, 0.01);
        }
    }
}

TEST(a_pad_on_water_is_dry_and_level_and_no_water_hangs_beside_it)
{
    point2 way;
    river_point r = find_river(&way);
    for (int is_sunk = 0; is_sunk < 2; is_sunk++) {
        char y[32] = "";
        if (is_sunk)
            snprintf(y, sizeof y, "%.3f,", r.level - 4);
        const world *wd = world_of("{" RIVERS ", 'features': [{'type': 'pad', 'size': [30, 30], "
                                   "'center': [%.3f, %s %.3f]}]}",
                                   r.x, y, r.z);
        surface top = fill(wd, square_at(r.x, r.z, 14), SURFACE_WATER);
        assert_near(top.height[0], r.level + (is_sunk ? -4 : 0.5), 0.2);
        FOR_EACH_SAMPLE (at, top.area)
            assert_true(top.height[at] == top.height[0] && isnan(top.water[at]));

        surface whole = fill(wd, square_at(r.x, r.z, 60), SURFACE_COLOR);
        assert_no_water_hangs(&whole);
        for (int k = 0; k < 40; k++) {
            rect part = square_at(r.x + (double)random_between(-50, 50),
                                  r.z + (double)random_between(-50, 50), k % 9);
            surface s = fill(wd, part, SURFACE_COLOR);
            assert_surfaces_agree(&whole, &s);
        }
    }
}

TEST(a_path_is_a_causeway_through_pools)
{
#define SWAMP "'layers': [{'type': 'landscape'}, {'type': 'pools'}]"
    point2 way;
    river_point r = find_river(&way);
    const world *swamp = world_of("{" SWAMP "}"), *drained = world_of("{" RIVERS "}");
    ground_point found = {0};
    for (int tries = 0; !(found.water > 1) || !isnan(point(drained, r.x, r.z).water); tries++) {
        assert_true(tries < 5000);
        r.x += (double)random_between(-300, 300), r.z += (double)random_between(-300, 300);
        found = point(swamp, r.x, r.z);
    }
    const world *wd = world_of("{" SWAMP ", 'features': [{'type': 'path', "
                               "'points': [[%.3f, %.3f], [%.3f, %.3f]]}]}",
                               r.x, r.z, r.x + 100, r.z);
    assert_near(height(wd, r.x, r.z), found.water + 0.5, 0.05);
    assert_true(isnan(point(wd, r.x, r.z).water));
}

TEST(every_rectangle_and_instruction_set_agrees)
{
    const world *wd = world_from_file("tests/exact/recipes/every-feature.json");
    for (int lod = 0; lod < 6; lod++) {
        work_reset(test_work());
        surface whole = fill(wd, (rect){lod, -50, -50, 100, 100}, SURFACE_COLOR);
        for (int k = 0; k < 60; k++) {
            test_work()->isa = isa_supported(k % 3) ? (isa)(k % 3) : ISA_BASELINE;
            rect part = {lod, random_between(-40, 30), random_between(-40, 30),
                         (int)random_between(1, 35), (int)random_between(1, 9)};
            surface s = fill(wd, part, SURFACE_COLOR);
            assert_surfaces_agree(&whole, &s);
        }
    }
}

static object_list objects_at(const world *wd, int lod)
{
    object_list list;
    assert_ok(objects_of_tile(wd, test_work(), world_tile(wd, lod, 0, 0), &list));
    return list;
}

TEST(objects_keep_off_by_their_footprint_and_the_others_keep_their_places)
{
    const char *kinds =
        "'objects': [{'kind': 'pine', 'radius': 1.5, 'per_hectare': 300, "
        "'slope': {'max': 20}}, {'kind': 'hut', 'radius': 6, 'per_tile': [30, 30]}]";
    const world *before = world_of("{" HILLS ", %s}", kinds);
    const world *after = world_of(
        "{" HILLS ", %s, 'features': [{'type': 'pad', 'center': [80, 80], 'radius': 40},"
        "{'type': 'path', 'points': [[-50, 200], [5000, 200]], 'width': 0.5, 'shoulder': 0}]}",
        kinds);
    for (int lod = 0; lod < 3; lod++) {
        object_list all = objects_at(before, lod), left = objects_at(after, lod);
        const object *next = left.items;
        for (const object *o = all.items; o < all.items + all.count; o++) {
            double gap = fmin(hypot(o->x - 80, o->z - 80) - 40, fabs(o->z - 200) - 0.25);
            if (gap < o->radius + 0.004)
                continue;
            assert_true(next < left.items + left.count);
            assert_true(object_ids_equal(next->id, o->id));
            assert_true(next->x == o->x && next->z == o->z && (gap < 30 || next->y == o->y));
            ground_point p;
            assert_ok(points_query(after, test_work(), &(point2){o->x, o->z}, 1, &p));
            assert_true(lod > 0 || next->y == p.height);
            next++;
        }
        assert_true(next == left.items + left.count && left.count < all.count);
    }
}

/* The columns of a square in which the two samples below the ground are not both rock, or the two
 * above it not both air. */
static int broken_columns(const world *wd, rect area, float level)
{
    box around = {area, floor_int(level) - 1, 4};
    float *density;
    int broken = 0;
    work_reset(test_work());
    assert_ok(density_unedited(wd, test_work(), around, &density));
    FOR_EACH_CELL (x, y, z, around)
        broken += (density[box_index(around, x, y, z)] > 0) != ((float)y < level);
    return broken;
}

TEST(caves_and_overhangs_open_no_hole_in_a_pad)
{
    const char *volume = "'caves': {'spacing': 40, 'depth': 8, 'entrances': 0.5}, 'overhangs': {}";
    const char *plain = "'layers': [{'type': 'noise', 'amplitude': 0, 'base': 100.5}]";
    rect top = {0, -100, -100, 201, 201};
    assert_true(broken_columns(world_of("{%s, %s}", plain, volume), top, 100.5f) > 100);
    for (int level = 80; level <= 110; level += 5) {
        const world *wd = world_of("{%s, %s, 'features': [{'type': 'pad', 'size': [200, 200], "
                                   "'center': [0, %d.5, 0], 'shoulder': 0}]}",
                                   plain, volume, level);
        assert_int_equal(broken_columns(wd, top, (float)level + 0.5f), 0);
    }
}

TEST(edits_lie_on_top_of_features_and_the_spawn_follows_them)
{
    const world *wd = world_of("{" HILLS ", 'spawn': [3, 4], 'features': [{'type': 'pad', "
                               "'center': [0, 90, 0], 'radius': 30, 'material': 'snow'}]}");
    spawn_point spawn;
    assert_ok(spawn_find(wd, test_work(), &spawn));
    assert_true(spawn.position[0] == 3 && spawn.position[1] == 90 && spawn.position[2] == 4);
    assert_near(hypot(spawn.facing[0], spawn.facing[1]), 1, 1e-6);

    wd = edited(wd, 1,
                "{'brush': 'sculpt', 'center': [3, 0, 4], 'radius': 5, 'strength': 2},"
                "{'brush': 'paint', 'center': [3, 0, 4], 'radius': 5, 'material': 'stone'}");
    assert_ok(spawn_find(wd, test_work(), &spawn));
    assert_near(spawn.position[1], 92, 0.01);
    assert_near(point(wd, 3, 4).weights[2], 1, 0.01);
    assert_near(point(wd, 20, 4).weights[SNOW], 1, 1e-6);

    assert_ok(spawn_find(world_of("{'spawn': [1, 20, 3]}"), test_work(), &spawn));
    assert_near(spawn.position[1], 20, 0);
}

TEST(bad_features_are_refused_with_their_place_and_the_cause)
{
#define PAD(keys) "{'range': [-9, 9], 'features': [{'type': 'pad', " keys "}]}"
#define PATH(points) "{'features': [{'type': 'path', 'points': " points "}]}"
    assert_refused(PAD("'center': [0, 0]"), "features[0]: has neither radius nor size");
    assert_refused(PAD("'center': [0, 0], 'radius': 1, 'size': [1, 1]"), "has both");
    assert_refused(PAD("'center': [0], 'radius': 1"), "features[0].center is");
    assert_refused(PAD("'center': [0, null], 'radius': 1"), "features[0].center[1] is");
    assert_refused(PAD("'center': [0, 10, 0], 'radius': 1"), "within the range [-9, 9]");
    assert_refused(PAD("'center': [0, 1e10], 'radius': 1"), "of the origin");
    assert_refused(PAD("'center': [0, 0], 'size': [1, 2], 'yaw': 45"), "features[0].yaw is 45");
    assert_refused(PAD("'center': [0, 0], 'radius': 1, 'material': 'tar'"), "tar");
    assert_refused(PATH("[[0, 0]]"), "features[0].points is");
    assert_refused(PATH("[[0, 0], null]"), "features[0].points[1] is");
    assert_refused(PATH("[[0, 0], [0, 5, 0]]"), "must lead somewhere");
    assert_refused(PATH("[[0, 0], [2e9, 0]]"), "straight pieces");
    assert_refused("{'features': [null]}", "features[0] is");
    assert_refused("{'spawn': [1e10, 0]}", "spawn: x is");

    buffer same = {0};
    for (int k = 0; k < 3000; k++)
        buffer_printf(&same, "%s{'type': 'path', 'points': [[0, 0], [500, 0]]}", k ? "," : "");
    assert_non_null(
        strstr(refusal_of("{'features': [%s]}", text_of(&same)), "on top of each other"));
}
