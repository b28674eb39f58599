/* Pads, paths, boxes, capsules, inner radii and `restore`, as brushes. */
#include <stdio.h>

#include "core/objects/settle.h"
#include "tests/unit/edited.h"
#include "tests/unit/solids.h"

#define HILLS                                                                        \
    "'layers': [{'type': 'noise', 'wavelength': 200, 'amplitude': 25, 'base': 60}]," \
    " 'range': [-200, 300], 'materials': [{'name': 'grass'},"                        \
    " {'name': 'gravel', 'where': [{'height': {'min': 999}}]}],"                     \
    " 'objects': [{'kind': 'tree', 'per_hectare': 200, 'radius': 2}]"

#define DIG "'brush': 'sculpt', 'target': 'volume', 'strength': -100"
#define ROOM "'center': [0.3, -20.2, 0.6], 'size': [20, 5, 12], 'yaw': 0.5"
#define EDIT_STEP_M (1.0 / EDIT_UNITS)

static const world *hills(void)
{
    return world_of("{" HILLS "}");
}

static const world *plain(void)
{
    return world_of("{'range': [-200, 200], 'sea_level': -200}");
}

static object_list objects_in(const world *wd, int64_t x, int64_t z)
{
    object_list list;
    rect tile = world_tile(wd, 0, x, z);
    assert_ok(objects_of_tile(wd, test_work(), tile, &list));
    assert_ok(objects_settle(wd, test_work(), tile, &list));
    return list;
}

static void assert_same_objects(const world *a, const world *b, int64_t x, int64_t z)
{
    object_list first = objects_in(a, x, z), second = objects_in(b, x, z);
    assert_int_equal(first.count, second.count);
    for (size_t k = 0; k < first.count; k++) {
        assert_true(first.items[k].x == second.items[k].x);
        assert_near(first.items[k].y, second.items[k].y, 1e-3);
    }
}

static vec3 hit_from(const world *wd, vec3 origin, vec3 way)
{
    ray_hit hit = cast_ray(wd, origin, way);
    assert_true(hit.found);
    return vec3_along(origin, vec3_unit(way), hit.distance);
}

TEST(a_brush_builds_what_the_same_feature_of_a_recipe_does)
{
    static const char *const features[] = {
        "'pad', 'center': [10.5, -3], 'size': [200, 120], 'yaw': 0.4, 'shoulder': 40",
        "'pad', 'center': [-30, 55, 20], 'radius': 70, 'shoulder': 0, 'name': 'mill'",
        "'path', 'points': [[-180, -170], [0, 70, 20], [40, -60], [170, 160]], 'width': 7",
        "'path', 'points': [[127.5, -100], [127.5, 100]], 'width': 1, 'shoulder': 0",
    };
    const rect area = {0, -200, -200, 401, 401};
    for (size_t k = 0; k < COUNT_OF(features); k++) {
        const world *brushed =
            edited(hills(), 1, "{'brush': %s, 'material': 'gravel'}", features[k]);
        const world *featured =
            world_of("{" HILLS ", 'features': [{'type': %s, 'material': 'gravel'}]}", features[k]);
        work_reset(test_work());
        surface got = fill(brushed, area, SURFACE_WEIGHTS),
                wanted = fill(featured, area, SURFACE_WEIGHTS);
        double paved = 0;
        FOR_EACH_SAMPLE (at, area) {
            assert_near(got.height[at], wanted.height[at], EDIT_STEP_M);
            assert_near(got.weights[1][at], wanted.weights[1][at], 1e-4);
            paved += got.weights[1][at];
        }
        assert_true(paved > 100);

        work_reset(test_work());
        assert_true(objects_in(brushed, 0, 0).count < objects_in(hills(), 0, 0).count);
        for (int tile = 0; tile < 4; tile++)
            assert_same_objects(brushed, featured, -(tile % 2), -(tile / 2));
    }
}

