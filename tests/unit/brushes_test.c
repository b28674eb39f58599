/* Brushes, on both targets. */
#include <string.h>

#include "core/objects/settle.h"
#include "tests/unit/edited.h"
#include "tests/unit/measures.h"
#include "tests/unit/solids.h"

#define AT "'center': [%.17g, %.17g, %.17g]"
#define IN_VOLUME "'target': 'volume'"

static const char *const brushes[] = {"'brush': 'sculpt', 'strength': 5",
                                      "'brush': 'sculpt', 'strength': -5",
                                      "'brush': 'flatten', 'normal': [1, 3, -1]",
                                      "'brush': 'smooth'", "'brush': 'paint', 'material': '3'"};

static const world *bumps(double base_m)
{
    return world_of(
        "{'tile_size': 64, 'layers': [{'type': 'noise', 'wavelength': 14, 'amplitude': 2,"
        " 'octaves': 3, 'gain': 0.7, 'base': %g}], 'sea_level': -999, 'range': [%g, %g]}",
        base_m, base_m - 200, base_m + 200);
}

static const world *plain(void)
{
    return world_of("{'range': [-200, 200]}");
}

static double ground_under(const world *wd, double x, double y, double z)
{
    ray_hit hit = cast_ray(wd, (vec3){x, y, z}, (vec3){0, -1, 0});
    assert_true(hit.found);
    return y - hit.distance;
}

static bool meshes_differ(const world *a, const world *b, box chunk)
{
    mesh m, n;
    work_reset(test_work());
    assert_ok(chunk_mesh(a, test_work(), chunk, false, &m));
    assert_ok(chunk_mesh(b, test_work(), chunk, false, &n));
    return m.vertex_count != n.vertex_count ||
           memcmp(m.vertices, n.vertices, m.vertex_count * sizeof *m.vertices) != 0;
}

static void assert_corner_holds(const world *before, const world *after, vec3 corner)
{
    box chunks = {{0, floor_int(corner.x / 32) - 1, floor_int(corner.z / 32) - 1, 2, 2},
                  floor_int(corner.y / 32) - 1,
                  2};
    int changed = 0;
    solid s = {0};
    solid_add_chunks(&s, after, chunks, true);
    assert_closed_within(&s, after, chunks);
    FOR_EACH_CELL (x, y, z, chunks)
        changed += meshes_differ(before, after, chunk_samples(0, x, y, z));
    assert_in_range(changed, 4, 8);

    for (int lod = 0; lod < 2; lod++) {
        int64_t x = (int64_t)corner.x >> lod, z = (int64_t)corner.z >> lod;
        surface across = fill(after, (rect){lod, x - 9, z - 9, 19, 19}, SURFACE_COLOR);
        for (int k = 0; k < 4; k++) {
            surface quarter =
                fill(after, (rect){lod, x - k % 2 * 32, z - k / 2 * 32, 33, 33}, SURFACE_COLOR);
            assert_surfaces_agree(&across, &quarter);
        }
    }
}

/* Corners of chunks and of tiles take turns, so that each brush meets both on each side. */
TEST(every_brush_leaves_corners_closed_in_every_octant)
{
    for (int octant = 0; octant < 8; octant++)
        for (size_t k = 0; k < 2 * COUNT_OF(brushes); k++) {
            double out = (k / 2 + (size_t)__builtin_parity((unsigned)octant)) % 2 ? 96 : 128;
            vec3 corner = {octant & 1 ? -out : out, octant & 2 ? -out : out,
                           octant & 4 ? -out : out};
            const world *before = bumps(corner.y);
            assert_corner_holds(before,
                                edited(before, 1, "{%s, 'target': '%s', 'radius': 8, " AT "}",
                                       brushes[k / 2], target_names[k % 2], corner.x, corner.y,
                                       corner.z),
                                corner);
        }
}

