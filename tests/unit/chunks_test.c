/* Chunks: how they meet each other, their tile, other lods and rays. */
#include "core/meshing/tile_mesh.h"
#include "core/surface/ground.h"
#include "tests/unit/edited.h"
#include "tests/unit/solids.h"

/* The columns of chunks at a place, from above the ground to under the caves. */
static box chunks_at(place p, int lod, int across)
{
    double side_m = CHUNK_CELLS * world_spacing(p.world, lod);
    rect columns = {lod, floor_int(p.x_m / side_m), floor_int(p.z_m / side_m), across, across};
    float height = height_at(p.world, lod, columns.x * CHUNK_CELLS, columns.z * CHUNK_CELLS);
    return (box){columns, floor_int(height / side_m) - 4, 8};
}

static rect samples_of(rect columns)
{
    return (rect){columns.lod, columns.x * CHUNK_CELLS, columns.z * CHUNK_CELLS,
                  columns.width * CHUNK_CELLS + 1, columns.height * CHUNK_CELLS + 1};
}

/* In samples. `ground` reaches one further than the point. */
static double above_ground(const world *wd, const surface *ground, vec3 point)
{
    double spacing_m = world_spacing(wd, ground->area.lod);
    return (point.y - ground_between(ground->area, ground->height,
                                     point.x / spacing_m - (double)ground->area.x,
                                     point.z / spacing_m - (double)ground->area.z)) /
           spacing_m;
}

/* Dug or built, a little south-east of the place. */
static const world *with_ball(place p, int strength, double above_ground_m)
{
    double x = p.x_m + 40, z = p.z_m + 40;
    return edited(p.world, 1,
                  "{'brush': 'sculpt', 'target': 'volume', 'radius': 12, 'strength': %d,"
                  " 'center': [%.1f, %.1f, %.1f]}",
                  strength, x, height_at(p.world, 0, (int64_t)x, (int64_t)z) + above_ground_m, z);
}

TEST(chunks_of_one_lod_join_exactly)
{
    const world *caverns = built_in_world("caverns");
    for (int number = 0; number < PLACES; number++) {
        place p = land_place(caverns, number);
        box chunks = chunks_at(p, number / 2, 2);
        solid s = {0};
        solid_add_chunks(&s, p.world, chunks, true);
        assert_closed_within(&s, p.world, chunks);
    }
}

TEST(without_features_the_vertices_lie_on_the_tile)
{
    const world *alpine = built_in_world("alpine");
    for (int number = 0; number < PLACES; number++) {
        place p = land_place(alpine, number);
        box chunks = chunks_at(p, number * 3, 1);
        surface ground = fill(p.world, rect_grown(samples_of(chunks.area), 1), SURFACE_HEIGHT);
        solid s = {0};
        solid_add_chunks(&s, p.world, chunks, true);
        assert_true(s.count >= 2 * CHUNK_CELLS * CHUNK_CELLS);
        for (size_t k = 0; k < 3 * s.count; k++)
            assert_near(above_ground(p.world, &ground, s.facets[k / 3].corners[k % 3]), 0, 0.005);
    }
}

TEST(air_and_rock_are_empty_and_known_without_a_density)
{
    const world *caverns = built_in_world("caverns");
    terrain_columns columns;
    assert_ok(columns_survey(caverns, test_work(), chunk_samples(0, 3, 0, -2).area, &columns));
    for (int y = -2; y <= 10; y += 12) {
        box chunk = chunk_samples(0, 3, y, -2);
        bool may_have_surface;
        mesh m;
        assert_ok(chunk_may_have_surface(&columns, test_work(), chunk, &may_have_surface));
        assert_false(may_have_surface);
        assert_ok(chunk_mesh(caverns, test_work(), chunk, false, &m));
        assert_int_equal(m.vertex_count + m.index_count, 0);
    }
}

TEST(vertices_have_whole_weights_and_caves_are_of_bedrock)
{
    place p = land_place(built_in_world("caverns"), 0);
    size_t roofs = 0, of_bedrock = 0;
    FOR_EACH_CELL (x, y, z, chunks_at(p, 0, 4)) {
        mesh m;
        work_reset(test_work());
        assert_ok(chunk_mesh(p.world, test_work(), chunk_samples(0, x, y, z), false, &m));
        for (const mesh_vertex *v = m.vertices; v < m.vertices + m.vertex_count; v++) {
            const uint8_t *weights = (const uint8_t *)&m.weights[0][v - m.vertices];
            assert_int_equal(weights[0] + weights[1] + weights[2] + weights[3], 255);
            if (v->normal[1] < -0.5f)
                roofs++, of_bedrock += weights[p.world->recipe->volume.bedrock] > 200;
        }
    }
    assert_between((double)of_bedrock / (double)roofs, 0.9, 1);
}

