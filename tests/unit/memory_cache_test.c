#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

#include "cache/memory_cache.h"

enum { TILE = 10000, ROOM_FOR_FOUR = 45000 };

static digest key_of(uint32_t n)
{
    return (digest){n % 7, n / 7};
}

static void put(memory_cache *cache, uint32_t n, size_t size)
{
    blob *value = blob_adopt(calloc(size, 1), size, n);
    memory_cache_put(cache, key_of(n), value);
    blob_release(value);
}

static bool holds(memory_cache *cache, uint32_t n)
{
    blob *value = memory_cache_get(cache, key_of(n));
    bool found = value && value->tag == n;
    blob_release(value);
    return found;
}

static void the_least_recently_used_goes_first(void **state)
{
    (void)state;
    memory_cache *cache = memory_cache_create(ROOM_FOR_FOUR);
    for (uint32_t n = 0; n < 4; n++)
        put(cache, n, TILE);
    assert_true(holds(cache, 0));
    put(cache, 4, TILE);
    put(cache, 5, TILE);
    for (uint32_t n = 0; n < 6; n++)
        assert_int_equal(holds(cache, n), n != 1 && n != 2);
    assert_int_equal(memory_cache_measure(cache).evictions, 2);
    memory_cache_destroy(cache);
}

static void the_cap_counts_bookkeeping(void **state)
{
    (void)state;
    memory_cache *cache = memory_cache_create(ROOM_FOR_FOUR);
    for (uint32_t n = 0; n < 2000; n++) {
        put(cache, n, 1);
        assert_in_range(memory_cache_measure(cache).bytes, 1, ROOM_FOR_FOUR);
    }
    assert_in_range(memory_cache_measure(cache).entries, 100, ROOM_FOR_FOUR / sizeof(blob));
    memory_cache_destroy(cache);
}

static void a_second_put_replaces_the_first(void **state)
{
    (void)state;
    memory_cache *cache = memory_cache_create(ROOM_FOR_FOUR);
    put(cache, 1, TILE);
    put(cache, 1, 5);
    blob *value = memory_cache_get(cache, key_of(1));
    assert_int_equal(value->size, 5);
    assert_int_equal(memory_cache_measure(cache).entries, 1);
    assert_in_range(memory_cache_measure(cache).bytes, 5, 500);
    blob_release(value);
    memory_cache_destroy(cache);
}

static void an_oversized_blob_evicts_nothing(void **state)
{
    (void)state;
    memory_cache *cache = memory_cache_create(ROOM_FOR_FOUR);
    put(cache, 1, TILE);
    put(cache, 2, 4 * TILE);
    assert_true(holds(cache, 1));
    assert_false(holds(cache, 2));
    memory_cache_destroy(cache);
}

static void a_cap_of_zero_holds_nothing(void **state)
{
    (void)state;
    memory_cache *cache = memory_cache_create(0);
    put(cache, 1, 1);
    assert_false(holds(cache, 1));
    memory_cache_destroy(cache);
}

static void a_blob_outlives_its_entry(void **state)
{
    (void)state;
    memory_cache *cache = memory_cache_create(ROOM_FOR_FOUR);
    put(cache, 0, TILE);
    blob *value = memory_cache_get(cache, key_of(0));
    for (uint32_t n = 1; n <= 5; n++) {
        put(cache, n, TILE);
        assert_true(holds(cache, n));
    }
    assert_int_equal(value->references, 1);
    assert_int_equal(value->bytes[TILE - 1], 0);
    blob_release(value);
    memory_cache_destroy(cache);
}

static void entries_survive_the_table_growing(void **state)
{
    (void)state;
    memory_cache *cache = memory_cache_create(16 << 20);
    for (uint32_t n = 0; n < 20000; n++)
        put(cache, n, 10);
    for (uint32_t n = 0; n < 20000; n++)
        assert_true(holds(cache, n));
    memory_cache_destroy(cache);
}

/* Returns non-NULL if it was ever handed another key's blob. */
static void *churn(void *cache)
{
    bool wrong = false;
    for (uint32_t i = 0; i < 20000; i++) {
        uint32_t n = i * i % 101;
        blob *value = memory_cache_get(cache, key_of(n));
        if (value)
            wrong |= value->tag != n || value->bytes[0] != 0;
        else
            put(cache, n, 1000);
        blob_release(value);
    }
    return wrong ? cache : NULL;
}

static void threads_share_a_crowded_cache(void **state)
{
    (void)state;
    memory_cache *cache = memory_cache_create(ROOM_FOR_FOUR);
    pthread_t threads[4];
    void *wrong[4];
    for (int i = 0; i < 4; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, churn, cache), 0);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], &wrong[i]);
    for (int i = 0; i < 4; i++)
        assert_null(wrong[i]);
    assert_true(memory_cache_measure(cache).evictions > 0);
    assert_in_range(memory_cache_measure(cache).bytes, 1, ROOM_FOR_FOUR);
    memory_cache_destroy(cache);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_least_recently_used_goes_first),
        cmocka_unit_test(the_cap_counts_bookkeeping),
        cmocka_unit_test(a_second_put_replaces_the_first),
        cmocka_unit_test(an_oversized_blob_evicts_nothing),
        cmocka_unit_test(a_cap_of_zero_holds_nothing),
        cmocka_unit_test(a_blob_outlives_its_entry),
        cmocka_unit_test(entries_survive_the_table_growing),
        cmocka_unit_test(threads_share_a_crowded_cache),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
