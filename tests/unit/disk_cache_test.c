#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cache/disk_cache.h"
#include "cache/disk_files.h"
#include "cache/disk_queue.h"

enum { KB = 1024, MB = 1024 * KB, TILE = 70000, THREADS = 4 };

static char folder[32];
static disk_files files;
static const char *const path = files.paths[DISK_DATABASE];
static disk_cache *cache;
static atomic_int warnings, wrong_answers;

static uint32_t checksum(const uint8_t *bytes, size_t size)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < size; i++)
        sum = sum * 31 + bytes[i];
    return sum;
}

static void count_warning(const char *message)
{
    warnings += strstr(message, path) != NULL;
}

static void stop(void)
{
    disk_cache_destroy(cache);
    cache = NULL;
}

static void restart(uint64_t max_bytes)
{
    stop();
    cache =
        disk_cache_create(&(disk_cache_options){path, max_bytes, THREADS, checksum, count_warning});
    assert_non_null(cache);
}

static int set_up(void **state)
{
    (void)state;
    char name[64];
    warnings = wrong_answers = 0;
    if (!mkdtemp(strcpy(folder, "/tmp/terraind-cache-XXXXXX")))
        return -1;
    snprintf(name, sizeof name, "%s/cache.db", folder);
    return !disk_files_name(&files, name);
}

/* Fails any test in which the cache gave wrong bytes or left a stray file. */
static int tear_down(void **state)
{
    (void)state;
    stop();
    disk_files_remove(&files);
    return rmdir(folder) != 0 || wrong_answers > 0;
}

static cache_key key_of(uint32_t n)
{
    return (cache_key){n * 0xd6e8feb86659fd93, n};
}

static blob *blob_of(uint32_t n, size_t size)
{
    return blob_adopt(memset(malloc(size + 1), (uint8_t)n, size), size, n);
}

static bool put(uint32_t n, size_t size)
{
    blob *value = blob_of(n, size);
    bool queued = disk_cache_put(cache, key_of(n), value);
    blob_release(value);
    return queued;
}

/* Writes entries first to end - 1, never so fast that one is dropped. */
static void store(uint32_t first, uint32_t end, size_t size)
{
    for (uint32_t n = first; n < end; n++) {
        put(n, size);
        if (n % 256 == 255 || n == end - 1)
            disk_cache_flush(cache);
    }
}

static bool holds(uint32_t n, size_t size)
{
    blob *found = disk_cache_get(cache, key_of(n));
    if (!found)
        return false;
    blob *expected = blob_of(n, size);
    wrong_answers +=
        found->tag != n || found->size != size || memcmp(found->bytes, expected->bytes, size) != 0;
    blob_release(expected);
    blob_release(found);
    return true;
}

