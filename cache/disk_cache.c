/* Joins the queue, the readers and the writer, and decides what to do about trouble.
 *
 * Locking: the queue and the readers lock for themselves. The writer belongs to the writing
 * thread while that runs. All else that threads share is atomic. */
#include "cache/disk_cache.h"

#include <pthread.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "cache/disk_queue.h"
#include "cache/disk_readers.h"
#include "cache/disk_writer.h"
#include "cache/key.h"

enum { QUIET_SECONDS = 60 }; /* Faults closer than this are one spell, with one warning. */

struct disk_cache {
    disk_cache_options options;
    size_t largest_blob; /* 0 when the cache is off. */
    disk_files files;
    disk_queue *queue;
    disk_readers *readers;
    disk_writer *writer; /* NULL while the file cannot be opened. */
    pthread_t thread;
    atomic_bool condemned; /* The file is to be replaced before the next batch. */
    _Atomic int64_t quiet_until_s;
    _Atomic uint64_t entries, bytes, evictions, dropped_writes, faults;
};

static void report(disk_cache *cache, const char *problem, const char *remedy)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    cache->faults++;
    int64_t quiet_until_s = atomic_exchange(&cache->quiet_until_s, now.tv_sec + QUIET_SECONDS);
    if (now.tv_sec < quiet_until_s || !cache->options.warn)
        return;
    char message[PATH_MAX + 256];
    snprintf(message, sizeof message, "%s: %s; %s", cache->options.path, problem, remedy);
    cache->options.warn(message);
}

/* A lock, a full disk or a lack of memory may pass, and a new file would fare no better. */
static bool needs_new_file(int status)
{
    switch (status & 0xff) {
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
    case SQLITE_READONLY:
    case SQLITE_ERROR: /* The tables are not as we left them. */
    case SQLITE_CONSTRAINT:
        return true;
    default:
        return status == SQLITE_IOERR_SHORT_READ; /* The WAL was cut short. */
    }
}

static void handle_failure(disk_cache *cache, int status)
{
    bool fatal = needs_new_file(status);
    report(cache, sqlite3_errstr(status),
           fatal ? "rebuilding the disk cache" : "doing without the disk cache until that passes");
    if (fatal)
        cache->condemned = true;
}

static uint64_t seal_of(const disk_cache *cache, cache_key key, const blob *value)
{
    return key_seal(key, value->tag, cache->options.checksum(value->bytes, value->size));
}

static void open_file(disk_cache *cache)
{
    int status = disk_writer_open(&cache->writer, &cache->files, cache->options.max_bytes);
    if (status == SQLITE_OK)
        disk_readers_resume(cache->readers);
    else
        handle_failure(cache, status);
}

static void close_file(disk_cache *cache)
{
    disk_readers_suspend(cache->readers);
    disk_writer_close(cache->writer);
    cache->writer = NULL;
}

/* Runs before each batch, which is all the retrying that a fault needs. */
static void mend_file(disk_cache *cache)
{
    if (cache->writer && !disk_files_are_in_place(&cache->files)) {
        report(cache, "deleted or replaced", "rebuilding the disk cache");
        /* A successor gets a trial, or two processes would delete each other's files for ever. */
        bool superseded = disk_files_have_successor(&cache->files);
        close_file(cache);
        cache->condemned = !superseded;
    }
    if (!cache->writer && !cache->condemned)
        open_file(cache);
    if (cache->condemned) {
        close_file(cache);
        cache->condemned = false;
        disk_files_remove(&cache->files);
        open_file(cache);
    }
}

static void write_batch(disk_cache *cache, const disk_batch *batch)
{
    for (size_t i = 0; i < batch->touch_count; i++)
        disk_writer_touch(cache->writer, batch->touches[i].id, batch->touches[i].moment);
    for (const disk_write *w = batch->writes; w < batch->writes + batch->write_count; w++)
        disk_writer_insert(cache->writer, key_id(w->key), w->moment, w->value,
                           seal_of(cache, w->key, w->value));
    int status = disk_writer_commit(cache->writer);
    if (status != SQLITE_OK)
        handle_failure(cache, status);
}

