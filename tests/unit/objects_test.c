#include <string.h>

#include "core/objects/objects.h"
#include "tests/unit/measures.h"

#define HILLS "'layers': [{'type': 'noise', 'wavelength': 150, 'amplitude': 30, 'octaves': 4}]"

/* Far more than there is room for, by every rule. */
#define CROWD                                                                     \
    "{'tile_size': 32, 'spacing': 1.5, 'sea_level': -8, " HILLS ", 'objects': ["  \
    "{'kind': 'bush', 'radius': 0.6, 'per_hectare': 1500, 'scale': [0.4, 2]},"    \
    "{'kind': 'hut', 'radius': 4, 'per_tile': [1, 4]},"                           \
    "{'kind': 'oak', 'radius': 2.5, 'per_hectare': 300, 'clumps': {'size': 60}}," \
    "{'kind': 'well', 'radius': 1, 'per_tile': [3, 9]},"                          \
    "{'kind': 'fir', 'radius': 2.5, 'per_hectare': 200, 'slope': {'max': 15, 'fade': 9}}]}"

#define FOR_EACH_OBJECT(o, list) \
    for (const object *o = (list).items; o < (list).items + (list).count; o++)

/* A copy, as the next tile uses the same scratch. */
static object_list objects_in(const world *wd, int lod, int64_t x, int64_t z)
{
    object_list list;
    work_reset(test_work());
    assert_ok(objects_of_tile(wd, test_work(), world_tile(wd, lod, x, z), &list));
    list.items =
        memcpy(test_memory(list.count, sizeof(object)), list.items, list.count * sizeof(object));
    return list;
}

/* Those of `side` by `side` tiles, from (x, z). */
static object_list objects_across(const world *wd, int lod, int64_t x, int64_t z, int side)
{
    object_list *tiles = test_memory((size_t)side * side, sizeof *tiles), all = {0};
    size_t total = 0;
    for (int t = 0; t < side * side; t++) {
        tiles[t] = objects_in(wd, lod, x + t % side, z + t / side);
        total += tiles[t].count;
    }
    assert_that(total > 0, "there are no objects");
    all.items = test_memory(total, sizeof(object));
    for (int t = 0; t < side * side; t++)
        FOR_EACH_OBJECT (o, tiles[t])
            all.items[all.count++] = *o;
    return all;
}

static void assert_same_but_for_height(const object *a, const object *b)
{
    assert_true(object_ids_equal(a->id, b->id) && a->x == b->x && a->z == b->z &&
                a->variant == b->variant);
    assert_true(a->yaw == b->yaw && a->scale == b->scale && a->radius == b->radius);
}

/* On two triangles a cell, split from the north-east corner to the south-west one. */
static double ground_under(const world *wd, int lod, const object *o)
{
    double x = o->x / world_spacing(wd, lod), z = o->z / world_spacing(wd, lod);
    int64_t i = floor_int(x), j = floor_int(z);
    double u = x - (double)i, v = z - (double)j;
    double north_east = height_at(wd, lod, i + 1, j), south_west = height_at(wd, lod, i, j + 1);
    if (u + v <= 1)
        return (1 - u - v) * height_at(wd, lod, i, j) + u * north_east + v * south_west;
    return (u + v - 1) * height_at(wd, lod, i + 1, j + 1) + (1 - v) * north_east +
           (1 - u) * south_west;
}

static int from_west(const void *a, const void *b)
{
    const object *left = a, *right = b;
    return (left->x > right->x) - (left->x < right->x);
}

static void assert_apart(object_list all)
{
    float widest = 0;
    qsort(all.items, all.count, sizeof(object), from_west);
    FOR_EACH_OBJECT (o, all) {
        for (const object *west = o; west-- > all.items && o->x - west->x < o->radius + widest;)
            assert_between(hypot(o->x - west->x, o->z - west->z), o->radius + west->radius,
                           INFINITY);
        widest = MAX(widest, o->radius);
    }
}

TEST(no_objects_overlap_across_tiles_or_kinds)
{
    const world *wd = world_of(CROWD);
    int64_t reach = WORLD_REACH / wd->recipe->tile_size;
    assert_apart(objects_across(wd, 0, -4, -4, 8));
    assert_apart(objects_across(wd, 0, -reach, reach - 6, 6));
    assert_apart(objects_across(wd, 2, -2, -2, 4));
    assert_apart(objects_across(built_in_world("hills"), 0, -2, -2, 4));
}

TEST(a_tile_is_the_same_whichever_was_asked_first)
{
    const world *wd = world_of(CROWD);
    object_list first[16];
    for (int t = 0; t < 16; t++)
        first[t] = objects_in(wd, 0, t % 4 - 2, t / 4 - 2);

    for (int t = 15; t >= 0; t--) {
        object_list again = objects_in(wd, 0, t % 4 - 2, t / 4 - 2);
        assert_int_equal(again.count, first[t].count);
        for (size_t i = 0; i < again.count; i++)
            assert_same_but_for_height(&again.items[i], &first[t].items[i]);
    }
}