/* Another connection, with whatever sql leaves open. */
static sqlite3 *meddle(const char *sql)
{
    sqlite3 *db;
    assert_int_equal(sqlite3_open(path, &db), SQLITE_OK);
    assert_int_equal(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
    return db;
}

static void overwrite(off_t offset, int byte, size_t size)
{
    blob *junk = blob_of(byte, size);
    int fd = open(path, O_WRONLY | O_CREAT, 0600);
    assert_int_equal(pwrite(fd, junk->bytes, size, offset), size);
    close(fd);
    blob_release(junk);
}

/* Leaves entries 0 to 9 in the database itself, and the WAL empty. */
static void start_with_ten_tiles(void)
{
    restart(2 * MB);
    store(0, 10, TILE);
    restart(2 * MB);
}

static void assert_recovers_with_one_warning(void)
{
    disk_cache_flush(cache);
    store(100, 103, TILE);
    restart(2 * MB);
    for (uint32_t n = 100; n < 103; n++)
        assert_true(holds(n, TILE));
    assert_int_equal(warnings, 1);
}

#define TEST(name) static void name(void **state __attribute__((unused)))

TEST(entries_of_every_size_survive_a_restart)
{
    const size_t sizes[] = {0, 100, 16 * KB, TILE, 9 * MB};
    restart(1024 * MB);
    for (uint32_t n = 0; n < 5; n++)
        assert_true(put(n, sizes[n]));
    restart(1024 * MB);
    for (uint32_t n = 0; n < 5; n++)
        assert_true(holds(n, sizes[n]));
    assert_false(holds(5, 0));
    assert_int_equal(disk_cache_measure(cache).entries, 5);
    assert_int_equal(warnings, 0);
}

TEST(the_latest_put_is_readable_at_once)
{
    restart(2 * MB);
    store(1, 2, TILE);
    put(1, 100);
    assert_true(holds(1, 100));
    disk_cache_flush(cache);
    assert_true(holds(1, 100));
    assert_int_equal(disk_cache_measure(cache).entries, 1);
}

TEST(the_least_recently_used_goes_first_even_after_a_restart)
{
    start_with_ten_tiles();
    assert_true(holds(0, TILE));
    disk_cache_touch(cache, key_of(2));
    restart(2 * MB);
    uint32_t end = 10;
    for (; disk_cache_measure(cache).evictions < 3; end++)
        store(end, end + 1, TILE);
    for (uint32_t n = 0; n < end; n++)
        assert_int_equal(holds(n, TILE), n != 1 && n != 3 && n != 4);
}

TEST(a_touched_entry_outlasts_many_turnovers)
{
    restart(2 * MB);
    for (uint32_t n = 0; n < 100; n++) {
        store(n, n + 1, TILE);
        disk_cache_touch(cache, key_of(0));
    }
    assert_true(holds(0, TILE));
    assert_false(holds(1, TILE));
}

TEST(the_cap_holds_for_any_mix_of_sizes)
{
    for (uint64_t cap = 256 * KB; cap <= 16 * MB; cap *= 4) {
        restart(cap);
        store(0, 4000, 100);
        for (uint32_t n = 4000; n < 4100; n++) {
            put(n, cap / 8 >> n % 5);
            disk_cache_flush(cache);
            assert_in_range(disk_files_bytes(&files), 1, cap);
        }
        assert_in_range(disk_cache_measure(cache).bytes, cap / 2, cap);
        assert_true(holds(4099, cap / 128));
    }
    assert_int_equal(warnings, 0);
}

TEST(an_entry_too_large_for_the_cap_is_dropped)
{
    start_with_ten_tiles();
    assert_false(put(50, 4 * MB));
    assert_int_equal(disk_cache_measure(cache).dropped_writes, 1);
    assert_true(holds(0, TILE));
}

TEST(a_cap_too_small_for_a_database_leaves_no_file)
{
    for (uint64_t cap = 0; cap <= KB; cap += KB) {
        restart(cap);
        store(0, 1, 100);
        assert_false(holds(0, 100));
        assert_int_equal(disk_files_bytes(&files), 0);
        assert_int_equal(warnings, cap > 0);
    }
}

TEST(a_lower_cap_shrinks_the_file_and_keeps_the_newest)
{
    restart(32 * MB);
    store(0, 300, TILE);
    for (uint64_t cap = 16 * MB; cap >= MB; cap /= 4) {
        disk_cache_touch(cache, key_of(0));
        restart(cap);
        assert_in_range(disk_files_bytes(&files), cap / 3, cap);
        assert_true(holds(0, TILE) && holds(299, TILE));
        assert_false(holds(1, TILE));
    }
    restart(32 * MB);
    assert_true(holds(299, TILE));
    assert_int_equal(warnings, 0);
}

TEST(a_full_queue_refuses_writes_until_a_batch_is_finished)
{
    disk_queue *queue = disk_queue_create(MB);
    blob *value = blob_of(1, MB);
    disk_batch batch;
    uint32_t queued = 0;
    while (disk_queue_write(queue, key_of(queued), value))
        queued++;
    assert_in_range(queued, 4, 36);
    assert_true(disk_queue_take(queue, &batch));
    assert_int_equal(batch.write_count, queued);
    assert_false(disk_queue_write(queue, key_of(0), value));
    disk_queue_finish(queue);
    assert_true(disk_queue_write(queue, key_of(0), value));
    for (disk_queue_close(queue); disk_queue_take(queue, &batch);)
        disk_queue_finish(queue);
    assert_int_equal(value->references, 1);
    blob_release(value);
    disk_queue_destroy(queue);
}

TEST(an_altered_entry_is_a_miss_until_it_is_written_again)
{
    start_with_ten_tiles();
    sqlite3_close(meddle("UPDATE bodies SET bytes = zeroblob(70000) WHERE tag = 1;"
                         "UPDATE bodies SET tag = 77 WHERE tag = 2;"
                         "UPDATE entries SET body = 1 WHERE body = 4"));
    for (uint32_t n = 0; n < 10; n++)
        assert_int_equal(holds(n, TILE), n < 1 || n > 3);
    store(1, 2, TILE);
    assert_true(holds(1, TILE));
    assert_int_equal(warnings, 1);
}

TEST(a_locked_file_drops_writes_and_keeps_its_entries)
{
    start_with_ten_tiles();
    sqlite3 *other = meddle("BEGIN IMMEDIATE");
    store(10, 11, TILE);
    store(11, 12, TILE);
    assert_int_equal(disk_cache_measure(cache).dropped_writes, 2);
    assert_true(holds(0, TILE));
    sqlite3_close(other);
    assert_recovers_with_one_warning();
    assert_true(holds(0, TILE));
}

TEST(a_file_locked_at_the_start_is_opened_later)
{
    start_with_ten_tiles();
    stop();
    sqlite3 *other = meddle("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE");
    restart(2 * MB);
    assert_false(holds(0, TILE));
    sqlite3_close(other);
    assert_recovers_with_one_warning();
    assert_true(holds(0, TILE));
}

TEST(a_reader_that_never_ends_cannot_break_the_cap)
{
    start_with_ten_tiles();
    sqlite3 *other = meddle("BEGIN; SELECT count(*) FROM entries");
    store(10, 60, TILE);
    assert_in_range(disk_files_bytes(&files), 1, 2 * MB);
    sqlite3_close(other);
    assert_recovers_with_one_warning();
}

TEST(a_full_disk_drops_writes_and_keeps_its_entries)
{
    struct rlimit usual;
    start_with_ten_tiles();
    signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){40 * KB, usual.rlim_max});
    store(10, 15, TILE);
    bool still_read = holds(0, TILE);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_true(still_read);
    assert_int_equal(disk_cache_measure(cache).dropped_writes, 5);
    assert_int_equal(disk_cache_measure(cache).entries, 10);
    assert_recovers_with_one_warning();
}