TEST(a_tile_with_holes_and_its_chunks_make_one_surface)
{
    const world *caverns = built_in_world("caverns");
    size_t borders = 0;
    for (int number = 0; number < PLACES; number++) {
        place p = land_place(number % 2 ? caverns : built_in_world("hills"), number);
        int lod = number / 4;
        rect tile = samples_of(chunks_at(p, lod, 4).area);
        p.world = with_ball(p, -30, 0);
        surface ground = fill(p.world, rect_grown(tile, 1), SURFACE_HEIGHT);
        double spacing_m = world_spacing(p.world, lod), side_m = (tile.width - 1) * spacing_m,
               covered = 0;
        solid s = {0};
        solid_add_tile(&s, p.world, tile, true);

        /* Seen from above, roofs cancel floors, and the rest covers the tile once. */
        for (const facet *f = s.facets; f < s.facets + s.count; f++)
            covered += facet_normal(f).y / 2;
        assert_near(covered, side_m * side_m, 0.01);

        solid_edge *open;
        for (size_t k = solid_open_edges(&s, &open); k--;) {
            vec3 at = open[k].from;
            if (fmod(at.x - (double)tile.x * spacing_m, side_m) == 0 ||
                fmod(at.z - (double)tile.z * spacing_m, side_m) == 0)
                continue;
            assert_true(fmod(at.x, CHUNK_CELLS * spacing_m) == 0 ||
                        fmod(at.z, CHUNK_CELLS * spacing_m) == 0);
            assert_near(above_ground(p.world, &ground, at), 0, 0.005);
            borders++;
        }
    }
    assert_true(borders > 50);
}

static bool is_listed(const chunk_list *list, int64_t x, int64_t y, int64_t z)
{
    for (const chunk_address *c = list->items; c < list->items + list->count; c++)
        if (c->x == x && c->y == y && c->z == z)
            return true;
    return false;
}

TEST(the_list_holds_just_the_chunks_that_have_surface_in_a_hole)
{
    const world *caverns = built_in_world("caverns");
    for (int number = 0; number < PLACES; number++) {
        place p = land_place(caverns, number);
        box chunks = chunks_at(p, number / 2, 4);
        const world *wd = with_ball(p, 30, 50);
        bool *holes;
        chunk_list list;
        work_reset(test_work());
        assert_ok(chunks_find_holes(wd, test_work(), chunks.area, &holes));
        assert_ok(chunks_list(wd, test_work(), chunks.area, &list));

        FOR_EACH_CELL (x, y, z, chunks) {
            size_t saved = scratch_save(test_work()), solid_samples = 0;
            box samples = chunk_samples(chunks.area.lod, x, y, z);
            const float *density = density_over(wd, samples);
            FOR_EACH_CELL (i, k, j, samples)
                solid_samples += density[box_index(samples, i, k, j)] > 0;
            scratch_restore(test_work(), saved);
            bool in_hole = holes[(z - chunks.area.z) * chunks.area.width + x - chunks.area.x];
            assert_int_equal(is_listed(&list, x, y, z), in_hole && solid_samples % (33 * 33 * 33));
        }
    }
}

/* Two tiles of neighbouring lods, the finer to the west. */
typedef struct {
    const world *world;
    rect fine;
    solid solid;
} seam;

static seam seam_at(place p, int lod, bool bare)
{
    rect coarse = samples_of(chunks_at(p, lod + 1, 1).area);
    seam s = {p.world, {lod, 2 * coarse.x - 64, 2 * coarse.z, 65, 65}};
    work_reset(test_work());
    solid_add_tile(&s.solid, p.world, coarse, bare);
    solid_add_tile(&s.solid, p.world, s.fine, bare);
    return s;
}

/* Whether a ray from the air sees the surface from behind, or ends in rock without having met it.
 */
static bool leaks(const seam *s, vec3 origin, vec3 way)
{
    int lod = s->fine.lod + (way.x > 0);
    double spacing_m = world_spacing(s->world, lod), distance;
    const facet *seen = solid_hit(&s->solid, origin, way, &distance);
    vec3 end = vec3_along(origin, way, 16 * spacing_m);
    return seen ? vec3_dot(facet_normal(seen), way) > 0
                : density_at(s->world, lod, floor_int(end.x / spacing_m),
                             floor_int(end.y / spacing_m),
                             floor_int(end.z / spacing_m)) > 4 * spacing_m;
}

/* Looks across it from just over the surface on both sides. Caves count only while both lods have
 * them. */
static int count_leaks(const seam *s)
{
    double spacing_m = world_spacing(s->world, s->fine.lod), clearance;
    int count = 0;
    for (const facet *f = s->solid.facets; f < s->solid.facets + s->solid.count; f++) {
        vec3 out = vec3_unit(facet_normal(f)), at = f->corners[0];
        for (int c = 1; c < 3; c++)
            at = vec3_along(at, vec3_minus(f->corners[c], f->corners[0]), 0.3);
        double east = at.x / spacing_m - (double)s->fine.x - 64,
               south = at.z / spacing_m - (double)s->fine.z - 32;
        if (f->is_skirt || fabs(fabs(east) - 3) > 1.5 || fabs(south) > 22 || random_between(0, 4))
            continue;
        if (s->fine.lod > 1 && at.y < height_at(s->world, 0, (int64_t)at.x, (int64_t)at.z) - 15)
            continue;
        solid_hit(&s->solid, vec3_along(at, out, 1e-3), out, &clearance);
        vec3 way = {east < 0 ? 1 : -1, (double)random_between(-6, 3) / 10,
                    (double)random_between(-2, 2) / 10};
        count += clearance > spacing_m && leaks(s, vec3_along(at, out, spacing_m / 2), way);
    }
    return count;
}

