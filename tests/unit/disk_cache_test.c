#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "cache/disk_queue.h"
#include "tests/unit/disk_fixture.h"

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

TEST(warming_fills_the_cache_evicts_by_age_and_outlasts_a_scan)
{
    start_with_ten_tiles();
    for (uint32_t n = 0; n < 10; n++)
        assert_true(holds(n, TILE));
    options.warming = true;
    restart(2 * MB);
    uint32_t end = 100; /* Every other one is large. */
    for (; disk_cache_measure(cache).evictions < 10; end++)
        store(end, end + 1, end % 2 ? TILE / 7 : 2 * TILE);
    assert_in_range(end - 100 - disk_cache_measure(cache).entries, 0, 1);
    assert_true(end - 100 >= 18);

    options.warming = false;
    restart(2 * MB);
    store(1000, 1100, TILE);
    for (uint32_t n = 0; n < 10; n++)
        assert_false(holds(n, TILE));
    for (uint32_t n = end - 12; n < end; n++)
        assert_true(holds(n, n % 2 ? TILE / 7 : 2 * TILE));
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
            assert_in_range(sqlite_files_bytes(&files), 1, cap);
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
        assert_int_equal(sqlite_files_bytes(&files), 0);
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
        assert_in_range(sqlite_files_bytes(&files), cap / 3, cap);
        assert_true(holds(0, TILE) && holds(299, TILE));
        assert_false(holds(1, TILE));
    }
    restart(32 * MB);
    assert_true(holds(299, TILE));
    assert_int_equal(warnings, 0);
}

TEST(a_full_queue_refuses_writes_until_a_batch_is_finished)
{
    disk_queue *queue = disk_queue_create(36 * MB, MB);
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
    assert_in_range(sqlite_files_bytes(&files), 1, 2 * MB);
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

TEST(a_file_that_lacks_a_table_is_replaced_at_the_start)
{
    start_with_ten_tiles();
    stop();
    sqlite3_close(meddle("DROP TABLE bodies"));
    restart(2 * MB);
    assert_int_equal(warnings, 1);
    assert_recovers_with_one_warning();
}

TEST(a_cache_of_an_earlier_format_is_replaced)
{
    sqlite3_close(meddle("PRAGMA application_id = 0x74726301; PRAGMA journal_mode = WAL;"
                         "CREATE TABLE entries(id INTEGER PRIMARY KEY, used, body)"));
    restart(2 * MB);
    assert_recovers_with_one_warning();
}

/* Of the database and all its companions. */
static uint32_t checksum_of_files(void)
{
    static uint8_t bytes[MB];
    uint32_t sum = 0;
    for (int i = 0; i < FILE_COUNT; i++) {
        int fd = open(files.paths[i], O_RDONLY);
        sum = 31 * sum + (fd < 0 ? 1 : checksum(bytes, (size_t)read(fd, bytes, sizeof bytes)));
        if (fd >= 0)
            close(fd);
    }
    return sum;
}

static void assert_left_alone(void)
{
    uint32_t before = checksum_of_files();
    for (uint64_t cap = KB; cap <= 4 * MB; cap *= 64) {
        warnings = 0;
        restart(cap);
        store(0, 3, TILE);
        assert_false(holds(0, TILE));
        disk_cache_free_space(cache);
        stop();
        assert_int_equal(warnings, 1);
        assert_int_equal(checksum_of_files(), before);
    }
    assert_non_null(strstr(last_warning, "not a terraind cache"));
}

TEST(a_file_that_is_no_database_is_left_alone)
{
    for (size_t size = 1; size <= MB; size *= 32) {
        overwrite(0, 'x', size);
        assert_left_alone();
    }
}

TEST(a_foreign_database_is_left_alone_with_its_wal)
{
    sqlite3 *owner = meddle("PRAGMA journal_mode = WAL; CREATE TABLE entries(name)");
    sqlite3_db_config(owner, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true, NULL);
    sqlite3_close(owner);
    assert_int_equal(access(files.paths[FILE_WAL], F_OK), 0);
    assert_left_alone();
}

TEST(a_foreign_file_with_the_name_of_the_copy_is_left_alone)
{
    overwrite(0, 'x', KB);
    assert_int_equal(rename(path, files.paths[FILE_COPY]), 0);
    start_with_ten_tiles();
    disk_cache_free_space(cache);
    assert_int_equal(unlink(files.paths[FILE_COPY]), 0);
}

TEST(a_foreign_file_that_arrives_in_use_is_left_alone_until_it_goes)
{
    for (int in_place = 0; in_place <= 1; in_place++) {
        warnings = 0;
        start_with_ten_tiles();
        store(10, 12, TILE);
        assert_int_equal(in_place ? truncate(path, 0) : unlink(path), 0);
        overwrite(0, 'x', KB);
        store(12, 14, TILE);
        assert_int_equal(sqlite_files_bytes(&files), KB);
        assert_non_null(strstr(last_warning, "not a terraind cache"));
        assert_int_equal(unlink(path), 0);
        assert_recovers_with_one_warning();
    }
}

/* Starts, writes and reads with only `spare` descriptors to open, and then with plenty. */
static void run_short_of_descriptors(int spare, uint64_t cap)
{
    struct rlimit usual;
    stop();
    int lowest_free = dup(STDIN_FILENO);
    close(lowest_free);
    getrlimit(RLIMIT_NOFILE, &usual);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){lowest_free + spare, usual.rlim_max});
    restart(cap);
    store(20, 21, TILE);
    holds(20, TILE);
    disk_cache_flush(cache);
    setrlimit(RLIMIT_NOFILE, &usual);
    store(21, 22, TILE);
    assert_true(holds(21, TILE));
}

