/* The library, through its public header alone. tests/e2e/ compares it with the daemon. */
#include "core/terraind.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "tests/unit/support.h"

#define FLAT "{\"range\": [-100, 200], \"layers\": [{\"type\": \"noise\", \"amplitude\": 0}]}"
#define LIFT(x, z)                                                                              \
    "{\"brush\": \"sculpt\", \"center\": [" #x ", 0, " #z "], \"radius\": 40, \"strength\": 1," \
    " \"falloff\": \"constant\"}"

static terraind_error error;

#define assert_done(call) assert_that((call) == TERRAIND_OK, "%s", error.message)
#define assert_fails(call, expected, text)                                     \
    do {                                                                       \
        assert_int_equal(call, expected);                                      \
        assert_that(strstr(error.message, text), "it said %s", error.message); \
    } while (0)

static void close_world(void *opened)
{
    terraind_close(opened);
}

static terraind_world *open_with(const char *text, terraind_options options)
{
    terraind_world *opened;
    assert_done(terraind_open(&opened, text, "42", &options, &error));
    return until_test_ends(opened, close_world);
}

static terraind_world *open_world(const char *text)
{
    return open_with(text, (terraind_options){0});
}

static terraind_bytes get(terraind_world *w, const char *path)
{
    terraind_bytes bytes;
    assert_done(terraind_get(w, path, &bytes, &error));
    until_test_ends(bytes.data, free);
    return bytes;
}

static void assert_same_product(terraind_world *a, terraind_world *b, const char *path)
{
    terraind_bytes first = get(a, path), second = get(b, path);
    assert_int_equal(first.size, second.size);
    assert_memory_equal(first.data, second.data, first.size);
}

TEST(a_height_is_that_of_a_point_to_the_bit_whatever_the_memory)
{
    terraind_world *roomy = open_world("alpine");
    terraind_world *tight = open_with("alpine", (terraind_options){.memory_mib = 16});
    for (int k = 0; k < 3000; k++) {
        double far = k % 100 == 0 ? 2e9 : k % 10 ? 70 : 3000;
        double x = (double)random_between(-1000, 1000) * far / 1000;
        double z = k % 7 ? (double)random_between(-1000, 1000) * far / 1000 : -31;
        terraind_point point;
        assert_done(terraind_points(roomy, &point, (double[]){x, z}, 1, &error));
        assert_true(terraind_height(roomy, x, z) == point.height);
        assert_true(terraind_height(tight, x, z) == point.height);
    }
    assert_false(isnan(terraind_height(roomy, 0x1p31, -0x1p31)));
    assert_true(isnan(terraind_height(roomy, 3e9, 0)) && isnan(terraind_height(roomy, 0, NAN)));
}

TEST(heights_fill_an_array_as_a_region_does)
{
    terraind_world *w = open_world("islands");
    terraind_bytes region = get(w, "region/height.f32?lod=2&x=-301&z=7&width=700&height=333");
    float *heights = test_memory(700 * 333, sizeof *heights);
    assert_done(terraind_heights(w, heights, 2, -301, 7, 700, 333, &error));
    assert_int_equal(region.size, 700 * 333 * sizeof *heights);
    assert_memory_equal(heights, region.data, region.size);

    assert_fails(terraind_heights(w, heights, 17, 0, 0, 1, 1, &error), TERRAIND_INVALID,
                 "lod is 17");
    assert_fails(terraind_heights(w, heights, 0, 0, 0, 0, 1, &error), TERRAIND_INVALID,
                 "width is 0");
    assert_fails(terraind_heights(w, heights, 0, INT64_MAX, 0, 9, 1, &error), TERRAIND_INVALID,
                 "leaves the world");
}

