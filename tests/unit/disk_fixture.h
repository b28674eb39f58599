/* tests/unit/disk_fixture.h: a disk cache in a folder of its own, with numbered entries. */
#pragma once
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cache/db/files.h"
#include "cache/disk_cache.h"

enum { KB = 1024, MB = 1024 * KB, TILE = 70000, THREADS = 4 };

static char folder[32];
static sqlite_files files;
static const char *const path = files.paths[FILE_DATABASE];
static disk_cache *cache;
static disk_cache_options options; /* For the next restart. */
static atomic_int warnings, wrong_answers;
static char last_warning[PATH_MAX + 256];

static inline uint32_t checksum(const uint8_t *bytes, size_t size)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < size; i++)
        sum = sum * 31 + bytes[i];
    return sum;
}

static inline void count_warning(const char *message)
{
    snprintf(last_warning, sizeof last_warning, "%s", message);
    warnings += strstr(message, path) != NULL;
}

static inline void stop(void)
{
    disk_cache_destroy(cache);
    cache = NULL;
}

static inline void restart(uint64_t max_bytes)
{
    stop();
    options.max_bytes = max_bytes;
    cache = disk_cache_create(&options);
    assert_non_null(cache);
}

static inline int set_up(void **state)
{
    (void)state;
    char name[64];
    warnings = wrong_answers = 0;
    options = (disk_cache_options){path, 0, checksum, count_warning};
    if (!mkdtemp(strcpy(folder, "/tmp/terraind-cache-XXXXXX")))
        return -1;
    snprintf(name, sizeof name, "%s/cache.db", folder);
    return !sqlite_files_name(&files, name);
}

/* Fails any test in which the cache gave wrong bytes or left a stray file. */
static inline int tear_down(void **state)
{
    (void)state;
    stop();
    sqlite_files_remove(&files);
    return rmdir(folder) != 0 || wrong_answers > 0;
}

static inline digest key_of(uint32_t n)
{
    return (digest){n * 0xd6e8feb86659fd93, n};
}

static inline blob *blob_of(uint32_t n, size_t size)
{
    return blob_adopt(memset(malloc(size + 1), (uint8_t)n, size), size, n);
}

static inline bool put(uint32_t n, size_t size)
{
    blob *value = blob_of(n, size);
    bool queued = disk_cache_put(cache, key_of(n), value);
    blob_release(value);
    return queued;
}

/* Writes entries first to end - 1, never so fast that one is dropped. */
static inline void store(uint32_t first, uint32_t end, size_t size)
{
    for (uint32_t n = first; n < end; n++) {
        put(n, size);
        if (n % 256 == 255 || n == end - 1)
            disk_cache_flush(cache);
    }
}

static inline bool holds(uint32_t n, size_t size)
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
static inline sqlite3 *meddle(const char *sql)
{
    sqlite3 *db;
    assert_int_equal(sqlite3_open(path, &db), SQLITE_OK);
    assert_int_equal(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
    return db;
}

static inline void overwrite(off_t offset, int byte, size_t size)
{
    blob *junk = blob_of(byte, size);
    int fd = open(path, O_WRONLY | O_CREAT, 0600);
    assert_int_equal(pwrite(fd, junk->bytes, size, offset), size);
    close(fd);
    blob_release(junk);
}

/* Leaves entries 0 to 9 in the database itself, and the WAL empty. */
static inline void start_with_ten_tiles(void)
{
    restart(2 * MB);
    store(0, 10, TILE);
    restart(2 * MB);
}

static inline void assert_recovers_with_one_warning(void)
{
    disk_cache_flush(cache);
    store(100, 103, TILE);
    restart(2 * MB);
    for (uint32_t n = 100; n < 103; n++)
        assert_true(holds(n, TILE));
    assert_int_equal(warnings, 1);
}

#define TEST(name) static void name(void **state __attribute__((unused)))
#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