TEST(a_stroke_changes_nothing_outside_its_radius)
{
    const world *before = bumps(0);
    const box around = {{0, -12, -12, 25, 25}, -12, 25};
    for (size_t k = 0; k < 2 * COUNT_OF(brushes); k++) {
        const world *after = edited(
            before, 2,
            "{%s, 'target': '%s', 'radius': 7.5, 'falloff': 'constant', 'center': [0.25, 0, -0.5]}",
            brushes[k / 2], target_names[k % 2]);
        const float *old = density_over(before, around), *new = density_over(after, around);
        surface old_top = fill(before, around.area, SURFACE_WEIGHTS),
                new_top = fill(after, around.area, SURFACE_WEIGHTS);
        FOR_EACH_CELL (x, y, z, around) {
            double aside = hypot((double)x - 0.25, (double)z + 0.5);
            size_t at = box_index(around, x, y, z), top = rect_index(around.area, x, z);
            if (hypot(aside, k % 2 ? (double)y : 0) >= 7.5)
                assert_true(old[at] == new[at]);
            if (aside >= 7.5 || k % 2)
                assert_true(old_top.height[top] == new_top.height[top]);
            if (aside >= 8.5 ||
                k % 2) /* Weights follow the slope, which reaches a sample further. */
                assert_int_equal(old_top.packed_weights[0][top], new_top.packed_weights[0][top]);
        }
    }
}

TEST(sculpt_moves_by_its_strength_times_its_falloff)
{
    const char *const falloffs[] = {"smooth", "linear", "constant"};
    const double at_a_quarter[] = {0.84375, 0.75, 1};
    for (int k = 0; k < 3; k++) {
        const world *wd = edited(plain(), 1,
                                 "{'brush': 'sculpt', 'strength': -6, 'radius': 8, 'center': [0, "
                                 "0, 0], 'falloff': '%s'}",
                                 falloffs[k]);
        assert_near(height_at(wd, 0, 0, 0), -6, 0);
        assert_near(height_at(wd, 0, -2, 0), -6 * at_a_quarter[k], 1e-5);
    }
    for (int metres = -1; metres <= 1; metres += 2)
        assert_near(ground_under(edited(plain(), 1,
                                        "{'brush': 'sculpt', " IN_VOLUME
                                        ", 'strength': %d, 'radius': 12, 'center': [0, 0, 0]}",
                                        metres),
                                 0, 9, 0),
                    metres, 0.05);
}

TEST(flatten_gives_a_plane_and_not_stairs)
{
    for (int k = 0; k < 4; k++) {
        double tilt = k / 2 ? 0.37 : 0;
        const world *wd =
            edited(bumps(0), 1,
                   "{'brush': 'flatten', 'target': '%s', 'radius': 16, 'falloff': 'constant',"
                   " 'center': [0, 0.3, 0], 'normal': [%g, 1, %g]}",
                   target_names[k % 2], -tilt, tilt / 2);
        for (int n = 0; n < 40; n++) {
            double x = (double)random_between(-800, 800) / 100,
                   z = (double)random_between(-800, 800) / 100;
            assert_near(ground_under(wd, x, 30, z), 0.3 + tilt * (x - z / 2), 0.002);
        }
    }
}

TEST(flatten_builds_a_wall_in_the_volume)
{
    const world *wd =
        edited(plain(), 1,
               "{'brush': 'flatten', " IN_VOLUME ", 'radius': 12, 'falloff': 'constant',"
               " 'center': [0.4, 0, 0], 'normal': [1, 0, 0]}");
    for (int y = -6; y <= 6; y++)
        assert_near(cast_ray(wd, (vec3){4, y + 0.3, 1.2}, (vec3){-1, 0, 0}).distance, 3.6, 0.002);
}

TEST(smooth_lowers_roughness_and_keeps_the_shape)
{
    const rect area = {0, -8, -8, 16, 16};
    for (int target = 0; target < 2; target++) {
        const world *wd = bumps(0);
        float *before = fill(wd, area, SURFACE_HEIGHT).height, after[16 * 16];
        statistics first = measure_plane(area, before), last = first;
        for (int round = 0; round < 3; round++) {
            wd = edited(wd, 2,
                        "{'brush': 'smooth', 'target': '%s', 'radius': 16, 'falloff': 'constant', "
                        "'center': [0, 0, 0]}",
                        target_names[target]);
            FOR_EACH_CELL (x, y, z, box_of(area))
                after[rect_index(area, x, z)] = (float)ground_under(wd, (double)x, 20, (double)z);
            statistics now = measure_plane(area, after);
            assert_between(now.roughness, 0, 0.95 * last.roughness);
            assert_near(now.mean, first.mean, 0.1);
            assert_between(measure_correlation(area, before, after), 0.7, 1);
            last = now;
        }
    }
}