static void publish_stats(disk_cache *cache, size_t attempted_writes)
{
    disk_tally tally = cache->writer ? disk_writer_take_tally(cache->writer) : (disk_tally){0};
    cache->entries = tally.entries;
    cache->bytes = disk_files_bytes(&cache->files);
    cache->evictions += tally.evictions;
    cache->dropped_writes += attempted_writes - tally.inserted;
}

static void *write_until_closed(void *argument)
{
    disk_cache *cache = argument;
    for (disk_batch batch; disk_queue_take(cache->queue, &batch); disk_queue_finish(cache->queue)) {
        mend_file(cache);
        if (cache->writer)
            write_batch(cache, &batch);
        publish_stats(cache, batch.write_count);
    }
    return NULL;
}

static void release(disk_cache *cache)
{
    disk_readers_destroy(cache->readers);
    disk_writer_close(cache->writer); /* The last to close removes the WAL. */
    disk_queue_destroy(cache->queue);
    free(cache);
}

/* False if the options leave nothing to cache in. */
static bool accept_options(disk_cache *cache)
{
    if (cache->options.max_bytes == 0)
        return false;
    if (!disk_files_name(&cache->files, cache->options.path)) {
        report(cache, "the path is too long", "the disk cache is off");
        return false;
    }
    cache->options.path = cache->files.paths[DISK_DATABASE];
    cache->largest_blob = disk_writer_largest_blob(cache->options.max_bytes);
    if (!cache->largest_blob) {
        report(cache, "the cap is too small for a database", "the disk cache is off");
        disk_files_remove(&cache->files);
    }
    return cache->largest_blob > 0;
}

disk_cache *disk_cache_create(const disk_cache_options *options)
{
    disk_cache *cache = calloc(1, sizeof *cache);
    if (!cache)
        return NULL;
    cache->options = *options;
    if (!accept_options(cache))
        return cache;

    cache->queue = disk_queue_create(options->max_bytes / 8);
    cache->readers = disk_readers_create(cache->options.path, options->max_readers);
    if (cache->queue && cache->readers) {
        mend_file(cache);
        publish_stats(cache, 0);
        if (pthread_create(&cache->thread, NULL, write_until_closed, cache) == 0)
            return cache;
    }
    release(cache);
    return NULL;
}

void disk_cache_destroy(disk_cache *cache)
{
    if (!cache)
        return;
    if (cache->queue) {
        disk_queue_close(cache->queue);
        pthread_join(cache->thread, NULL);
    }
    release(cache);
}

static blob *read_verified(disk_cache *cache, cache_key key)
{
    blob *value;
    uint64_t seal;
    int status = disk_readers_fetch(cache->readers, key_id(key), &value, &seal);
    if (status != SQLITE_OK) {
        handle_failure(cache, status);
        if (cache->condemned)
            disk_queue_hurry(cache->queue);
    } else if (value && seal != seal_of(cache, key, value)) {
        report(cache, "an entry fails its checksum", "it will be made again");
        blob_release(value);
        return NULL;
    }
    return value;
}

blob *disk_cache_get(disk_cache *cache, cache_key key)
{
    if (!cache->queue)
        return NULL;
    /* In this order, because a write leaves the queue only once it is in the file. */
    blob *value = disk_queue_find(cache->queue, key);
    if (!value)
        value = read_verified(cache, key);
    if (value)
        disk_queue_touch(cache->queue, key);
    return value;
}

static bool enqueue(disk_cache *cache, cache_key key, blob *value)
{
    while (!disk_queue_write(cache->queue, key, value)) {
        if (!cache->options.patient)
            return false;
        disk_queue_flush(cache->queue);
    }
    return true;
}

bool disk_cache_put(disk_cache *cache, cache_key key, blob *value)
{
    if (cache->queue && value->size <= cache->largest_blob && enqueue(cache, key, value))
        return true;
    cache->dropped_writes++;
    return false;
}

void disk_cache_touch(disk_cache *cache, cache_key key)
{
    if (cache->queue)
        disk_queue_touch(cache->queue, key);
}

void disk_cache_flush(disk_cache *cache)
{
    if (cache->queue)
        disk_queue_flush(cache->queue);
}

disk_cache_stats disk_cache_measure(disk_cache *cache)
{
    return (disk_cache_stats){cache->entries, cache->bytes, cache->evictions, cache->dropped_writes,
                              cache->faults};
}