TEST(each_object_lies_in_one_tile_and_has_an_id_of_its_own)
{
    const world *wd = world_of(CROWD);
    const double side_m = 32 * 1.5;
    for (int x = -2; x < 2; x++) {
        object_list tile = objects_in(wd, 0, x, -x);
        assert_true(tile.origin_x == x * side_m && tile.origin_z == -x * side_m);
        FOR_EACH_OBJECT (o, tile)
            assert_true(floor(o->x / side_m) == x && floor(o->z / side_m) == -x);
    }
    object_list all = objects_across(wd, 0, -1, -1, 3);
    FOR_EACH_OBJECT (o, all)
        for (const object *earlier = all.items; earlier < o; earlier++)
            assert_false(object_ids_equal(o->id, earlier->id));
}

TEST(objects_stand_on_the_ground_of_their_lod)
{
    const world *wd = world_of(CROWD);
    for (int lod = 0; lod <= OBJECTS_MAX_LOD; lod += 2) {
        int64_t reach = (WORLD_REACH >> lod) / wd->recipe->tile_size;
        object_list all = objects_across(wd, lod, lod == 2 ? -reach : -1, -1, 2);
        FOR_EACH_OBJECT (o, all)
            assert_near(o->y, ground_under(wd, lod, o), 0.002);
    }
}

static object_list on_hills(const char *keys)
{
    return objects_across(
        world_of("{'tile_size': 128, " HILLS ", 'objects': [{'kind': 'a', %s}]}", keys), 0, -2, -2,
        4);
}

static interval heights_of(object_list list)
{
    interval span = {INFINITY, -INFINITY};
    FOR_EACH_OBJECT (o, list)
        span = (interval){MIN(span.min, o->y), MAX(span.max, o->y)};
    return span;
}

TEST(objects_stay_dry_unless_their_kind_asks_for_water)
{
    assert_between(heights_of(on_hills("'per_hectare': 200")).min, 0, 1);
    assert_between(heights_of(on_hills("'per_tile': [50, 50]")).min, 0, 1);
    assert_between(heights_of(on_hills("'per_hectare': 200, 'under_water': 'only'")).max, -1, 0);
    interval anywhere = heights_of(on_hills("'per_hectare': 200, 'under_water': 'allowed'"));
    assert_true(anywhere.min < -10 && anywhere.max > 10);
}

TEST(objects_keep_to_their_heights_and_thin_out_over_the_fade)
{
    interval sharp = heights_of(on_hills("'per_hectare': 200, 'height': {'min': 5, 'max': 9}"));
    assert_between(sharp.min, 5, 5.2);
    assert_between(sharp.max, 8.8, 9);
    interval faded = heights_of(on_hills("'per_hectare': 200, 'height': {'max': 9, 'fade': 4}"));
    assert_between(faded.max, 11, 13);
}

TEST(objects_keep_to_their_slopes)
{
    const world *wd = world_of("{" HILLS "}");
    object_list all = on_hills("'per_hectare': 100, 'slope': {'min': 10, 'max': 15}");
    FOR_EACH_OBJECT (o, all) {
        work_reset(test_work());
        rect nearest = {0, floor_int(o->x + 0.5), floor_int(o->z + 0.5), 1, 1};
        double up = fill(wd, nearest, SURFACE_NORMALS).normal[1][0];
        assert_between(acos(up) * 180 / PI, 9.95, 15.05);
    }
}

/* On 16 flat hectares. */
static object_list on_a_plain(const char *keys, double number)
{
    return objects_across(world_of("{'tile_size': 64, 'spacing': 1.5625, 'objects': "
                                   "[{'kind': 'a', %s: %g}]}",
                                   keys, number),
                          0, -2, -2, 4);
}

TEST(per_hectare_is_met_from_sparse_to_dense)
{
    static const double densities[] = {10, 60, 250, 600, 900};
    for (size_t i = 0; i < COUNT_OF(densities); i++)
        assert_near((double)on_a_plain("'per_hectare'", densities[i]).count / 16 / densities[i], 1,
                    0.1);
    assert_near((double)on_a_plain("'radius': 3, 'per_hectare'", 80).count / 16, 80, 8);
}

TEST(per_tile_gives_every_count_in_its_range_and_no_other)
{
    const world *wd = world_of(
        "{'tile_size': 64, 'objects': [{'kind': 'hut', 'radius': 3, 'per_tile': [2, 5]}]}");
    int tiles_with[6] = {0};
    for (int t = -100; t < 100; t++) {
        size_t count = objects_in(wd, 0, t, 3 * t).count;
        assert_between((double)count, 2, 5);
        tiles_with[count]++;
    }
    for (int count = 2; count <= 5; count++)
        assert_near(tiles_with[count], 50, 20);
}