TEST(a_thousand_faint_strokes_on_a_high_peak_add_up)
{
    const world *peak = bumps(8800); /* Where a float steps by 1 mm. */
    double top = height_at(peak, 0, 0, 0);
    for (int target = 0; target < 2; target++) {
        const world *wd = edited(peak, 1000,
                                 "{'brush': 'sculpt', 'target': '%s', 'strength': 0.0004, "
                                 "'radius': 4, 'falloff': 'constant', " AT "}",
                                 target_names[target], 0.0, top, 0.0);
        assert_near(ground_under(wd, 0, top + 9, 0), top + 0.4, 0.005);
    }
}

TEST(paint_covers_its_share_and_keeps_the_sum)
{
    const rect area = {0, -16, -16, 33, 33};
    const world *wd = bumps(0);
    for (int k = 0; k < 12; k++) {
        float before = fill(wd, (rect){0, k - 6, 0, 1, 1}, SURFACE_WEIGHTS).weights[k % 4][0];
        wd = edited(wd, 1,
                    "{'brush': 'paint', 'material': '%d', 'strength': 0.6, 'radius': 9, 'center': "
                    "[%d, 0, 0]}",
                    k % 4, k - 6);
        assert_near(fill(wd, (rect){0, k - 6, 0, 1, 1}, SURFACE_WEIGHTS).weights[k % 4][0],
                    lerp(before, 1, 0.6f), 1e-5);
    }
    for (rect seen = area; seen.lod < 3; seen.lod++) {
        surface s = fill(wd, seen, SURFACE_WEIGHTS);
        FOR_EACH_SAMPLE (at, seen)
            assert_near(s.weights[0][at] + s.weights[1][at] + s.weights[2][at] + s.weights[3][at],
                        1, 1e-5);
    }
}

TEST(paint_in_the_volume_shows_in_a_listed_chunk)
{
    const world *wd =
        edited(bumps(16), 1,
               "{'brush': 'paint', " IN_VOLUME
               ", 'material': '3', 'radius': 8, 'falloff': 'constant', 'center': [16, 16, 16]}");
    chunk_list list;
    mesh m;
    assert_ok(chunks_list(wd, test_work(), (rect){0, -1, -1, 3, 3}, &list));
    assert_int_equal(list.count, 1);
    assert_ok(chunk_mesh(wd, test_work(),
                         chunk_samples(0, list.items->x, list.items->y, list.items->z), false, &m));
    for (const mesh_vertex *v = m.vertices; v < m.vertices + m.vertex_count; v++)
        if (hypotf(v->position[0] - 16, v->position[2] - 16) < 6)
            assert_int_equal(m.weights[0][v - m.vertices], 255u << 24);
}

/* Along x, from -20 to 20. */
static const world *dig_tunnel(const world *wd, int y)
{
    for (int x = -20; x <= 20; x += 2)
        wd = edited(wd, 1,
                    "{'brush': 'sculpt', " IN_VOLUME
                    ", 'strength': -12, 'radius': 7, 'center': [%d, %d, 0]}",
                    x, y);
    return wd;
}

static double headroom(const world *wd, double x, double y)
{
    ray_hit roof = cast_ray(wd, (vec3){x, y, 0.1}, (vec3){0, 1, 0});
    assert_true(roof.found && roof.normal.y < -0.8);
    return y + roof.distance - ground_under(wd, x, y, 0.1);
}