TEST(a_pad_is_level_at_the_height_of_the_edited_ground_on_any_recipe)
{
    const world *worlds[] = {hills(), built_in_world("peaks"), built_in_world("hills")};
    for (size_t k = 0; k < COUNT_OF(worlds); k++) {
        place p = land_place(worlds[k], 0);
        int64_t x = (int64_t)p.x_m, z = (int64_t)p.z_m;
        const world *raised = edited(
            p.world, 1, "{'brush': 'sculpt', 'center': [%d, 0, %d], 'radius': 60, 'strength': 9}",
            (int)x, (int)z);
        const world *level = edited(
            raised, 1, "{'brush': 'pad', 'center': [%d, %d], 'radius': 150}", (int)x, (int)z);
        float height = height_at(raised, 0, x, z);
        surface s = fill(level, (rect){0, x - 150, z - 150, 301, 301}, SURFACE_HEIGHT);
        FOR_EACH_CELL (i, y, j, box_of(s.area))
            if (hypot((double)(i - x), (double)(j - z)) <= 150)
                assert_near(s.height[rect_index(s.area, i, j)], height, 1e-4);
        work_reset(test_work());
    }
}

TEST(a_long_diagonal_road_has_an_even_grade_and_small_changes_that_hold_it)
{
    const world *before = hills();
    const world *road =
        edited(before, 1, "{'brush': 'path', 'points': [[0, 40, 0], [4000, 90, 4000]]}");
    for (int64_t at = 0; at <= 4000; at += 25)
        assert_near(height_at(road, 0, at + 1, at - 1), 40 + (double)at / 80, 1e-3);

    const batch_result *result = result_of(road);
    int64_t reached = 0, moved = 0, held = 0;
    for (const draft_block *b = result->draft.first; b; b = b->next)
        for (size_t at = 0; b->key.target == TARGET_SURFACE && !b->key.lod && at < 32 * 32; at++)
            moved += b->cells[at] != 0;
    FOR_EACH_ITEM (const change, c, &result->changes) {
        int32_t *edits;
        if (c->target != TARGET_SURFACE)
            continue;
        reached += (int64_t)c->samples.area.width * c->samples.area.height;
        assert_ok(edits_read(road->edits, test_work(), TARGET_SURFACE, 0, 1, c->samples, &edits));
        surface s = fill(road, c->samples.area, SURFACE_HEIGHT);
        FOR_EACH_SAMPLE (at, s.area) {
            held += edits && edits[at];
            assert_between(s.height[at], c->heights.min - 1e-3, c->heights.max + 1e-3);
        }
        work_reset(test_work());
    }
    assert_int_equal(held, moved);
    assert_true(reached < 4000 * 4000 / 20);
}

TEST(a_room_stays_where_it_is_under_a_pad_and_when_that_is_restored)
{
    const world *room = edited(plain(), 1, "{" DIG ", " ROOM "}");
    const world *pad = edited(room, 1, "{'brush': 'pad', 'center': [0, 30, 0], 'radius': 30}");
    const world *gone = edited(pad, 1, "{'brush': 'restore', 'center': [0, 0, 0], 'radius': 60}");
    assert_near(height_at(pad, 0, 0, 0), 30, 1e-4);
    assert_true(height_at(gone, 0, 0, 0) == 0);
    for (int k = 0; k < 2; k++) {
        assert_near(hit_from(k ? gone : pad, (vec3){1, -20, 1}, (vec3){0, -1, 0}).y, -22.7, 0.01);
        assert_near(hit_from(k ? gone : pad, (vec3){1, -20, 1}, (vec3){0, 1, 0}).y, -17.7, 0.01);
    }
}

TEST(a_stroke_has_its_full_strength_within_the_inner_radius)
{
    const char *stroke = "{'brush': 'sculpt', 'center': [0, 0, 0], 'radius': 20, 'strength': 8, "
                         "'falloff': 'linear', 'inner_radius': %d}";
    const world *ramp = edited(plain(), 1, stroke, 12), *step = edited(plain(), 1, stroke, 20);
    for (int x = 0; x < 24; x++) {
        assert_near(height_at(ramp, 0, x, 0), MAX(0, MIN(8, 20 - x)), 1e-4);
        assert_near(height_at(step, 0, x, 0), x < 20 ? 8 : 0, 1e-4);
    }
    const world *painted = edited(hills(), 1,
                                  "{'brush': 'paint', 'center': [0, 0, 0], 'radius': 20, "
                                  "'inner_radius': 12, 'material': 'gravel'}");
    surface s = fill(painted, (rect){0, 12, 0, 9, 1}, SURFACE_WEIGHTS);
    for (int k = 0; k <= 2; k++)
        assert_near(s.weights[1][4 * k], 1 - k / 2.0, 1e-4);
}