TEST(a_lack_of_descriptors_passes_and_costs_no_entry)
{
    for (int spare = 0; spare < 6; spare++) {
        stop();
        sqlite_files_remove(&files);
        run_short_of_descriptors(spare, 16 * MB);
        store(0, 1, TILE);
        run_short_of_descriptors(spare, 16 * MB);
        run_short_of_descriptors(spare, 2 * MB); /* This one makes a copy. */
        assert_true(holds(0, TILE));
    }
}

static int (*real_open)(const char *name, int flags, int mode);
static atomic_int refusals_left;

static int open_for_reading_only(const char *name, int flags, int mode)
{
    if ((flags & O_ACCMODE) != O_RDWR || refusals_left-- <= 0)
        return real_open(name, flags, mode);
    errno = EMFILE;
    return -1;
}

/* As when another thread closes a descriptor between SQLite's first try and its second. */
TEST(a_file_that_was_opened_for_reading_by_chance_is_kept)
{
    sqlite3_vfs *vfs = sqlite3_vfs_find(NULL);
    start_with_ten_tiles();
    stop();
    real_open = (int (*)(const char *, int, int))vfs->xGetSystemCall(vfs, "open");
    refusals_left = 1;
    vfs->xSetSystemCall(vfs, "open", (sqlite3_syscall_ptr)open_for_reading_only);
    restart(2 * MB);
    assert_recovers_with_one_warning();
    assert_true(holds(0, TILE));
    stop();
    vfs->xSetSystemCall(vfs, "open", NULL);
}

TEST(a_small_queue_drops_a_larger_blob_unless_it_is_warming)
{
    options.max_queued_bytes = 100 * KB;
    restart(32 * MB);
    assert_false(put(0, 101 * KB));
    assert_true(put(1, 100 * KB));
    options.warming = true;
    restart(32 * MB);
    for (uint32_t n = 2; n < 12; n++)
        assert_true(put(n, MB));
    for (uint32_t n = 2; n < 12; n++)
        assert_true(holds(n, MB));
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
    assert_int_equal(truncate(files.paths[FILE_WAL], 0), 0);
    assert_false(holds(10, TILE));
    assert_recovers_with_one_warning();
}

TEST(a_deleted_file_comes_back_with_its_folder)
{
    start_with_ten_tiles();
    assert_true(holds(0, TILE));
    sqlite_files_remove(&files);
    assert_int_equal(rmdir(folder), 0);
    assert_recovers_with_one_warning();
}

TEST(a_file_that_another_cache_rebuilt_is_adopted)
{
    start_with_ten_tiles();
    disk_cache *first = cache;
    cache = NULL;
    sqlite_files_remove(&files);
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
        uint64_t bytes = sqlite_files_bytes(&files);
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(entries_of_every_size_survive_a_restart),
        CASE(the_latest_put_is_readable_at_once),
        CASE(the_least_recently_used_goes_first_even_after_a_restart),
        CASE(warming_fills_the_cache_evicts_by_age_and_outlasts_a_scan),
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
        CASE(a_file_that_lacks_a_table_is_replaced_at_the_start),
        CASE(a_cache_of_an_earlier_format_is_replaced),
        CASE(a_file_that_is_no_database_is_left_alone),
        CASE(a_foreign_database_is_left_alone_with_its_wal),
        CASE(a_foreign_file_with_the_name_of_the_copy_is_left_alone),
        CASE(a_foreign_file_that_arrives_in_use_is_left_alone_until_it_goes),
        CASE(a_lack_of_descriptors_passes_and_costs_no_entry),
        CASE(a_file_that_was_opened_for_reading_by_chance_is_kept),
        CASE(a_small_queue_drops_a_larger_blob_unless_it_is_warming),
        CASE(a_file_damaged_in_use_is_rebuilt),
        CASE(a_wal_cut_short_in_use_is_rebuilt),
        CASE(a_deleted_file_comes_back_with_its_folder),
        CASE(a_file_that_another_cache_rebuilt_is_adopted),
        CASE(the_cap_holds_under_overlapping_readers),
        CASE(a_rebuild_under_load_gives_no_wrong_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
