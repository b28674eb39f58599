/* Caves: their thin rock, their seams between lods, and what it costs to list them or hit them. */
#include "core/base/hash.h"
#include "tests/unit/edited.h"
#include "tests/unit/solids.h"

static rect tile_at(place p, int lod, int columns)
{
    double side_m = CHUNK_CELLS * world_spacing(p.world, lod);
    return (rect){lod, floor_int(p.x_m / side_m) * CHUNK_CELLS,
                  floor_int(p.z_m / side_m) * CHUNK_CELLS, columns * CHUNK_CELLS + 1,
                  columns * CHUNK_CELLS + 1};
}

static double between(double low, double high)
{
    return low + (high - low) * (double)random_between(1, 10006) / 10007;
}

/* The angles round a vertex sum to a whole turn on flat rock, and to under half at a tooth's tip.
 */
static int count_teeth(const mesh *m)
{
    double *turns = test_memory(m->vertex_count + 1, sizeof *turns);
    for (size_t k = 0; k < m->index_count; k++) {
        vec3 corners[3];
        for (size_t c = 0; c < 3; c++)
            corners[c] = vec3_from(m->vertices[m->indices[k - k % 3 + (k + c) % 3]].position);
        double cosine = vec3_dot(vec3_unit(vec3_minus(corners[1], corners[0])),
                                 vec3_unit(vec3_minus(corners[2], corners[0])));
        turns[m->indices[k]] += acos(fmax(-1, fmin(cosine, 1))) / (2 * acos(-1));
    }
    int count = 0;
    for (size_t k = 0; k < m->vertex_count; k++) {
        const float *p = m->vertices[k].position;
        count += turns[k] < 0.5 && MIN(p[0], MIN(p[1], p[2])) > 0 &&
                 MAX(p[0], MAX(p[1], p[2])) < m->side_m;
    }
    return count;
}

TEST(thin_rock_ends_in_an_edge_and_not_in_teeth)
{
    const world *wd = &(world){built_in_world("caverns")->recipe, hash_text(0, "42")};
    int teeth = 0;
    FOR_EACH_CELL (x, y, z, ((box){{0, -20, 44, 3, 3}, 2, 2})) {
        mesh m;
        work_reset(test_work());
        assert_ok(chunk_mesh(wd, test_work(), chunk_samples(0, x, y, z), true, &m));
        teeth += count_teeth(&m);
    }
    assert_in_range(teeth, 0, 4); /* 14 if nothing is blunted or joined. */
}

TEST(what_a_brush_builds_is_not_worn_down)
{
    const world *wd = edited(world_of("{'caves': {}}"), 1,
                             "{'brush': 'sculpt', 'target': 'volume', 'radius': 3, 'strength': 30,"
                             " 'center': [16, 48, 16]}");
    solid s = {0};
    solid_add_chunks(&s, wd, (box){{0, 0, 0, 1, 1}, 1, 1}, true);
    double distance;
    assert_true(solid_hit(&s, (vec3){16, 60, 16}, (vec3){0, -1, 0}, &distance) != NULL);
    int64_t y = floor_int(60 - distance);
    float rock = density_at(wd, 0, 16, y, 16), air = density_at(wd, 0, 16, y + 1, 16);
    assert_near(60 - distance, (double)y + rock / (rock - air), 1e-3);
}

/* Whether a point is in the rock of a lod, by the next surface above it. */
static bool is_in_rock(const solid *bare, vec3 at)
{
    const facet *above = solid_hit(bare, at, (vec3){0, 1, 0}, &(double){0});
    return above && facet_normal(above).y > 0;
}

/* Only those within a metre of a plane, as rays are tested against every facet. */
static solid facets_near(const solid *s, double x_m)
{
    solid near = {test_memory(s->count + 1, sizeof(facet))};
    for (const facet *f = s->facets; f < s->facets + s->count; f++)
        if (MIN(f->corners[0].x, MIN(f->corners[1].x, f->corners[2].x)) < x_m + 1 &&
            MAX(f->corners[0].x, MAX(f->corners[1].x, f->corners[2].x)) > x_m - 1)
            near.facets[near.count++] = *f;
    return near;
}

typedef struct {
    int steps, gaps; /* Places where one side has air and the other rock; those with no cover. */
} seam_count;