TEST(a_turned_box_has_flat_faces_where_its_size_says)
{
    const vec3 middle = {0.3, -20.2, 0.6};
    const vec3 axes[] = {{cos(0.5), 0, -sin(0.5)}, {0, 1, 0}, {sin(0.5), 0, cos(0.5)}};
    const double half[] = {10, 2.5, 6};
    const world *room = edited(plain(), 1, "{" DIG ", " ROOM "}");
    const world *block =
        edited(world_of("{'range': [-200, 200], 'layers': [{'type': 'noise', 'wavelength': 99,"
                        " 'amplitude': 1, 'base': -99}]}"),
               1, "{'brush': 'sculpt', 'target': 'volume', 'strength': 100, " ROOM "}");

    for (int k = 0; k < 300; k++) {
        int face = k % 3, side = k % 2 ? 1 : -1;
        vec3 from = middle, way = vec3_along((vec3){0}, axes[face], side);
        for (int axis = 0; axis < 3; axis++)
            if (axis != face)
                from = vec3_along(from, axes[axis],
                                  (half[axis] - 2) * (double)random_between(-100, 100) / 100);
        for (int is_built = 0; is_built < 2; is_built++) {
            vec3 hit = hit_from(is_built ? block : room, from, way);
            assert_near(vec3_dot(vec3_minus(hit, middle), way), half[face], 0.005);
        }
    }
}

TEST(a_box_on_the_samples_has_sharp_edges)
{
    const world *room = edited(hills(), 1, "{" DIG ", 'center': [0, 0, 0], 'size': [8, 4, 6]}");
    const box around = {{0, -6, -6, 13, 13}, -6, 13};
    const float *density = density_over(room, around);
    FOR_EACH_CELL (x, y, z, around)
        assert_int_equal(density[box_index(around, x, y, z)] <= 0,
                         llabs(x) <= 4 && llabs(y) <= 2 && llabs(z) <= 3);
}

TEST(a_capsule_is_a_clear_round_tunnel_between_its_points)
{
    const vec3 from = {-60, -20, -40}, run = {150, -15, 110}, aside = {110, 0, -150};
    const world *tunnel =
        edited(plain(), 1,
               "{" DIG
               ", 'center': [-60, -20, -40], 'to': [90, -35, 70], 'radius': 4, 'inner_radius': 3}");
    assert_near(cast_ray(tunnel, from, run).distance, sqrt(vec3_dot(run, run)) + 3, 0.2);
    for (int k = 0; k <= 20; k++)
        assert_near(cast_ray(tunnel, vec3_along(from, run, k / 20.0), aside).distance, 3, 0.1);
}

TEST(every_brush_of_the_volume_keeps_to_its_box_or_capsule)
{
    static const char *const brushes[] = {"'sculpt', 'strength': -5",
                                          "'flatten', 'normal': [1, 2, 0]", "'smooth'",
                                          "'paint', 'material': '1'"};
    static const char *const shapes[] = {"'size': [60, 8, 3]", "'to': [30, %g, 0], 'radius': 4"};
    const world *before = hills();
    double y = height_at(before, 0, 20, 0);
    for (size_t k = 0; k < 2 * COUNT_OF(brushes); k++) {
        char shape[80];
        snprintf(shape, sizeof shape, shapes[k % 2], y);
        const world *after =
            edited(before, 1, "{'brush': %s, 'target': 'volume', 'center': [0, %g, 0], %s}",
                   brushes[k / 2], y, shape);
        box all = {0};
        for (const draft_block *b = result_of(after)->draft.first; b && !b->key.lod; b = b->next)
            all = box_around(all, b->changed);
        assert_in_range(all.area.x + all.area.width, 20, 35);
        assert_in_range(all.area.height, 1, 9);
    }
}

static status count_block(void *count, block_key key, const void *cells)
{
    (void)key, (void)cells;
    ++*(int *)count;
    return STATUS_OK;
}

static int blocks_of(const world *wd, edit_target target)
{
    int count = 0;
    for (int lod = 0; lod <= MAX_LOD; lod++) {
        box around = {{lod, -128, -128, 256, 256}, -128, 256};
        around = target == TARGET_VOLUME ? around : box_of(around.area);
        assert_ok(
            wd->edits->visit(wd->edits, blocks_over(target, 0, 3, around), count_block, &count));
    }
    return count;
}

