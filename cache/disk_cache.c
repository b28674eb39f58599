/* Joins the queue, the readers and the writer, and decides what to do when the file fails.
 *
 * Locking: the queue and the pool of readers lock for themselves. The writer belongs to the writing
 * thread while that runs. All else that threads share is atomic. */
#include "cache/disk_cache.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "cache/db/connection_pool.h"
#include "cache/disk_entries.h"
#include "cache/disk_format.h"
#include "cache/disk_limits.h"
#include "cache/disk_queue.h"
#include "cache/disk_writer.h"
#include "cache/key.h"
#include "config/clock.h"

#define QUIET_NS (60 * SECOND_NS) /* A fault this soon after the last gives no new warning. */
#define PAUSE_NS (60 * SECOND_NS) /* For which nothing is stored, once the disk was found full. */
#define USUAL_QUEUED_BYTES (36 << 20) /* Above the largest blob that any cap takes. */

struct disk_cache {
    disk_cache_options options;
    size_t largest_blob; /* 0 when the cache is off. */
    sqlite_files files;
    disk_queue *queue;
    connection_pool readers; /* Suspended while there is no writer. */
    disk_writer *writer;     /* NULL while the file cannot be opened. */
    pthread_t thread;
    bool short_of_space;       /* The disk limits the cache, and that has been logged. */
    atomic_bool needs_rebuild; /* The file is to be replaced before the next batch. */
    _Atomic int64_t quiet_until_ns, paused_until_ns;
    _Atomic uint64_t entries, bytes, evictions, dropped_writes, faults;
};

static void report(disk_cache *cache, const char *trouble, const char *remedy)
{
    int64_t now = monotonic_ns();
    cache->faults++;
    int64_t quiet_until_ns = atomic_exchange(&cache->quiet_until_ns, now + QUIET_NS);
    if (now < quiet_until_ns || !cache->options.warn)
        return;
    char message[PATH_MAX + 256];
    snprintf(message, sizeof message, "%s: %s; %s", cache->options.path, trouble, remedy);
    cache->options.warn(message);
}

/* A lock, a full disk or a lack of memory or descriptors may pass, and a new file would fare no
 * better. */
static bool needs_new_file(const disk_cache *cache, int result)
{
    switch (result & 0xff) {
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
    case SQLITE_ERROR: /* The tables are not as we left them. */
    case SQLITE_CONSTRAINT:
        return true;
    case SQLITE_READONLY: /* This may only mean that SQLite was short of descriptors. */
        return sqlite_files_are_write_protected(&cache->files) ||
               disk_format_of(cache->options.path) == DISK_OUR_READ_ONLY;
    default:
        return result == SQLITE_IOERR_SHORT_READ; /* The WAL was cut short. */
    }
}

static void handle_failure(disk_cache *cache, int result)
{
    bool fatal = needs_new_file(cache, result);
    report(cache,
           result == SQLITE_NOTADB ? "of another release, or damaged" : sqlite3_errstr(result),
           fatal ? "rebuilding the disk cache" : "doing without the disk cache until that passes");
    if (fatal)
        cache->needs_rebuild = true;
}

static uint64_t seal_of(const disk_cache *cache, digest key, const blob *value)
{
    return key_seal(key, value->tag, cache->options.checksum(value->bytes, value->size));
}

static void close_file(disk_cache *cache, bool with_checkpoint)
{
    connection_pool_suspend(&cache->readers);
    disk_writer_close(cache->writer, with_checkpoint);
    cache->writer = NULL;
}

static void remove_if_ours(const sqlite_files *files)
{
    disk_kind kind = disk_format_of(files->paths[FILE_DATABASE]);
    if (kind == DISK_OURS || kind == DISK_OUR_READ_ONLY)
        sqlite_files_remove(files);
}

static void discard_file(disk_cache *cache)
{
    close_file(cache, false);
    remove_if_ours(&cache->files);
    cache->needs_rebuild = false;
}

/* Lets go of files that were deleted, replaced or overwritten. Our WAL is removed, or SQLite would
 * apply it to whatever file has the name now. If it is a terraind cache, the next opening uses it:
 * to remove it instead would have two processes delete each other's files for ever. */
static void leave_lost_file(disk_cache *cache)
{
    if (!cache->writer || disk_writer_has_its_files(cache->writer))
        return;
    if (disk_format_of(cache->options.path) != DISK_FOREIGN) /* That has a warning of its own. */
        report(cache, "deleted or replaced", "rebuilding the disk cache");
    sqlite_files_remove_own_wal(&cache->files);
    close_file(cache, false);
    cache->needs_rebuild = false;
}