TEST(a_mesh_says_what_room_it_needs_and_then_is_that_of_mesh_bin)
{
    enum { HEADER = 48 };
    terraind_world *w = open_world("lowpoly");
    static const char *const paths[] = {"tiles/0/1/-2/mesh.bin?error=0",
                                        "tiles/1/0/0/mesh.bin?shading=flat&winding=cw"};
    for (size_t k = 0; k < COUNT_OF(paths); k++) {
        terraind_mesh m = {0};
        assert_fails(terraind_fill_mesh(w, &m, paths[k], &error), TERRAIND_NO_ROOM, "room for 0");
        size_t v = m.max_vertices = m.vertex_count, i = m.max_indices = m.index_count;
        assert_true(k > 0 || (v <= 35 * 35 && i <= 6 * 35 * 35));
        m.positions = test_memory(v, 12), m.normals = test_memory(v, 12);
        m.colors = test_memory(v, 4), m.indices = test_memory(i, 4);
        assert_done(terraind_fill_mesh(w, &m, paths[k], &error));

        const uint8_t *file = get(w, paths[k]).data;
        assert_memory_equal(m.origin, file + 8, sizeof m.origin);
        assert_memory_equal(m.positions, file + HEADER, 12 * v);
        assert_memory_equal(m.normals, file + HEADER + 12 * v, 12 * v);
        assert_memory_equal(m.colors, file + HEADER + 32 * v, 4 * v);
        assert_memory_equal(m.indices, file + HEADER + 40 * v, 4 * i);
    }
    assert_fails(terraind_fill_mesh(w, &(terraind_mesh){0}, "tiles/0/0/0/height.png", &error),
                 TERRAIND_INVALID, "is not a mesh");
}

TEST(a_ray_meets_the_height_and_a_wrong_one_is_named)
{
    terraind_world *w = open_world("hills");
    terraind_ray rays[] = {{{5, 900, 6}, {0, -3, 0}}, {{5, 900, 6}, {0, 1, 0}, 2000}};
    terraind_hit hits[2];
    assert_done(terraind_raycast(w, hits, rays, 2, &error));
    assert_near(hits[0].position[1], terraind_height(w, 5, 6), 1e-3);
    assert_true(hits[0].normal[1] > 0 && isnan(hits[1].distance));

    rays[1].origin[1] = NAN;
    assert_fails(terraind_raycast(w, hits, rays, 2, &error), TERRAIND_INVALID, "rays[1]: origin");
}

static terraind_object *objects_of(terraind_world *w, size_t *count)
{
    assert_int_equal(terraind_objects(w, NULL, 0, count, 0, 0, 0, NULL), TERRAIND_NO_ROOM);
    terraind_object *objects = test_memory(*count, sizeof *objects);
    assert_done(terraind_objects(w, objects, *count, count, 0, 0, 0, &error));
    return objects;
}

TEST(an_edited_world_is_saved_and_opened_again_to_the_bit)
{
    terraind_world *w = open_world("caverns"), *again;
    size_t before, after;
    terraind_object tree = objects_of(w, &before)[0];
    float height = terraind_height(w, -60, -60);
    char batch[512];
    snprintf(
        batch, sizeof batch,
        "{\"edits\": [" LIFT(
            -60, -60) ", {\"brush\": \"remove\", \"object\": \"%s\"},"
                      " {\"brush\": \"sculpt\", \"target\": \"volume\", \"center\": [-9, %g, -9],"
                      " \"radius\": 6, \"strength\": -9}]}",
        tree.id, terraind_height(w, -9, -9));
    terraind_bytes reply, saved;
    assert_done(terraind_edit(w, batch, &reply, &error));
    assert_non_null(strstr((char *)reply.data, "{\"revision\":1,\"bounds\""));
    terraind_free(&reply);
    assert_near(terraind_height(w, -60, -60), height + 1, 1e-3);
    assert_string_not_equal(objects_of(w, &after)[0].id, tree.id);
    assert_int_equal(after, before - 1);

    assert_done(terraind_export(w, &saved, &error));
    until_test_ends(saved.data, free);
    assert_done(terraind_import(&again, saved.data, saved.size, NULL, &error));
    until_test_ends(again, close_world);
    static const char *const paths[] = {"", "tiles/0/-1/-1/height.f32", "tiles/2/-1/-1/height.f32",
                                        "tiles/0/-1/-1/chunks.json", "tiles/0/0/0/objects.json"};
    for (size_t k = 0; k < COUNT_OF(paths); k++)
        assert_same_product(w, again, paths[k]);

    size_t first_line = strcspn((char *)saved.data, "\n") + 1;
    for (size_t cut = 0; cut < 2; cut++) {
        assert_fails(terraind_import(&again, saved.data, first_line + 20 * cut, NULL, &error),
                     TERRAIND_INVALID, "cut short");
        assert_null(again);
    }
}

TEST(a_batch_that_fails_changes_nothing)
{
    terraind_world *w = open_world(FLAT);
    terraind_info info;
    assert_fails(terraind_edit(w, "{\"edits\": [" LIFT(0, 0) ", " LIFT(1e12, 0) "]}", NULL, &error),
                 TERRAIND_INVALID, "edits[1]");
    terraind_describe(w, &info);
    assert_true(info.revision == 0 && terraind_height(w, 0, 0) == 0);
}

