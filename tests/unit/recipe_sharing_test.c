/* Recipes with one image hold one copy of it, and wait only for that. */
#include <semaphore.h>
#include <unistd.h>

#include "config/recipe_cache.h"
#include "config/shared.h"
#include "core/base/hash.h"
#include "core/recipe/png_read.h"
#include "core/recipe/recipe_compile.h"
#include "tests/unit/pngs.h"

enum { SIDE = 256, RECIPES = 6, HANG_SECONDS = 120 };

static unsigned speckles(int i, int j, int channel_index)
{
    return (unsigned)hash_cell((uint64_t)channel_index, i, j);
}

/* Recipes of one width have one image. Each has its own copy of the data: URI. */
static json_t *recipe_json(int width, int max)
{
    return json_pack("{s:[{s:s, s:s, s:i}]}", "layers", "type", "image", "image",
                     png_data_uri((png_plan){width, SIDE, PNG_COLOR_TYPE_GRAY, 16, speckles}),
                     "max", max);
}

static loaded_recipe *load(int width, int max)
{
    json_t *json = recipe_json(width, max);
    loaded_recipe *r;
    assert_ok(recipe_from_json(json, &r, &(problem){0}));
    json_decref(json);
    return r;
}

static const json_t *uri_of(const loaded_recipe *r)
{
    return json_object_get(recipe_image_layer(r->json, 0), "image");
}

static atomic_int decodings;
static sem_t decoding_began, may_decode;

static status decode_when_allowed(const image_file *file, image_scan *scan)
{
    decodings++;
    sem_post(&decoding_began);
    sem_wait(&may_decode);
    return png_decode(file, scan);
}

static void *compile_slowly(void *json)
{
    loaded_recipe *r = NULL;
    recipe_compile(json, &(image_source){decode_when_allowed, .get_shared = shared_get}, &r,
                   &(problem){0});
    json_decref(json);
    return r;
}

TEST(one_image_is_decoded_and_held_once_and_holds_up_no_other)
{
    pthread_t threads[RECIPES];
    void *results[RECIPES];
    alarm(HANG_SECONDS);
    sem_init(&decoding_began, 0, 0);
    sem_init(&may_decode, 0, 0);
    for (int n = 0; n < RECIPES; n++)
        assert_int_equal(pthread_create(&threads[n], NULL, compile_slowly, recipe_json(SIDE, n)),
                         0);

    sem_wait(&decoding_began);
    recipe_release(load(SIDE + 1, 100));
    for (int n = 0; n < RECIPES; n++)
        sem_post(&may_decode);
    for (int n = 0; n < RECIPES; n++)
        pthread_join(threads[n], &results[n]);
    alarm(0);

    assert_int_equal(decodings, 1);
    for (int n = RECIPES - 1; n >= 0; n--) {
        const loaded_recipe *r = results[n], *first = results[0];
        assert_that(r && first, "a recipe was refused");
        assert_ptr_equal(r->images->map, first->images->map);
        assert_ptr_equal(uri_of(r), uri_of(first));
        recipe_release(results[n]);
    }
}

/* How many of six recipes stay in a cache of this size. */
static size_t count_kept(size_t max_bytes, bool same_image)
{
    recipe_cache *cache = test_memory(1, sizeof *cache);
    recipe_cache_init(cache, max_bytes);
    for (int n = 0; n < RECIPES; n++) {
        loaded_recipe *r = load(same_image ? SIDE : SIDE + n, n);
        recipe_cache_put(cache, (char[]){(char)('a' + n), 0}, r);
        recipe_release(r);
    }
    size_t count = 0;
    FOR_EACH_BY_USE (const lru_link, link, &cache->entries)
        count++;
    recipe_cache_release(cache);
    return count;
}

TEST(a_recipe_cache_counts_a_shared_image_once)
{
    size_t image_bytes = SIDE * SIDE * 2 * 8 / 3; /* Its pyramid and its base64 are 4/3 each. */
    assert_int_equal(count_kept(image_bytes * 5 / 2, false), 2);
    assert_int_equal(count_kept(image_bytes * 5 / 2, true), RECIPES);
    assert_int_equal(count_kept(image_bytes * 9 / 10, true), RECIPES);
}

TEST(a_recipe_whose_images_are_inside_is_its_own_saved_form)
{
    loaded_recipe *r = load(SIDE, 100), *saved;
    assert_ok(recipe_with_images_inside(r, &saved, &(problem){0}));
    assert_ptr_equal(saved, r);
    recipe_release(saved);

    r->built_in = true;
    assert_ok(recipe_with_images_inside(r, &saved, &(problem){0}));
    assert_false(saved->built_in);
    recipe_release(saved);
    recipe_release(r);
}