/* Looks from the air of each lod straight at the rock of the other, all round the tunnels. */
static void probe_seam(place p, int lod, seam_count *count)
{
    rect coarse = tile_at(p, lod + 1, 1), fine = {lod, 2 * coarse.x - 64, 2 * coarse.z, 65, 65};
    double spacing_m = world_spacing(p.world, lod), x_m = (double)(2 * coarse.x) * spacing_m;
    solid bare = {0}, dressed = {0};
    for (int k = 0; k < 4; k++) {
        work_reset(test_work());
        solid_add_tile(k < 2 ? &bare : &dressed, p.world, k % 2 ? coarse : fine, k < 2);
    }
    bare = facets_near(&bare, x_m), dressed = facets_near(&dressed, x_m);

    for (size_t k = 0; k < 20 * bare.count; k++) {
        const facet *f = &bare.facets[k / 20];
        vec3 at = {x_m, f->corners[0].y + between(-1, 1) * spacing_m,
                   f->corners[0].z + between(-1, 1) * spacing_m};
        if (fabs(at.z / spacing_m - (double)fine.z - 32) > 31.9 ||
            at.y > height_at(p.world, 0, (int64_t)at.x, (int64_t)at.z) - 4 * spacing_m)
            continue;
        vec3 west = {at.x - 0.001, at.y, at.z}, east = {at.x + 0.001, at.y, at.z};
        bool rock_west = is_in_rock(&bare, west);
        if (rock_west == is_in_rock(&bare, east))
            continue;
        vec3 way = {rock_west ? -1 : 1, 0, 0};
        double distance;
        const facet *seen = solid_hit(&dressed, rock_west ? east : west, way, &distance);
        count->steps++;
        count->gaps += !seen || distance > 0.002 || vec3_dot(facet_normal(seen), way) > 0;
    }
}

TEST(no_gap_shows_in_a_tunnel_between_two_lods)
{
    const world *worlds[] = {
        built_in_world("caverns"),
        world_of("{'caves': {'width': 4, 'height': 2.5, 'spacing': 60},"
                 " 'layers': [{'type': 'noise', 'base': 200, 'amplitude': 30}]}")};
    for (int k = 0; k < 4; k++) {
        seam_count count = {0};
        for (int number = 0; number < 8; number++)
            probe_seam(land_place(worlds[k / 2], number), k % 2, &count);
        assert_true(count.steps > 100);
        assert_int_equal(count.gaps, 0);
    }
}

static const char *const odd_recipes[] = {
    "{'spacing': 0.3, 'caves': {'spacing': 20, 'width': 2, 'height': 1, 'depth': 5, 'levels': 4,"
    " 'roughness': 1, 'entrances': 0.5}, 'layers': [{'type': 'noise', 'base': 900,"
    " 'wavelength': 60, 'amplitude': 9}]}",
    "{'spacing': 1.7, 'caves': {'width': 30, 'height': 70, 'roughness': 0}, 'overhangs':"
    " {'slope': 15, 'depth': 20}, 'layers': [{'type': 'noise', 'base': 400, 'wavelength': 150,"
    " 'amplitude': 60}]}",
};

TEST(the_list_agrees_with_the_density_in_odd_caves)
{
    for (int k = 0; k < 8; k++) {
        const world *wd = with_seed(world_of("%s", odd_recipes[k % 2]), (uint64_t)k);
        rect columns = {k / 4, 5 * k, -3 * k, 3, 3};
        chunk_list list;
        bool *holes;
        work_reset(test_work());
        assert_ok(chunks_list(wd, test_work(), columns, &list));
        assert_ok(chunks_find_holes(wd, test_work(), columns, &holes));
        double side_m = CHUNK_CELLS * world_spacing(wd, columns.lod);
        int64_t ground =
            floor_int(height_at(wd, columns.lod, columns.x * 32, columns.z * 32) / side_m);

        size_t found = 0;
        FOR_EACH_CELL (x, flat, z, box_of(columns))
            for (int64_t y = ground - 7; y < ground + 7; y++) {
                size_t saved = scratch_save(test_work());
                box chunk = chunk_samples(columns.lod, x, y, z);
                unsigned signs =
                    DISPATCH(test_work()->isa, density_signs)(density_over(wd, chunk), chunk);
                scratch_restore(test_work(), saved);
                if (signs != BOTH_SIGNS || !holes[(z - columns.z) * 3 + x - columns.x])
                    continue;
                assert_true(found < list.count);
                chunk_address listed = list.items[found++];
                assert_true(listed.x == x && listed.y == y && listed.z == z);
            }
        assert_int_equal(found, list.count);
    }
}