TEST(a_read_only_file_is_replaced)
{
    start_with_ten_tiles();
    stop();
    overwrite(18, 3, 1); /* A write version from the future, which binds root too. */
    chmod(path, 0444);
    restart(2 * MB);
    assert_recovers_with_one_warning();
}

TEST(a_file_that_is_no_database_is_replaced)
{
    overwrite(0, 'x', 3 * MB);
    restart(2 * MB);
    assert_recovers_with_one_warning();
}

TEST(a_foreign_database_is_replaced)
{
    sqlite3_close(meddle("CREATE TABLE entries(name); INSERT INTO entries VALUES('x')"));
    restart(2 * MB);
    assert_recovers_with_one_warning();
}

TEST(a_file_damaged_in_use_is_rebuilt)
{
    start_with_ten_tiles();
    overwrite(4 * KB, 0xa5, 200 * KB);
    for (uint32_t n = 0; n < 10; n++)
        assert_false(holds(n, TILE));
    assert_recovers_with_one_warning();
}

TEST(a_wal_cut_short_in_use_is_rebuilt)
{
    start_with_ten_tiles();
    store(10, 11, TILE);
    assert_int_equal(truncate(files.paths[DISK_WAL], 0), 0);
    assert_false(holds(10, TILE));
    assert_recovers_with_one_warning();
}

