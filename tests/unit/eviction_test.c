/* What both caches keep under pressure. Each test runs on the one and then on the other. */
#include "cache/memory_cache.h"
#include "tests/unit/disk_fixture.h"

/* About 190 small entries fit on disk, beside the WAL, and 260 in memory. */
enum { CAP = 4 * MB, SMALL = 16000, HUGE_ENTRY = 400 * KB };

static memory_cache *memory; /* NULL while the disk cache is tested. */

static int set_up_memory(void **state)
{
    memory = memory_cache_create(CAP);
    return set_up(state);
}

static int set_up_disk(void **state)
{
    int failed = set_up(state);
    restart(CAP);
    return failed;
}

static int tear_down_both(void **state)
{
    memory_cache_destroy(memory);
    memory = NULL;
    return tear_down(state);
}

static bool ask_memory(uint32_t n, size_t size)
{
    blob *found = memory_cache_get(memory, key_of(n)), *value = found ? found : blob_of(n, size);
    if (!found)
        memory_cache_put(memory, key_of(n), value);
    bool hit = found != NULL;
    blob_release(value);
    return hit;
}

static bool ask_disk(uint32_t n, size_t size)
{
    bool hit = holds(n, size);
    if (!hit)
        put(n, size);
    disk_cache_flush(cache);
    return hit;
}

/* Asks for `count` entries as the server does, storing each miss. Returns the hits. */
static uint32_t ask(uint32_t first, uint32_t count, size_t size)
{
    uint32_t hits = 0;
    for (uint32_t n = first; n < first + count; n++)
        hits += memory ? ask_memory(n, size) : ask_disk(n, size);
    return hits;
}

TEST(a_scan_does_not_flush_entries_in_use)
{
    ask(0, 120, SMALL);
    ask(0, 120, SMALL);
    ask(1000, 1000, SMALL);
    ask(1000, 1000, SMALL);
    assert_int_equal(ask(0, 120, SMALL), 120);
}

TEST(a_scan_does_not_flush_a_huge_entry_in_use)
{
    ask(0, 1, HUGE_ENTRY);
    ask(0, 1, HUGE_ENTRY);
    ask(1000, 500, SMALL);
    assert_int_equal(ask(0, 1, HUGE_ENTRY), 1);
}

TEST(huge_entries_do_not_flush_others_however_often_they_are_used)
{
    ask(0, 120, SMALL);
    for (int round = 0; round < 3; round++)
        for (uint32_t n = 1000; n < 1012; n++) {
            ask(n, 1, HUGE_ENTRY);
            assert_int_equal(ask(n, 1, HUGE_ENTRY), 1);
        }
    assert_int_equal(ask(0, 120, SMALL), 120);
}

TEST(huge_entries_may_fill_a_cache_that_nothing_else_wants)
{
    ask(0, 7, HUGE_ENTRY);
    assert_int_equal(ask(0, 7, HUGE_ENTRY), 7);
}

TEST(a_new_working_set_takes_over)
{
    for (uint32_t first = 0; first < 3000; first += 1000) {
        for (int round = 0; round < 4; round++)
            ask(first, 170, SMALL);
        assert_int_equal(ask(first, 170, SMALL), 170);
    }
}

#undef CASE
#define CASE(name)                                                   \
    {#name " in memory", name, set_up_memory, tear_down_both, NULL}, \
    {                                                                \
#name " on disk", name, set_up_disk, tear_down_both, NULL    \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_scan_does_not_flush_entries_in_use),
        CASE(a_scan_does_not_flush_a_huge_entry_in_use),
        CASE(huge_entries_do_not_flush_others_however_often_they_are_used),
        CASE(huge_entries_may_fill_a_cache_that_nothing_else_wants),
        CASE(a_new_working_set_takes_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