TEST(skirts_hide_the_gaps_between_two_lods)
{
    const world *caverns = built_in_world("caverns");
    int without_skirts = 0;
    for (int round = 0; round < 12; round++) {
        place p = land_place(caverns, round);
        seam dressed = seam_at(p, round % 4, false), bare = seam_at(p, round % 4, true);
        assert_int_equal(count_leaks(&dressed), 0);
        without_skirts += count_leaks(&bare);
    }
    assert_true(without_skirts > 0);
}

/* Between the samples of lod 0, where they are a metre apart. */
static double density_between(const world *wd, vec3 at)
{
    size_t saved = scratch_save(test_work());
    box cell = {{0, floor_int(at.x), floor_int(at.z), 2, 2}, floor_int(at.y), 2};
    const float *density = density_over(wd, cell);
    double sum = 0;
    FOR_EACH_CELL (x, y, z, cell)
        sum += density[box_index(cell, x, y, z)] * (1 - fabs(at.x - (double)x)) *
               (1 - fabs(at.y - (double)y)) * (1 - fabs(at.z - (double)z));
    scratch_restore(test_work(), saved);
    return sum;
}

TEST(skirts_do_not_stand_out_of_thin_rock)
{
    int skirts = 0, in_air = 0;
    for (int number = 0; number < PLACES; number++) {
        place p = land_place(built_in_world("caverns"), number);
        solid s = {0};
        work_reset(test_work());
        solid_add_chunks(&s, p.world, chunks_at(p, 0, 4), false);
        for (const facet *f = s.facets; f < s.facets + s.count; f++) {
            if (!f->is_skirt || random_between(0, 3))
                continue;
            work_reset(test_work());
            skirts++;
            in_air += density_between(p.world, f->corners[2]) < -0.15;
        }
    }
    /* A skirt that leaves its chunk cannot know what is there. */
    assert_true(in_air < skirts / 2000);
}

TEST(rays_meet_the_triangles_of_tile_and_chunks_roofs_included)
{
    const world *caverns = built_in_world("caverns");
    int roofs = 0;
    for (int number = 0; number < 3; number++) {
        place p = land_place(caverns, number);
        rect tile = samples_of(chunks_at(p, 0, 4).area);
        solid s = {0};
        solid_add_tile(&s, p.world, tile, true);

        /* Each starts just over the surface. */
        for (int k = 0; k < 100; k++) {
            const facet *f = &s.facets[random_between(0, (int64_t)s.count - 1)];
            vec3 origin = vec3_along(f->corners[0], vec3_unit(facet_normal(f)), 0.3);
            vec3 way = {(double)random_between(-9, 9), (double)random_between(-9, 9) + 0.5,
                        (double)random_between(-9, 9)};
            double distance;
            const facet *expected = solid_hit(&s, origin, way, &distance);
            if (!expected || MIN(origin.x - (double)tile.x, origin.z - (double)tile.z) < 0 ||
                MAX(origin.x - (double)tile.x, origin.z - (double)tile.z) > tile.width - 1)
                continue;
            ray_hit hit = cast_ray(p.world, origin, way);
            assert_true(hit.found);
            assert_near(hit.distance, distance, 1e-3);
            assert_near(vec3_dot(hit.normal, vec3_unit(facet_normal(expected))), 1, 1e-3);
            roofs += hit.normal.y < -0.5;
        }
    }
    assert_true(roofs >= 10);
}

TEST(the_largest_tile_with_holes_fits_in_scratch)
{
    const world *wd =
        world_of("{'tile_size': 512, 'caves': {'levels': 4, 'depth': 8}, 'overhangs': {},"
                 " 'layers': [{'type': 'noise', 'base': 200, 'amplitude': 30}]}");
    wd = edited(wd, 1,
                "{'brush': 'paint', 'material': '1', 'center': [99, 0, 99], 'radius': 9},"
                "{'brush': 'sculpt', 'strength': 1, 'center': [99, 0, 99], 'radius': 9}");
    rect tile = world_tile(wd, 0, 0, 0);
    bool *holes;
    chunk_list list;
    mesh m;
    assert_ok(chunks_find_holes(wd, test_work(), tile_columns(tile), &holes));
    assert_ok(tile_mesh(wd, test_work(), tile, (tile_mesh_options){.holes = holes}, &m));
    work_reset(test_work());
    assert_ok(chunks_list(wd, test_work(), tile_columns(tile), &list));
    assert_true(list.count > 100);
}