TEST(mistakes_are_values_with_the_daemons_messages)
{
    terraind_world *w = open_world("hills"), *none;
    terraind_bytes bytes;
    assert_fails(terraind_open(&none, "alpin", "1", NULL, &error), TERRAIND_NOT_FOUND,
                 "did you mean \"alpine\"");
    assert_fails(terraind_open(&none, "hills", "a b", NULL, &error), TERRAIND_INVALID, "the seed");
    assert_fails(terraind_open(&none, "{\"spacing\": 1,}", "1", NULL, &error), TERRAIND_INVALID,
                 "trailing comma");
    assert_fails(terraind_open(&none, "{\"layers\": [{\"type\": \"image\", \"image\": \"a.png\"}]}",
                               "1", NULL, &error),
                 TERRAIND_INVALID, "images=inside");
    assert_fails(terraind_get(w, "tiles/17/0/0/height.png", &bytes, &error), TERRAIND_INVALID,
                 "lod is \"17\"");
    assert_fails(terraind_get(w, "tiles/0/0/0/hight.png", &bytes, &error), TERRAIND_NOT_FOUND,
                 "did you mean");
    assert_fails(terraind_get(w, "points", &bytes, &error), TERRAIND_INVALID, "must be POST");
    assert_fails(terraind_post(w, "points", "{}", &bytes, &error), TERRAIND_INVALID, "is missing");
    assert_fails(terraind_replica_request(w, &bytes, &error), TERRAIND_INVALID, "not a replica");
    assert_true(!none && !bytes.data);

    assert_fails(terraind_open(&none, "", "1", NULL, &error), TERRAIND_INVALID, "recipe is empty");
    assert_fails(terraind_open(&none, "hills", "1", &(terraind_options){.memory_mib = 15}, &error),
                 TERRAIND_INVALID, "at least 16");
    w = open_with("{\"tile_size\": 512}", (terraind_options){.memory_mib = 16});
    assert_fails(terraind_get(w, "tiles/0/0/0/mesh.glb?error=0", &bytes, &error),
                 TERRAIND_TOO_COSTLY, "with more memory");
}

TEST(the_least_memory_is_enough_for_the_usual_products_of_each_built_in_recipe)
{
    static const char *const names[] = {"alpine", "canyons", "caverns",
                                        "hills",  "islands", "lowpoly"};
    static const char *const paths[] = {"", "tiles/0/0/0/mesh.glb", "tiles/6/0/0/color.png",
                                        "tiles/0/0/0/objects.json"};
    for (size_t n = 0; n < COUNT_OF(names); n++) {
        terraind_world *w = open_with(names[n], (terraind_options){.memory_mib = 16});
        for (size_t k = 0; k < COUNT_OF(paths); k++) {
            terraind_bytes bytes;
            assert_done(terraind_get(w, paths[k], &bytes, &error));
            terraind_free(&bytes);
        }
    }
}

enum { BATCHES = 60 };

typedef struct {
    terraind_world *world;
    atomic_int torn_reads;
} race;

/* Each batch lifts two far places together, so they must always be level with each other. */
static void *keep_reading(void *argument)
{
    race *r = argument;
    for (float seen = 0; seen < BATCHES;) {
        terraind_point points[2];
        terraind_points(r->world, points, (double[]){0, 0, 900, 900}, 2, NULL);
        float later = terraind_height(r->world, 0, 0);
        r->torn_reads += points[0].height != points[1].height || points[0].height < seen ||
                         later < points[0].height;
        seen = later;
    }
    return NULL;
}

static void *keep_editing(void *argument)
{
    race *r = argument;
    for (int k = 0; k < BATCHES / 2; k++)
        terraind_edit(r->world, "{\"edits\": [" LIFT(0, 0) "," LIFT(900, 900) "]}", NULL, NULL);
    return NULL;
}

TEST(more_threads_than_seats_read_and_edit_one_world_and_see_whole_batches)
{
    race r = {open_with(FLAT, (terraind_options){.threads = 3})};
    pthread_t threads[6];
    for (size_t k = 0; k < COUNT_OF(threads); k++)
        assert_int_equal(pthread_create(&threads[k], NULL, k < 4 ? keep_reading : keep_editing, &r),
                         0);
    for (size_t k = 0; k < COUNT_OF(threads); k++)
        pthread_join(threads[k], NULL);
    assert_int_equal(r.torn_reads, 0);
    assert_true(terraind_height(r.world, 900, 900) == BATCHES);
}