TEST(a_tunnel_can_be_dug_deep_underground)
{
    const world *wd = dig_tunnel(bumps(0), -160);
    for (int x = -15; x <= 15; x += 3)
        assert_between(headroom(wd, x, -160), 10, 12.1);
    assert_between(cast_ray(wd, (vec3){-20, -160, 0.1}, (vec3){1, 0, 0}).distance, 43, 47);

    solid s = {0};
    solid_edge *open;
    solid_add_chunks(&s, wd, (box){{0, -1, -1, 2, 2}, -6, 2}, true);
    assert_true(s.count > 1000);
    assert_int_equal(solid_open_edges(&s, &open), 0);
}

TEST(a_tunnel_keeps_its_shape_when_the_ground_above_it_moves)
{
    const world *dug = dig_tunnel(bumps(0), -60);
    for (int metres = -25; metres <= 25; metres += 50) {
        const world *wd =
            edited(dug, 1, "{'brush': 'sculpt', 'strength': %d, 'radius': 30, 'center': [0, 0, 0]}",
                   metres);
        assert_near(ground_under(wd, 0, 99, 0), height_at(dug, 0, 0, 0) + (float)metres, 0.01);
        for (int x = -15; x <= 15; x += 3)
            assert_near(headroom(wd, x, -60), headroom(dug, x, -60), 0.05);
    }
}

TEST(a_bridge_keeps_its_shape_when_the_ground_under_it_moves)
{
    const world *built = edited(plain(), 1,
                                "{'brush': 'sculpt', " IN_VOLUME
                                ", 'strength': 9, 'radius': 7, 'center': [0, 40, 0]}");
    const world *wd =
        edited(built, 3, "{'brush': 'sculpt', 'strength': -8, 'radius': 30, 'center': [0, 0, 0]}");
    assert_between(ground_under(built, 0, 99, 0), 43, 47);
    assert_near(ground_under(wd, 0, 99, 0), ground_under(built, 0, 99, 0), 0.05);
}

TEST(the_surface_brushes_still_move_ground_that_the_volume_brushes_touched)
{
    const world *dented = edited(plain(), 1,
                                 "{'brush': 'sculpt', " IN_VOLUME
                                 ", 'strength': -0.5, 'radius': 9, 'center': [0, 0, 0]}");
    for (int metres = -20; metres <= 20; metres += 5) {
        const world *wd = edited(dented, 1,
                                 "{'brush': 'sculpt', 'strength': %d, 'radius': 30, 'falloff': "
                                 "'constant', 'center': [0, 0, 0]}",
                                 metres);
        assert_near(ground_under(wd, 0, 99, 0), metres, 0.6);
        assert_false(cast_ray(wd, (vec3){0, metres - 1.0, 0}, (vec3){0, -1, 0}).found);
    }
}

TEST(coarser_lods_show_an_edit)
{
    const world *hill =
        edited(plain(), 1,
               "{'brush': 'sculpt', 'strength': 40, 'radius': 120, 'center': [0, 0, 0]},"
               "{'brush': 'paint', 'material': '3', 'radius': 120, 'center': [0, 0, 0]}");
    for (int lod = 1; lod <= 5; lod++) {
        assert_between(height_at(hill, lod, 0, 0), 36, 40);
        assert_between(fill(hill, (rect){lod, 0, 0, 1, 1}, SURFACE_WEIGHTS).weights[3][0], 0.9, 1);
    }
    const world *hall = edited(plain(), 1,
                               "{'brush': 'sculpt', " IN_VOLUME
                               ", 'strength': -60, 'radius': 24, 'center': [0, -96, 0]}");
    for (int lod = 0; lod <= 3; lod++) {
        assert_true(density_at(hall, lod, 0, -96 >> lod, 0) < 0);
        assert_true(density_at(hall, lod, 32 >> lod, -96 >> lod, 0) > 0);
    }
}