TEST(variants_follow_their_weights)
{
    object_list all = on_a_plain("'variants': [{'name': 'x', 'weight': 6}, {'name': 'y'}, "
                                 "{'name': 'z', 'weight': 3}], 'per_hectare'",
                                 400);
    double shares[3] = {0};
    FOR_EACH_OBJECT (o, all) {
        assert_between(o->variant, 0, 2);
        shares[o->variant] += 1 / (double)all.count;
    }
    assert_near(shares[0], 0.6, 0.025);
    assert_near(shares[1], 0.1, 0.025);
    assert_near(shares[2], 0.3, 0.025);
}

TEST(yaw_and_scale_are_spread_over_their_ranges)
{
    object_list all = on_a_plain("'radius': 0.5, 'scale': [0.5, 1.5], 'per_hectare'", 200);
    double quarters[2][4] = {0};
    FOR_EACH_OBJECT (o, all) {
        assert_between(o->yaw, 0, 2 * PI);
        assert_between(o->scale, 0.5, 1.5);
        assert_near(o->radius, 0.5 * o->scale, 1e-6);
        quarters[0][(int)(o->yaw / (PI / 2))] += 1 / (double)all.count;
        quarters[1][(int)((o->scale - 0.5) * 4)] += 1 / (double)all.count;
    }
    for (int q = 0; q < 8; q++)
        assert_near(quarters[q / 4][q % 4], 0.25, 0.03);
}

TEST(clumps_make_full_woods_and_empty_clearings)
{
    enum { SIDE = 32, PER_TILE = 26 }; /* On a tile that is all wood. */
    const world *wd = world_of("{'tile_size': 32, 'objects': [{'kind': 'a', 'per_hectare': 250, "
                               "'clumps': {'size': 250, 'share': 0.3}}]}");
    double total = 0, empty = 0, full = 0;
    for (int t = 0; t < SIDE * SIDE; t++) {
        size_t count = objects_in(wd, 0, t % SIDE * 8, t / SIDE * 8).count;
        total += (double)count;
        empty += count == 0;
        full += count > PER_TILE * 3 / 4;
    }
    assert_near(total / (SIDE * SIDE * PER_TILE), 0.3, 0.05);
    assert_between(empty / (SIDE * SIDE), 0.4, 0.7);
    assert_between(full / (SIDE * SIDE), 0.12, 0.3);
}

TEST(a_coarser_lod_keeps_a_quarter_of_the_objects_with_their_ids_and_places)
{
    const world *wd = world_of(
        "{'tile_size': 64, 'objects': [{'kind': 'hut', 'radius': 2, 'per_tile': [4, 12]}, "
        "{'kind': 'oak', 'radius': 2, 'per_hectare': 250, 'clumps': {'size': 50, 'share': 0.7}}]}");

    for (int lod = 1; lod <= OBJECTS_MAX_LOD; lod++) {
        object_list fine = objects_across(wd, lod - 1, -4, -2, 6);
        object_list coarse = objects_across(wd, lod, -2, -1, 3);
        assert_near((double)coarse.count / (double)fine.count, 0.25, 0.03);
        assert_true(objects_in(wd, lod, 0, 0).fraction == 1.0f / (float)(1 << 2 * lod));

        FOR_EACH_OBJECT (o, coarse) {
            const object *twin = fine.items;
            while (twin < fine.items + fine.count - 1 && !object_ids_equal(twin->id, o->id))
                twin++;
            assert_same_but_for_height(twin, o);
        }
    }
}

TEST(a_wide_rival_counts_the_same_whether_or_not_the_ground_reaches_it)
{
    const world *wd = world_of(
        "{'layers': [{'type': 'noise', 'wavelength': 200}], 'objects': ["
        "{'kind': 'keep', 'radius': 50, 'per_hectare': 9, 'clumps': {'size': 100}},"
        "{'kind': 'hall', 'radius': 30, 'per_hectare': 9}, {'kind': 'bush', 'per_hectare': 300}]}");
    for (int x = 0; x < 12; x++) {
        rect tile = world_tile(wd, x % 2, x, -x);
        object_list usual, expected;
        work_reset(test_work());
        assert_ok(objects_of_tile(wd, test_work(), tile, &usual));
        surface ground = fill(wd, rect_grown(tile, 128), SURFACE_TRAITS);
        assert_ok(objects_place(wd, test_work(), tile, &ground, &expected));
        assert_int_equal(usual.count, expected.count);
        for (size_t k = 0; k < usual.count; k++)
            assert_near(usual.items[k].x, expected.items[k].x, 0);
    }
}