TEST(a_deleted_file_comes_back_with_its_folder)
{
    start_with_ten_tiles();
    assert_true(holds(0, TILE));
    disk_files_remove(&files);
    assert_int_equal(rmdir(folder), 0);
    assert_recovers_with_one_warning();
}

TEST(a_file_that_another_cache_rebuilt_is_adopted)
{
    start_with_ten_tiles();
    disk_cache *first = cache;
    cache = NULL;
    disk_files_remove(&files);
    restart(2 * MB);
    store(20, 21, TILE);
    stop();
    cache = first;
    assert_recovers_with_one_warning();
    assert_true(holds(20, TILE));
}

static atomic_bool crowd_leaves;

static void *use_at_random(void *seed)
{
    while (!crowd_leaves) {
        uint32_t n = rand_r(seed) % 100;
        if (!holds(n, 700 * n) && rand_r(seed) % 16 == 0)
            put(n, 700 * n);
        disk_cache_touch(cache, key_of(n / 2));
    }
    return NULL;
}

/* Returns the most bytes that the files were seen to take. */
static uint64_t run_crowd(uint64_t until_evictions, bool delete_file)
{
    pthread_t threads[THREADS];
    unsigned seeds[THREADS];
    uint64_t peak = 0;
    crowd_leaves = false;
    for (unsigned i = 0; i < THREADS; i++) {
        seeds[i] = i;
        assert_int_equal(pthread_create(&threads[i], NULL, use_at_random, &seeds[i]), 0);
    }
    for (uint64_t evictions = 0; evictions < until_evictions;) {
        evictions = disk_cache_measure(cache).evictions;
        uint64_t bytes = disk_files_bytes(&files);
        peak = bytes > peak ? bytes : peak;
        if (delete_file && evictions > 0) {
            unlink(path);
            delete_file = false;
        }
    }
    crowd_leaves = true;
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    return peak;
}

TEST(the_cap_holds_under_overlapping_readers)
{
    restart(2 * MB);
    assert_in_range(run_crowd(500, false), MB, 2 * MB);
}

TEST(a_rebuild_under_load_gives_no_wrong_bytes)
{
    restart(2 * MB);
    run_crowd(200, true);
    assert_recovers_with_one_warning();
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(entries_of_every_size_survive_a_restart),
        CASE(the_latest_put_is_readable_at_once),
        CASE(the_least_recently_used_goes_first_even_after_a_restart),
        CASE(a_touched_entry_outlasts_many_turnovers),
        CASE(the_cap_holds_for_any_mix_of_sizes),
        CASE(an_entry_too_large_for_the_cap_is_dropped),
        CASE(a_cap_too_small_for_a_database_leaves_no_file),
        CASE(a_lower_cap_shrinks_the_file_and_keeps_the_newest),
        CASE(a_full_queue_refuses_writes_until_a_batch_is_finished),
        CASE(an_altered_entry_is_a_miss_until_it_is_written_again),
        CASE(a_locked_file_drops_writes_and_keeps_its_entries),
        CASE(a_file_locked_at_the_start_is_opened_later),
        CASE(a_reader_that_never_ends_cannot_break_the_cap),
        CASE(a_full_disk_drops_writes_and_keeps_its_entries),
        CASE(a_read_only_file_is_replaced),
        CASE(a_file_that_is_no_database_is_replaced),
        CASE(a_foreign_database_is_replaced),
        CASE(a_file_damaged_in_use_is_rebuilt),
        CASE(a_wal_cut_short_in_use_is_rebuilt),
        CASE(a_deleted_file_comes_back_with_its_folder),
        CASE(a_file_that_another_cache_rebuilt_is_adopted),
        CASE(the_cap_holds_under_overlapping_readers),
        CASE(a_rebuild_under_load_gives_no_wrong_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