TEST(restoring_leaves_no_block_at_any_lod_and_brings_the_trees_back)
{
    const world *before = hills();
    const world *built = edited(
        before, 1,
        "{" DIG ", " ROOM "}, {'brush': 'paint', 'target': 'volume', 'material': '1', " ROOM "},"
        "{'brush': 'pad', 'center': [9, 9], 'radius': 30, 'material': 'gravel'},"
        "{'brush': 'sculpt', 'center': [0, 0, 0], 'radius': 70, 'strength': -7}");
    const world *above =
        edited(built, 1, "{'brush': 'restore', 'center': [0, 0, 0], 'radius': 70}");
    assert_true(blocks_of(built, TARGET_SURFACE) > 0);
    assert_int_equal(blocks_of(above, TARGET_SURFACE), 0);
    assert_true(blocks_of(above, TARGET_VOLUME) > 0);
    assert_same_objects(above, before, 0, 0);

    const world *all = edited(above, 1, "{'brush': 'restore', 'target': 'volume', " ROOM "}");
    assert_int_equal(blocks_of(all, TARGET_VOLUME), 0);

    const world *bare = edited(
        built, 1, "{'brush': 'restore', 'center': [0, 0, 0], 'radius': 70, 'objects': false}");
    assert_int_equal(objects_in(bare, 0, 0).count, objects_in(built, 0, 0).count);
    assert_true(objects_in(bare, 0, 0).count < objects_in(before, 0, 0).count);
}

TEST(restoring_in_part_scales_the_edits)
{
    const world *raised = edited(plain(), 1, "{'brush': 'pad', 'center': [0, 8, 0], 'radius': 50}");
    const world *half = edited(raised, 1,
                               "{'brush': 'restore', 'center': [0, 0, 0], 'radius': 20, "
                               "'inner_radius': 10, 'strength': 0.5}");
    assert_near(height_at(half, 0, 10, 0), 4, 1e-4);
    assert_near(height_at(half, 0, 15, 0), 6, 1e-4);
    assert_near(height_at(half, 0, 20, 0), 8, 1e-4);
}

TEST(shapes_and_features_that_cannot_be_built_are_refused_with_the_cause)
{
#define SMOOTH "'brush': 'smooth', 'center': [0, 0, 0], "
    static const char *const cases[][2] = {
        {"{" SMOOTH "'target': 'volume'}", "radius is missing"},
        {"{" SMOOTH "'radius': 4, 'inner_radius': 5}", "inner_radius is 5"},
        {"{" SMOOTH "'radius': 4, 'yaw': 1}", "no size"},
        {"{" SMOOTH "'radius': 4, 'size': [2, 2, 2]}", "radius is for round strokes"},
        {"{" SMOOTH "'to': [1, 1, 1], 'size': [2, 2, 2]}", "to is for round strokes"},
        {"{" SMOOTH "'falloff': 'linear', 'size': [2, 2, 2]}", "falloff is for round strokes"},
        {"{" SMOOTH "'size': [2, 2, 0.5]}", "size[2] is 0.5"},
        {"{" SMOOTH "'radius': 4, 'to': [0, 0, 1e9]}", "along z, but at most 512"},
        {"{" SMOOTH "'target': 'volume', 'size': [100, 100, 100]}", "at most 1048576"},
        {"{" SMOOTH "'target': 'volume', 'radius': 4, 'to': [0, 201, 0]}", "to is at a height"},
        {"{'brush': 'pad', 'center': [0, 0]}", "neither radius nor size"},
        {"{'brush': 'pad', 'center': [0, 201, 0], 'radius': 9}", "center: is at a height of 201"},
        {"{'brush': 'pad', 'center': [0, 0], 'radius': 500}", "1040 m across"},
        {"{'brush': 'pad', 'center': [0, 0], 'radius': 5, 'material': 'tar'}", "tar"},
        {"{'brush': 'path', 'points': [[0, 0], [0, 0]]}", "must lead somewhere"},
        {"{'brush': 'path', 'points': [[0, 0], [1e12, 0]]}", "points[1]: x is"},
        {"{'brush': 'path', 'points': [[0, 0], [17000, 0]]}", "at most 16384"},
        {"{'brush': 'path', 'points': [[0, 0], [16000, 0]], 'shoulder': 500}", "split it"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        assert_edit_refused(plain(), cases[k][0], cases[k][1]);
}