/* Deals with the outcome of what the writing thread did. A connection that SQLite has made
 * read-only never writes again, so it is closed, and the next batch opens a new one. */
static void check_writer(disk_cache *cache, int result)
{
    if (result != SQLITE_OK)
        handle_failure(cache, result);
    if ((result & 0xff) == SQLITE_READONLY)
        close_file(cache, false);
}

/* Opens the file if need be, and holds it to its room. */
static void use_file(disk_cache *cache, uint64_t room)
{
    const disk_cache_options *o = &cache->options;
    disk_kind kind = cache->writer ? DISK_OURS : disk_format_of(o->path);
    if (kind == DISK_FOREIGN) {
        report(cache, "not a terraind cache, so it is left alone",
               "doing without the disk cache until it is moved or deleted");
        return;
    }
    int result = kind == DISK_UNREADABLE ? SQLITE_CANTOPEN : SQLITE_OK;
    if (result == SQLITE_OK && !cache->writer)
        result = disk_writer_open(&cache->writer, &cache->files, o->max_bytes, o->warming);
    if (result == SQLITE_OK) {
        connection_pool_resume(&cache->readers);
        result = disk_writer_set_room(cache->writer, room);
    }
    check_writer(cache, result);

    /* Even shrinking needs a little space. Without that, all of the file must go. */
    bool cannot_write = (result & 0xff) == SQLITE_FULL || (result & 0xff) == SQLITE_IOERR;
    if (cannot_write && sqlite_files_bytes(&cache->files) > room)
        discard_file(cache);
}

/* What the files may take at present. */
static uint64_t measure_room(disk_cache *cache)
{
    uint64_t cap = cache->options.max_bytes;
    uint64_t room = monotonic_ns() < cache->paused_until_ns ? 0 : disk_limits_room(&cache->files);
    if (room < disk_limits_least_room(cap))
        room = 0;
    if (room >= cap) {
        cache->short_of_space = false;
        return cap;
    }
    if (!cache->short_of_space && sqlite_files_bytes(&cache->files) >= room / 2) {
        cache->short_of_space = true;
        report(cache, "the disk is short of space", "the disk cache gives way, below its cap");
    }
    return room;
}

/* Opens, shrinks or replaces the file as need be. It runs before each batch, so whatever failed is
 * tried again then. An idle cache gives space back, but does not start a file. */
static void maintain_file(disk_cache *cache, bool idle)
{
    leave_lost_file(cache);
    if (!cache->writer && !idle)
        mkdir(cache->files.folder, 0777);
    uint64_t room = measure_room(cache);
    if (room == 0) {
        discard_file(cache);
        return;
    }
    if (idle && !cache->writer && sqlite_files_bytes(&cache->files) <= room)
        return;
    if (!cache->needs_rebuild)
        use_file(cache, room);
    if (cache->needs_rebuild) {
        discard_file(cache);
        use_file(cache, room);
    }
}

static void write_batch(disk_cache *cache, const disk_batch *batch)
{
    for (size_t i = 0; i < batch->touch_count; i++)
        disk_writer_touch(cache->writer, batch->touches[i]);
    for (const disk_write *w = batch->writes; w < batch->writes + batch->write_count; w++)
        disk_writer_insert(cache->writer, w, seal_of(cache, w->key, w->value));
    check_writer(cache, disk_writer_commit(cache->writer));
}

static void publish_stats(disk_cache *cache, size_t attempted_writes)
{
    disk_counts counts = cache->writer ? disk_writer_take_counts(cache->writer) : (disk_counts){0};
    cache->entries = counts.entries;
    cache->bytes = sqlite_files_bytes(&cache->files);
    cache->evictions += counts.evictions;
    cache->dropped_writes += attempted_writes - counts.inserted;
}

static void *write_until_closed(void *argument)
{
    disk_cache *cache = argument;
    for (disk_batch batch; disk_queue_take(cache->queue, &batch); disk_queue_finish(cache->queue)) {
        maintain_file(cache, batch.idle);
        if (cache->writer)
            write_batch(cache, &batch);
        publish_stats(cache, batch.write_count);
    }
    leave_lost_file(cache);
    return NULL;
}

static void close_reader(void *db)
{
    sqlite_close(db);
    free(db);
}

