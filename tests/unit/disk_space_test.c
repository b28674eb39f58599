/* The disk cache on a small file system, which is a tmpfs in a mount namespace of the test's own.
 */
#include <sched.h>
#include <sys/mount.h>
#include <sys/statvfs.h>

#include "tests/unit/disk_fixture.h"

enum { DISK = 32 * MB, RESERVE = DISK / 4, CAP = 1024 * MB };

static bool has_namespace;
static int hog = -1; /* A nameless file that stands for worlds.db. */

static bool write_text(const char *name, const char *format, unsigned id)
{
    int fd = open(name, O_WRONLY);
    bool written = fd >= 0 && dprintf(fd, format, id) > 0;
    if (fd >= 0)
        close(fd);
    return written;
}

/* As `unshare -rm` does. */
static bool enter_namespace(void)
{
    unsigned user = geteuid(), group = getegid();
    return unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 &&
           write_text("/proc/self/setgroups", "deny", 0) &&
           write_text("/proc/self/uid_map", "0 %u 1", user) &&
           write_text("/proc/self/gid_map", "0 %u 1", group);
}

static void fill_small_disk(void)
{
    if (!has_namespace || mount("tmpfs", folder, "tmpfs", 0, "size=32m") != 0) {
        print_message("skipped, as this system lets no user mount a tmpfs\n");
        skip();
    }
    hog = open(folder, O_TMPFILE | O_WRONLY, 0600);
    restart(CAP);
    store(0, 256, TILE);
    store(256, 512, TILE);
    store(512, 600, TILE);
}

static int unmount(void **state)
{
    stop();
    if (hog >= 0 && (close(hog) != 0 || umount(folder) != 0))
        return -1;
    hog = -1;
    return tear_down(state);
}

static uint64_t free_bytes(void)
{
    struct statvfs disk;
    assert_int_equal(statvfs(folder, &disk), 0);
    return disk.f_bavail * disk.f_frsize;
}

static void take_from_disk(uint64_t bytes)
{
    assert_int_equal(posix_fallocate(hog, lseek(hog, 0, SEEK_END), (off_t)bytes), 0);
}

/* Asks nothing of the cache until it has acted. */
static void wait_for_reserve(void)
{
    for (int polls = 0; free_bytes() < RESERVE; polls++) {
        assert_in_range(polls, 0, 3000);
        usleep(10000);
    }
    disk_cache_flush(cache); /* It may still be in the middle of shrinking. */
    assert_in_range(free_bytes(), RESERVE, DISK);
}

TEST(the_cache_evicts_to_leave_a_reserve_free)
{
    fill_small_disk();
    for (uint32_t n = 600; n < 700; n++) {
        store(n, n + 1, n % 10 ? TILE : MB);
        assert_in_range(free_bytes(), RESERVE, DISK / 2);
    }
    assert_true(holds(699, TILE));
    assert_int_equal(disk_cache_measure(cache).dropped_writes, 0);
    assert_int_equal(warnings, 1);
}

TEST(an_idle_cache_gives_back_what_others_take_of_the_reserve_and_grows_again)
{
    fill_small_disk();
    restart(
        CAP); /* The WAL is then empty, so shrinking must make do with the space that is free. */
    assert_true(holds(450, TILE));
    disk_cache_flush(cache);
    for (int i = 0; i < 2; i++) {
        take_from_disk(free_bytes() - 3 * RESERVE / 4 + 4 * MB);
        wait_for_reserve();
    }
    assert_true(holds(450, TILE) && holds(599, TILE));
    assert_false(holds(451, TILE));

    assert_int_equal(ftruncate(hog, 0), 0);
    store(1024, 1280, TILE);
    assert_in_range(sqlite_files_bytes(&files), DISK / 2, DISK - RESERVE);
}

TEST(a_cache_with_no_space_to_shrink_in_goes_altogether)
{
    fill_small_disk();
    stop();
    take_from_disk(free_bytes());
    restart(CAP);
    assert_in_range(free_bytes(), RESERVE, DISK);
    store(1000, 1001, TILE);
    assert_true(holds(1000, TILE));
}

TEST(there_is_no_cache_while_others_hold_the_reserve)
{
    fill_small_disk();
    for (int i = 0; i < 20 && sqlite_files_bytes(&files) > 0; i++) {
        take_from_disk(free_bytes());
        store(1000, 1010, TILE);
    }
    assert_int_equal(sqlite_files_bytes(&files), 0);
    assert_int_equal(ftruncate(hog, 0), 0);
    store(1000, 1001, TILE);
    assert_true(holds(1000, TILE));
}

TEST(giving_way_frees_all_the_space_and_keeps_it_free)
{
    disk_cache_free_space(NULL);
    fill_small_disk();
    assert_true(holds(599, TILE)); /* A reader has the file open. */
    put(600, TILE);
    disk_cache_free_space(cache);
    assert_int_equal(free_bytes(), DISK);
    store(1000, 1010, TILE);
    assert_int_equal(free_bytes(), DISK);
    assert_int_equal(disk_cache_measure(cache).entries, 0);
}

#undef CASE
#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, unmount)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(the_cache_evicts_to_leave_a_reserve_free),
        CASE(an_idle_cache_gives_back_what_others_take_of_the_reserve_and_grows_again),
        CASE(a_cache_with_no_space_to_shrink_in_goes_altogether),
        CASE(there_is_no_cache_while_others_hold_the_reserve),
        CASE(giving_way_frees_all_the_space_and_keeps_it_free),
    };
    has_namespace = enter_namespace();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