TEST(a_list_costs_less_than_twice_its_survey)
{
    place p = land_place(built_in_world("caverns"), 0);
    rect columns = tile_columns(tile_at(p, 0, 8));
    work *w = test_work();
    chunk_list list;
    work_reset(w);
    assert_ok(columns_survey(p.world, w, tile_at(p, 0, 8), &(terrain_columns){0}));
    int64_t survey = WORK_BUDGET - w->budget;
    work_reset(w);
    assert_ok(chunks_list(p.world, w, columns, &list));
    assert_true(list.count > 64 && WORK_BUDGET - w->budget < 2 * survey);
}

TEST(the_holes_of_a_listed_tile_cost_nothing_until_it_is_edited)
{
    const world *wd = world_of("{'overhangs': {}}");
    rect columns = {0, 0, 0, 2, 2};
    work *w = test_work();
    bool *holes;
    assert_ok(chunks_list(wd, w, columns, &(chunk_list){0}));
    work_reset(w);
    assert_ok(chunks_find_holes(wd, w, columns, &holes));
    assert_true(!holes && w->budget == WORK_BUDGET);

    wd = edited(wd, 1,
                "{'brush': 'sculpt', 'target': 'volume', 'radius': 4, 'strength': -9,"
                " 'center': [48, 0, 16]}");
    assert_ok(chunks_find_holes(wd, w, columns, &holes));
    assert_true(holes && !holes[0] && holes[1]);
}

TEST(rays_meet_the_meshes_of_odd_and_edited_caves_from_any_side)
{
    for (int k = 0; k < 4; k++) {
        const world *wd = with_seed(world_of("%s", odd_recipes[k % 2]), (uint64_t)k);
        double s_m = wd->recipe->spacing, ground = height_at(wd, 0, 30, 30);
        wd =
            edited(wd, 1,
                   "{'brush': 'sculpt', 'target': 'volume', 'radius': %f, 'strength': %d,"
                   " 'center': [%f, %f, %f]}",
                   9 * s_m, k < 2 ? 20 : -20, 30 * s_m, ground + (k < 2 ? 12 : -6) * s_m, 30 * s_m);
        solid s = {0};
        work_reset(test_work());
        solid_add_tile(&s, wd, (rect){0, 0, 0, 65, 65}, true);

        int hits = 0;
        for (int n = 0; n < 300; n++) {
            vec3 origin = {between(1, 63) * s_m, ground + between(-60, 40) * s_m,
                           between(1, 63) * s_m};
            vec3 way = vec3_unit((vec3){between(-1, 1), between(-1, 1), between(-1, 1)});
            double distance;
            if (n % 3 == 0) { /* Along the line where four cells meet. */
                origin.x = round(origin.x / s_m) * s_m, origin.z = round(origin.z / s_m) * s_m;
                origin.y = ground + 150 * s_m, way = (vec3){0, -1, 0};
                assert_true(cast_ray(wd, origin, way).found);
            } else if (solid_hit(&s, origin, way, &distance)) {
                ray_hit hit = cast_ray(wd, origin, way);
                assert_true(hit.found);
                assert_near(hit.distance, distance, 1e-3);
                hits++;
            }
        }
        assert_true(hits > 30);
    }
}

TEST(a_ray_costs_less_than_the_chunk_that_it_hits)
{
    place p = land_place(built_in_world("caverns"), 0);
    work *w = test_work();
    chunk_list list;
    assert_ok(chunks_list(p.world, w, tile_columns(tile_at(p, 0, 4)), &list));
    chunk_address c = list.items[0];
    ray down = {{(double)c.x * 32 + 4.5, 1000, (double)c.z * 32 + 4.5}, {0, -1, 0}, 2000};
    ray_hit hit;
    work_reset(w);
    assert_ok(ray_cast(p.world, w, &down, &hit));
    int64_t of_ray = WORK_BUDGET - w->budget;
    work_reset(w);
    box chunk = chunk_samples(0, c.x, floor_int((1000 - hit.distance) / 32), c.z);
    assert_ok(chunk_mesh(p.world, w, chunk, true, &(mesh){0}));
    assert_true(hit.found && 2 * of_ray < WORK_BUDGET - w->budget);
}
