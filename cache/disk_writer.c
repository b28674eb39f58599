/* The cap is split once between the database and the WAL, and each is held to its part before a
 * change is made: make_room evicts for the one, reserve_wal commits and checkpoints for the other.
 * The database reuses its free pages, so it shrinks only for a lower cap, or a disk that fills. */
#include "cache/disk_writer.h"

#include <stdio.h>
#include <stdlib.h>

#include "cache/disk_entries.h"
#include "cache/disk_format.h"
#include "cache/disk_limits.h"
#include "cache/eviction.h"
#include "cache/key.h"

enum {
    ROW_BYTES = 64,             /* About what an entry takes besides its blob. */
    CHECKPOINT_BYTES = 4 << 20, /* A short WAL stays in the processor's cache. */
    BUSY_TIMEOUT_MS = 200,
};

/* Running totals. They are kept twice, so that a rollback can restore the committed ones. */
typedef struct {
    disk_counts counts;
    uint64_t segment_bytes[SEGMENT_COUNT];
} totals;

struct disk_writer {
    sqlite_connection db; /* Holds the batch's first failure. */
    const sqlite_files *files;
    uint64_t max_bytes;
    disk_limits limits;
    bool warming;
    ghosts *ghosts;
    uint64_t epoch; /* The latest use in the file at opening. */
    totals current, committed;
};

static int64_t count_pages(disk_writer *w)
{
    return sqlite_query(&w->db, "PRAGMA page_count");
}

static int64_t count_free_pages(disk_writer *w)
{
    return sqlite_query(&w->db, "PRAGMA freelist_count");
}

/* Pages that the open transaction has already put in the WAL. */
static int spilled_pages(disk_writer *w, bool reset)
{
    int pages = 0, unused;
    sqlite3_db_status(w->db.handle, SQLITE_DBSTATUS_CACHE_WRITE, &pages, &unused, reset);
    return pages;
}

static void commit(disk_writer *w)
{
    sqlite_end(&w->db, true);
    if (sqlite_ok(&w->db))
        w->committed = w->current;
    spilled_pages(w, true);
}

static void checkpoint(disk_writer *w, int mode)
{
    if (sqlite_ok(&w->db))
        sqlite_check(&w->db, sqlite_checkpoint(&w->db, mode, BUSY_TIMEOUT_MS));
}

/* Leaves a transaction open in which the WAL has room for one more change. Every page in
 * SQLite's cache is taken to be dirty. */
static void reserve_wal(disk_writer *w, int64_t blob_pages)
{
    int64_t room = disk_limits_blob_pages(w->limits) - blob_pages;
    if (w->db.wal_pages + spilled_pages(w, false) > room)
        commit(w);
    if (sqlite_in_transaction(&w->db))
        return;
    /* RESTART is cheaper than TRUNCATE, but a reader that arrives after it can still keep the WAL
     * from starting over. So only TRUNCATE will do when the room is needed now. */
    if (w->db.wal_pages > room)
        checkpoint(w, SQLITE_CHECKPOINT_TRUNCATE);
    else if (w->db.wal_pages * w->limits.page_bytes > CHECKPOINT_BYTES)
        checkpoint(w, SQLITE_CHECKPOINT_RESTART);
    sqlite_query(&w->db, "BEGIN IMMEDIATE");
}

/* Stops at 0: another process may have inserted an entry that our totals never counted. */
static void subtract(uint64_t *total, uint64_t amount)
{
    *total -= amount < *total ? amount : *total;
}

static void delete_entry(disk_writer *w, disk_entry e)
{
    reserve_wal(w, 0);
    disk_entry_delete(&w->db, e);
    subtract(&w->current.counts.entries, 1);
    subtract(&w->current.segment_bytes[e.segment], e.bytes);
}

static uint64_t database_bytes(const disk_writer *w)
{
    return (uint64_t)(w->limits.database_pages * w->limits.page_bytes);
}

/* Evicts one entry to make room for `incoming`, which is zeroed if the file is only shrinking. */
static void evict(disk_writer *w, disk_entry incoming)
{
    disk_entry oldest[SEGMENT_COUNT];
    segment_state segments[SEGMENT_COUNT];
    reserve_wal(w, 0);
    for (int s = 0; s < SEGMENT_COUNT; s++) {
        oldest[s] = disk_entry_find_oldest(&w->db, s);
        segments[s] = (segment_state){w->current.segment_bytes[s], oldest[s].used};
    }
    segments[incoming.segment].bytes += incoming.bytes;

    int chosen = w->warming ? eviction_oldest(segments) : eviction_choose(segments);
    if (chosen < 0) {
        sqlite_check(&w->db, SQLITE_CORRUPT); /* Pages are in use that no entry accounts for. */
        return;
    }
    delete_entry(w, oldest[chosen]);
    ghosts_add(w->ghosts, oldest[chosen].id, oldest[chosen].bytes, database_bytes(w));
    w->current.counts.evictions++;
}