static void release(disk_cache *cache)
{
    connection_pool_release(&cache->readers);
    disk_writer_close(cache->writer, true); /* The last to close removes the WAL. */
    disk_queue_destroy(cache->queue);
    free(cache);
}

/* False if the options leave nothing to cache in. */
static bool accept_options(disk_cache *cache)
{
    disk_cache_options *o = &cache->options;
    if (o->max_bytes == 0)
        return false;
    if (!sqlite_files_name(&cache->files, o->path)) {
        report(cache, "the path is too long", "the disk cache is off");
        return false;
    }
    o->path = cache->files.paths[FILE_DATABASE];
    if (o->max_bytes < disk_limits_least_room(o->max_bytes)) {
        report(cache, "the cap is too small for a database", "the disk cache is off");
        remove_if_ours(&cache->files);
        return false;
    }

    /* A blob that is larger than the queue would wait for ever. */
    cache->largest_blob = disk_limits_largest_blob(disk_limits_split(o->max_bytes, o->max_bytes));
    if (o->max_queued_bytes == 0)
        o->max_queued_bytes = USUAL_QUEUED_BYTES;
    if (o->max_queued_bytes < cache->largest_blob && o->warming)
        o->max_queued_bytes = cache->largest_blob;
    return true;
}

disk_cache *disk_cache_create(const disk_cache_options *options)
{
    disk_cache *cache = calloc(1, sizeof *cache);
    if (!cache)
        return NULL;
    cache->options = *options;
    connection_pool_init(&cache->readers, INT_MAX, close_reader);
    connection_pool_suspend(&cache->readers);
    if (!accept_options(cache))
        return cache;

    cache->queue = disk_queue_create(cache->options.max_queued_bytes, options->max_bytes / 8);
    if (cache->queue) {
        maintain_file(cache, false);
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

/* It has no busy timeout: making a tile again is quicker than waiting for a lock. */
static sqlite_connection *open_reader(const char *path)
{
    sqlite_connection *db = malloc(sizeof *db);
    if (db) {
        sqlite_open(db, path, false, 0);
        sqlite_script(db, "PRAGMA cache_size = -384"); /* KiB */
    }
    return db;
}

/* Returns SQLite's code. A connection that has failed is not used again. */
static int read_entry(disk_cache *cache, digest key, blob **value, uint64_t *seal)
{
    void *db;
    if (!connection_pool_take(&cache->readers, &db))
        return SQLITE_OK;
    int result = SQLITE_NOMEM;
    if (db || (db = open_reader(cache->options.path))) {
        *value = disk_entry_read(db, key_id(key), seal);
        if ((result = sqlite_take_failure(db)) != SQLITE_OK)
            close_reader(db);
    }
    connection_pool_give_back(&cache->readers, result == SQLITE_OK ? db : NULL);
    return result;
}

static blob *read_verified(disk_cache *cache, digest key)
{
    blob *value = NULL;
    uint64_t seal = 0;
    int result = read_entry(cache, key, &value, &seal);
    if (result != SQLITE_OK) {
        handle_failure(cache, result);
        if (cache->needs_rebuild)
            disk_queue_request_batch(cache->queue);
    } else if (value && seal != seal_of(cache, key, value)) {
        report(cache, "an entry fails its checksum", "it will be made again");
        blob_release(value);
        return NULL;
    }
    return value;
}

blob *disk_cache_get(disk_cache *cache, digest key)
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

static bool enqueue(disk_cache *cache, digest key, blob *value)
{
    while (!disk_queue_write(cache->queue, key, value)) {
        if (!cache->options.warming)
            return false;
        disk_queue_flush(cache->queue);
    }
    return true;
}

bool disk_cache_put(disk_cache *cache, digest key, blob *value)
{
    if (cache->queue && value->size <= cache->largest_blob && enqueue(cache, key, value))
        return true;
    cache->dropped_writes++;
    return false;
}

void disk_cache_touch(disk_cache *cache, digest key)
{
    if (cache->queue)
        disk_queue_touch(cache->queue, key);
}

void disk_cache_flush(disk_cache *cache)
{
    if (cache->queue)
        disk_queue_flush(cache->queue);
}

void disk_cache_free_space(disk_cache *cache)
{
    if (!cache)
        return;
    cache->paused_until_ns = monotonic_ns() + PAUSE_NS;
    disk_cache_flush(cache);
}

disk_cache_stats disk_cache_measure(disk_cache *cache)
{
    return (disk_cache_stats){cache->entries, cache->bytes, cache->evictions, cache->dropped_writes,
                              cache->faults};
}