TEST(edits_out_of_range_are_refused)
{
    const char *const refusals[][2] = {
        {"{'brush': 'sculpt', 'strength': 201, 'radius': 4, 'center': [0, 0, 0]}",
         "range, -200 to 200"},
        {"{'brush': 'flatten', 'radius': 4, 'center': [0, -201, 0]}", "range, -200 to 200"},
        {"{'brush': 'sculpt', " IN_VOLUME ", 'strength': 99, 'radius': 9, 'center': [0, 198, 0]}",
         "range"},
        {"{'brush': 'sculpt', " IN_VOLUME ", 'strength': -99, 'radius': 9, 'center': [0, -198, 0]}",
         "range"},
        {"{'brush': 'smooth', " IN_VOLUME ", 'radius': 9, 'center': [0, 201, 0]}", "height of 201"},
        {"{'brush': 'smooth', " IN_VOLUME ", 'radius': 49, 'center': [0, 0, 0]}", "from 1 to 48"},
        {"{'brush': 'smooth', 'radius': 257, 'center': [0, 0, 0]}", "from 1 to 256"},
        {"{'brush': 'smooth', 'radius': 4, 'center': [3e9, 0, 0]}", "of the origin"},
        {"{'brush': 'flatten', 'radius': 4, 'center': [0, 0, 0], 'normal': [1, 0, 0]}", "upwards"},
        {"{'brush': 'paint', 'material': 'jam', 'radius': 4, 'center': [0, 0, 0]}", "jam"},
        {"{'brush': 'remove', 'object': '0:1:2'}", "0:1:2"},
    };
    for (size_t k = 0; k < COUNT_OF(refusals); k++)
        assert_edit_refused(plain(), refusals[k][0], refusals[k][1]);
}

static object_list settled(const world *wd, rect tile)
{
    object_list list;
    assert_ok(objects_of_tile(wd, test_work(), tile, &list));
    assert_ok(objects_settle(wd, test_work(), tile, &list));
    return list;
}

TEST(after_edits_objects_stand_on_the_new_ground_or_are_gone)
{
    const world *wood =
        world_of("{'tile_size': 64, 'layers': [{'type': 'noise', 'amplitude': 3, 'base': 20}],"
                 " 'objects': [{'kind': 'pine', 'radius': 0.5, 'per_hectare': 900}]}");
    rect tile = world_tile(wood, 0, -1, -1);
    object_list before = settled(wood, tile);
    const object *felled = &before.items[before.count / 2];
    const world *wd =
        edited(wood, 1,
               "{'brush': 'sculpt', 'strength': 9, 'radius': 14, 'center': [-48, 0, -48]},"
               "{'brush': 'sculpt', 'strength': -40, 'radius': 14, 'center': [-16, 0, -48]},"
               "{'brush': 'sculpt', " IN_VOLUME
               ", 'strength': -20, 'radius': 10, 'center': [-48, 20, -16]},"
               "{'brush': 'sculpt', " IN_VOLUME
               ", 'strength': 20, 'radius': 10, 'center': [-16, 20, -16]},"
               "{'brush': 'remove', 'object': '0:%d:%d'}",
               (int)felled->id.x, (int)felled->id.z);
    object_list after = settled(wd, tile);

    const object *now = after.items;
    size_t moved = 0;
    for (const object *was = before.items; was < before.items + before.count; was++) {
        bool stands = now < after.items + after.count && object_ids_equal(now->id, was->id);
        if (!stands) {
            assert_true(was == felled || hypot(fmod(was->x, 32) + 16, fmod(was->z, 32) + 16) < 15);
            continue;
        }
        assert_true(was != felled && now->x == was->x && now->z == was->z && now->yaw == was->yaw);
        assert_near(now->y, ground_under(wd, now->x, 60, now->z), 0.01);
        assert_true(now->y > 0);
        moved += now++->y != was->y;
    }
    assert_ptr_equal(now, after.items + after.count);
    assert_true(moved > 20 && after.count + 20 < before.count);
}

TEST(the_largest_strokes_fit_in_scratch)
{
    const world *wd = built_in_world("caverns");
    double top = height_at(wd, 0, 0, 0);
    for (size_t k = 2 * COUNT_OF(brushes); k-- > 4;) {
        work_reset(test_work());
        wd = edited(wd, 1, "{%s, 'target': '%s', 'radius': %d, " AT "}", brushes[k / 2],
                    target_names[k % 2], k % 2 ? 48 : 256, 0.0, top - 9, 0.0);
    }
    assert_near(height_at(wd, 0, 0, 0), top - 9, 0.001);
}