static void make_room(disk_writer *w, disk_entry incoming, int64_t blob_pages)
{
    int64_t most = w->limits.database_pages - DISK_TREE_PAGES - blob_pages;
    while (sqlite_ok(&w->db) && count_pages(w) - count_free_pages(w) > most)
        evict(w, incoming);
}

/* The operator asked for what is warmed, so even a large entry joins the small, reused ones. */
static uint64_t segment_after_use(const disk_writer *w, disk_entry e)
{
    return w->warming ? SEGMENT_REUSED : e.segment | SEGMENT_REUSED;
}

void disk_writer_insert(disk_writer *w, const disk_write *write, uint64_t seal)
{
    const blob *value = write->value;
    disk_entry e = {key_id(write->key), w->epoch + write->sequence,
                    .bytes = value->size + ROW_BYTES};
    reserve_wal(w, 0);
    disk_entry earlier = disk_entry_find(&w->db, e.id);
    if (earlier.body)
        delete_entry(w, earlier);
    if (value->size > disk_limits_largest_blob(w->limits))
        return;
    e.segment = eviction_admit(w->ghosts, e.id, e.bytes, database_bytes(w));
    if (w->warming || write->reused || earlier.body)
        e.segment = segment_after_use(w, e);

    int64_t pages = disk_limits_pages_of(w->limits, value->size);
    make_room(w, e, pages);
    reserve_wal(w, pages);
    disk_entry_insert(&w->db, e, value, seal);
    w->current.segment_bytes[e.segment] += e.bytes;
    w->current.counts.entries++;
    w->current.counts.inserted++;
}

void disk_writer_touch(disk_writer *w, disk_touch touch)
{
    reserve_wal(w, 0);
    disk_entry e = disk_entry_find(&w->db, touch.id);
    uint64_t used = w->epoch + touch.sequence, segment = segment_after_use(w, e);
    if (!e.body || e.used >= used)
        return;
    disk_entry_set_use(&w->db, e.id, used, segment);
    subtract(&w->current.segment_bytes[e.segment], e.bytes);
    w->current.segment_bytes[segment] += e.bytes;
}

int disk_writer_commit(disk_writer *w)
{
    commit(w);
    sqlite_end(&w->db, false);
    w->current = w->committed;
    return sqlite_take_failure(&w->db);
}

disk_counts disk_writer_take_counts(disk_writer *w)
{
    disk_counts counts = w->committed.counts;
    w->current.counts = w->committed.counts = (disk_counts){.entries = counts.entries};
    return counts;
}

static void set_limits(disk_writer *w, disk_limits limits)
{
    if (limits.cache_pages != w->limits.cache_pages)
        sqlite_script(&w->db, "PRAGMA cache_size = %d", (int)limits.cache_pages);
    w->limits = limits;
}

/* Shrinks in place, as a disk that is filling has no room for a copy. SQLite searches its list of
 * free pages for each one that it drops, so evicting and dropping take turns to keep that short. */
int disk_writer_set_room(disk_writer *w, uint64_t room_bytes)
{
    disk_limits limits = disk_limits_split(w->max_bytes, room_bytes);
    if (count_pages(w) > limits.database_pages || sqlite_files_bytes(w->files) > room_bytes) {
        set_limits(w, disk_limits_for_shrinking(limits));
        while (count_pages(w) > limits.database_pages) {
            reserve_wal(w, 0);
            if (count_free_pages(w) > 0)
                sqlite_query(&w->db, "PRAGMA incremental_vacuum(1)");
            else
                evict(w, (disk_entry){0});
        }
        commit(w);
        checkpoint(w, SQLITE_CHECKPOINT_TRUNCATE);
    }
    set_limits(w, limits);
    return disk_writer_commit(w);
}

