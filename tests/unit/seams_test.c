/* A sample's values never depend on the rectangle that asked for it. */
#include <glob.h>

#include "tests/unit/support.h"

static void release_paths(void *paths)
{
    globfree(paths);
}

/* The built-in recipes, and those that use every feature. */
static void for_each_world(void (*check)(const world *))
{
    glob_t *paths = until_test_ends(test_memory(1, sizeof *paths), release_paths);
    assert_int_equal(glob("tests/exact/recipes/*.json", 0, NULL, paths), 0);

    for (const embedded_file *file = built_in_recipes; file->name; file++)
        check(built_in_world(file->name));
    for (size_t i = 0; i < paths->gl_pathc; i++)
        check(world_from_file(paths->gl_pathv[i]));
}

static rect random_overlap(rect tile)
{
    int width = (int)random_between(1, 70), height = (int)random_between(1, 70);
    int64_t x = tile.x + random_between(1 - width, tile.width - 1);
    int64_t z = tile.z + random_between(1 - height, tile.height - 1);
    return (rect){tile.lod, x, z, width, height};
}

static void check_rectangles(const world *wd)
{
    for (int lod = 0; lod <= MAX_LOD; lod += 1 + lod / 2) {
        int64_t x = random_between(-40, 40), z = random_between(-40, 40);
        work_reset(test_work());
        surface tile = fill(wd, world_tile(wd, lod, x, z), SURFACE_COLOR);
        size_t saved = scratch_save(test_work());

        for (int n = 0; n < 12; n++) {
            surface_stage last = n % 2 ? SURFACE_COLOR : (surface_stage)(n / 2);
            surface part = fill(wd, random_overlap(tile.area), last);
            assert_surfaces_agree(&tile, &part);
            scratch_restore(test_work(), saved);
        }
        surface point = fill(wd, (rect){lod, tile.area.x + 5, tile.area.z, 1, 1}, SURFACE_COLOR);
        assert_surfaces_agree(&tile, &point);
    }
}

TEST(random_rectangles_equal_tiles)
{
    for_each_world(check_rectangles);
}

static void check_edges_of(const world *wd, int lod, int64_t x, int64_t z)
{
    work_reset(test_work());
    surface tile = fill(wd, world_tile(wd, lod, x, z), SURFACE_COLOR);
    surface east = fill(wd, world_tile(wd, lod, x + 1, z), SURFACE_COLOR);
    surface south = fill(wd, world_tile(wd, lod, x, z + 1), SURFACE_COLOR);
    assert_surfaces_agree(&tile, &east);
    assert_surfaces_agree(&tile, &south);
}

static void check_edges(const world *wd)
{
    for (int lod = 0; lod <= 5; lod += 5) {
        int64_t reach = (WORLD_REACH >> lod) / wd->recipe->tile_size;
        check_edges_of(wd, lod, -1, -1);
        check_edges_of(wd, lod, -38, 11);
        check_edges_of(wd, lod, -reach, reach - 2);
        check_edges_of(wd, lod, reach - 2, -reach);
    }
}

TEST(drainage_has_no_seams_far_out_with_a_spacing_that_no_float_holds)
{
    const world *wd = world_of("{'tile_size': 16, 'spacing': 2.1, 'layers':"
                               " [{'type': 'drainage', 'land': 0.98, 'valley_spacing': 64}]}");
    int64_t reach = WORLD_REACH / wd->recipe->tile_size;
    for (int n = 2; n < 50; n++)
        check_edges_of(wd, 0, reach - n, reach - n);
}

TEST(neighbours_share_their_edge_across_zero_and_at_the_ends_of_the_world)
{
    for_each_world(check_edges);
}