static void count_entries(disk_writer *w)
{
    /* A new file starts its count at 2^32. From there SQLite stores a number in six bytes, so a
     * touch does not make a row longer. */
    w->epoch = sqlite_query(&w->db, "SELECT coalesce(max(used), 1 << 32) FROM entries");
    w->current.counts.entries = sqlite_query(&w->db, "SELECT count(*) FROM entries");
    for (int s = 0; s < SEGMENT_COUNT; s++)
        w->current.segment_bytes[s] = disk_entries_bytes(&w->db, s);
    w->committed = w->current;
}

static void connect_to(disk_writer *w, const char *path)
{
    sqlite_connection *db = &w->db;
    sqlite_open(db, path, true, BUSY_TIMEOUT_MS);
    /* A power cut may damage an unsynced file, which the seals catch and a rebuild mends. */
    sqlite_script(db, "PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF");
    if (count_pages(w) == 0)
        disk_format_create(db, w->limits.page_bytes);
    disk_format_check(db);
    if (sqlite_ok(db) && sqlite3_db_readonly(db->handle, "main"))
        sqlite_check(db, SQLITE_READONLY);
    sqlite_script(db, "PRAGMA journal_mode = WAL; PRAGMA cache_size = %d",
                  (int)w->limits.cache_pages);
    count_entries(w);
    checkpoint(w, SQLITE_CHECKPOINT_TRUNCATE);
}

static bool fits_cap(disk_writer *w)
{
    return sqlite_query(&w->db, "PRAGMA page_size") == w->limits.page_bytes &&
           count_pages(w) <= w->limits.database_pages;
}

/* Evicts down to the cap and swaps in a copy of what is left. That costs only as much as is kept,
 * and can change the size of the pages. */
static void shrink_by_copy(disk_writer *w)
{
    const char *path = w->files->paths[FILE_DATABASE], *copy = w->files->paths[FILE_COPY];
    disk_limits limits = w->limits;
    int64_t old_page_bytes = sqlite_query(&w->db, "PRAGMA page_size");
    if (!sqlite_ok(&w->db) || old_page_bytes == 0)
        return;
    w->limits.database_pages = limits.database_pages * limits.page_bytes / old_page_bytes;
    if (old_page_bytes != limits.page_bytes) /* The copy may pack less tightly. */
        w->limits.database_pages -= w->limits.database_pages / 4;
    w->limits.wal_pages = INT64_MAX;
    make_room(w, (disk_entry){0}, 0);
    commit(w);
    w->limits = limits;

    sqlite_script(&w->db, "PRAGMA page_size = %d", (int)limits.page_bytes);
    checkpoint(w, SQLITE_CHECKPOINT_TRUNCATE);
    sqlite_script(&w->db, "VACUUM INTO %Q", copy);
    sqlite_close(&w->db);

    /* With no room for a copy, the way to honour the cap is to start empty. */
    bool no_room = w->db.failure == SQLITE_FULL || w->db.failure == SQLITE_IOERR_WRITE;
    if (no_room || (sqlite_ok(&w->db) && rename(copy, path) != 0)) {
        sqlite_files_remove(w->files);
        sqlite_take_failure(&w->db);
    }
    disk_format_remove_copy(copy);
    if (sqlite_ok(&w->db))
        connect_to(w, path);
}

int disk_writer_open(disk_writer **out, sqlite_files *files, uint64_t max_bytes, bool warming)
{
    disk_writer *w = *out = malloc(sizeof *w);
    if (!w)
        return SQLITE_NOMEM;
    *w = (disk_writer){
        .files = files,
        .max_bytes = max_bytes,
        .limits = disk_limits_split(max_bytes, max_bytes),
        .warming = warming,
        .ghosts = ghosts_create(max_bytes),
    };
    disk_format_remove_copy(files->paths[FILE_COPY]);
    connect_to(w, files->paths[FILE_DATABASE]);
    sqlite_check(&w->db, w->ghosts ? SQLITE_OK : SQLITE_NOMEM);
    if (!fits_cap(w))
        shrink_by_copy(w);
    sqlite_files_remember(files);

    int result = w->db.failure;
    if (result != SQLITE_OK) {
        disk_writer_close(w, true);
        *out = NULL;
    }
    return result;
}

void disk_writer_close(disk_writer *w, bool with_checkpoint)
{
    if (!w)
        return;
    sqlite_checkpoint_on_close(&w->db, with_checkpoint);
    sqlite_close(&w->db);
    free(w->ghosts);
    free(w);
}

bool disk_writer_has_its_files(disk_writer *w)
{
    return sqlite_files_are_in_place(w->files) && disk_format_of_open(&w->db) != DISK_FOREIGN;
}
