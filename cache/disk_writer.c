/* The cap is split once between the database and the WAL, and each is held to its part before a
 * change is made: make_room evicts for the one, reserve_wal commits and checkpoints for the other.
 * The database reuses its free pages, so it shrinks only for a lower cap, or a disk that fills. */
#include "cache/disk_writer.h"

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

#include "cache/disk_budget.h"
#include "cache/disk_format.h"
#include "cache/eviction.h"
#include "cache/key.h"

enum {
    ROW_BYTES = 64,             /* About what an entry takes besides its blob. */
    CHECKPOINT_BYTES = 4 << 20, /* A short WAL stays in the processor's cache. */
    BUSY_TIMEOUT_MS = 200,
};

typedef enum {
    BEGIN,
    COMMIT,
    INSERT_BODY,
    INSERT_ENTRY,
    DELETE_BODY,
    DELETE_ENTRY,
    TOUCH,
    FIND_ENTRY,
    FIND_OLDEST,
    DROP_FREE_PAGE,
    COUNT_PAGES,
    COUNT_FREE_PAGES,
    STATEMENT_COUNT
} statement;

static const char *const statement_sql[STATEMENT_COUNT] = {
    [BEGIN] = "BEGIN IMMEDIATE",
    [COMMIT] = "COMMIT",
    [INSERT_BODY] = "INSERT INTO bodies(tag, seal, bytes) VALUES(?, ?, ?)",
    [INSERT_ENTRY] = "INSERT INTO entries VALUES(?, ?, ?, ?, last_insert_rowid())",
    [DELETE_BODY] = "DELETE FROM bodies WHERE id = ?",
    [DELETE_ENTRY] = "DELETE FROM entries WHERE id = ?",
    [TOUCH] = "UPDATE entries SET used = ?2, segment = ?3 WHERE id = ?1",
    [FIND_ENTRY] = "SELECT * FROM entries WHERE id = ?",
    [FIND_OLDEST] = "SELECT * FROM entries WHERE segment = ? ORDER BY used LIMIT 1",
    [DROP_FREE_PAGE] = "PRAGMA incremental_vacuum(1)",
    [COUNT_PAGES] = "PRAGMA page_count",
    [COUNT_FREE_PAGES] = "PRAGMA freelist_count",
};

/* A row of `entries`. All zero for none. */
typedef struct {
    uint64_t id, used, segment, bytes, body;
} entry;

/* Running totals. They are kept twice, so that a rollback can restore the committed ones. */
typedef struct {
    disk_counts counts;
    uint64_t segment_bytes[SEGMENT_COUNT];
} totals;

struct disk_writer {
    sqlite3 *db;
    sqlite3_stmt *statements[STATEMENT_COUNT];
    int status; /* The batch's first failure. */
    const disk_files *files;
    uint64_t max_bytes;
    disk_budget limit;
    bool warming;
    ghosts *ghosts;
    int64_t wal_pages; /* Committed since the WAL was last known to start over. */
    uint64_t epoch;    /* The latest use in the file at opening. */
    totals current, committed;
};

static bool ok(const disk_writer *w)
{
    return w->status == SQLITE_OK;
}

static void check(disk_writer *w, int status)
{
    if (ok(w) && status != SQLITE_ROW && status != SQLITE_DONE)
        w->status = status;
}

/* The first value of the first row, or 0. */
static int64_t step(disk_writer *w, sqlite3_stmt *s)
{
    if (!ok(w))
        return 0;
    int status = sqlite3_step(s);
    int64_t value = status == SQLITE_ROW ? sqlite3_column_int64(s, 0) : 0;
    check(w, status);
    check(w, sqlite3_reset(s));
    return value;
}

static sqlite3_stmt *bound(disk_writer *w, statement which, const uint64_t *numbers, int count)
{
    for (int i = 0; i < count; i++)
        sqlite3_bind_int64(w->statements[which], i + 1, (int64_t)numbers[i]);
    return w->statements[which];
}

#define RUN_WITH(w, which, ...)                        \
    step(w, bound(w, which, (uint64_t[]){__VA_ARGS__}, \
                  sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t)))

static entry find(disk_writer *w, statement which, uint64_t number)
{
    entry e = {0};
    if (!ok(w))
        return e;
    sqlite3_stmt *s = bound(w, which, &number, 1);
    int status = sqlite3_step(s);
    if (status == SQLITE_ROW)
        e = (entry){sqlite3_column_int64(s, 0), sqlite3_column_int64(s, 1),
                    (uint64_t)sqlite3_column_int64(s, 2) % SEGMENT_COUNT,
                    sqlite3_column_int64(s, 3), sqlite3_column_int64(s, 4)};
    check(w, status);
    check(w, sqlite3_reset(s));
    return e;
}

static int64_t run(disk_writer *w, statement which)
{
    return step(w, w->statements[which]);
}

static int64_t query(disk_writer *w, const char *sql)
{
    sqlite3_stmt *s = NULL;
    if (ok(w))
        check(w, sqlite3_prepare_v2(w->db, sql, -1, &s, NULL));
    int64_t value = step(w, s);
    sqlite3_finalize(s);
    return value;
}

static void execute(disk_writer *w, const char *sql)
{
    if (ok(w))
        check(w, sqlite3_exec(w->db, sql, NULL, NULL, NULL));
}

static void set_pragma(disk_writer *w, const char *name, int64_t value)
{
    char sql[64];
    snprintf(sql, sizeof sql, "PRAGMA %s = %lld", name, (long long)value);
    execute(w, sql);
}

/* Being the WAL hook, this also replaces SQLite's own checkpoints. */
static int note_wal_pages(void *writer, sqlite3 *db, const char *name, int pages)
{
    (void)db, (void)name;
    ((disk_writer *)writer)->wal_pages = pages;
    return SQLITE_OK;
}

/* Pages that the open transaction has already put in the WAL. */
static int spilled_pages(disk_writer *w, bool reset)
{
    int pages = 0, unused;
    sqlite3_db_status(w->db, SQLITE_DBSTATUS_CACHE_WRITE, &pages, &unused, reset);
    return pages;
}

static void commit(disk_writer *w)
{
    if (!sqlite3_get_autocommit(w->db))
        run(w, COMMIT);
    if (ok(w))
        w->committed = w->current;
    spilled_pages(w, true);
}

/* Waits for readers by starting the checkpoint again, and not with a busy handler. That would wait
 * on one reader's slot, which overlapping readers can pass among themselves for ever. */
static void checkpoint(disk_writer *w, int mode)
{
    if (!ok(w))
        return;
    int status, waited_ms = 0;
    sqlite3_busy_timeout(w->db, 0);
    do {
        status = sqlite3_wal_checkpoint_v2(w->db, NULL, mode, NULL, NULL);
    } while ((status & 0xff) == SQLITE_BUSY && (waited_ms += sqlite3_sleep(1)) < BUSY_TIMEOUT_MS);
    sqlite3_busy_timeout(w->db, BUSY_TIMEOUT_MS);
    check(w, status);
    if (ok(w) && mode == SQLITE_CHECKPOINT_TRUNCATE)
        w->wal_pages = 0;
}

/* Leaves a transaction open in which the WAL has room for one more change. Every page in
 * SQLite's cache is taken to be dirty. */
static void reserve_wal(disk_writer *w, int64_t blob_pages)
{
    int64_t room = disk_budget_blob_pages(w->limit) - blob_pages;
    if (w->wal_pages + spilled_pages(w, false) > room)
        commit(w);
    if (!sqlite3_get_autocommit(w->db))
        return;
    /* RESTART is cheaper than TRUNCATE, but a reader that arrives after it can still keep the WAL
     * from starting over. So only TRUNCATE will do when the room is needed now. */
    if (w->wal_pages > room)
        checkpoint(w, SQLITE_CHECKPOINT_TRUNCATE);
    else if (w->wal_pages * w->limit.page_bytes > CHECKPOINT_BYTES)
        checkpoint(w, SQLITE_CHECKPOINT_RESTART);
    run(w, BEGIN);
}

/* Stops at 0: another process may have inserted an entry that our totals never counted. */
static void subtract(uint64_t *total, uint64_t amount)
{
    *total -= amount < *total ? amount : *total;
}

static void delete_entry(disk_writer *w, entry e)
{
    reserve_wal(w, 0);
    RUN_WITH(w, DELETE_BODY, e.body);
    RUN_WITH(w, DELETE_ENTRY, e.id);
    subtract(&w->current.counts.entries, 1);
    subtract(&w->current.segment_bytes[e.segment], e.bytes);
}

static uint64_t database_bytes(const disk_writer *w)
{
    return (uint64_t)(w->limit.database_pages * w->limit.page_bytes);
}

/* Evicts one entry to make room for `incoming`, which is zeroed if the file is only shrinking. */
static void evict(disk_writer *w, entry incoming)
{
    entry oldest[SEGMENT_COUNT];
    segment_state segments[SEGMENT_COUNT];
    reserve_wal(w, 0);
    for (int s = 0; s < SEGMENT_COUNT; s++) {
        oldest[s] = find(w, FIND_OLDEST, s);
        segments[s] = (segment_state){w->current.segment_bytes[s], oldest[s].used};
    }
    segments[incoming.segment].bytes += incoming.bytes;

    int chosen = w->warming ? eviction_oldest(segments) : eviction_choose(segments);
    if (chosen < 0) {
        check(w, SQLITE_CORRUPT); /* Pages are in use that no entry accounts for. */
        return;
    }
    delete_entry(w, oldest[chosen]);
    ghosts_add(w->ghosts, oldest[chosen].id, oldest[chosen].bytes, database_bytes(w));
    w->current.counts.evictions++;
}

static void make_room(disk_writer *w, entry incoming, int64_t blob_pages)
{
    int64_t most = w->limit.database_pages - DISK_TREE_PAGES - blob_pages;
    while (ok(w) && run(w, COUNT_PAGES) - run(w, COUNT_FREE_PAGES) > most)
        evict(w, incoming);
}

/* What is warmed was asked for by the operator, so its size is not held against it. */
static uint64_t segment_after_use(const disk_writer *w, entry e)
{
    return w->warming ? SEGMENT_REUSED : e.segment | SEGMENT_REUSED;
}

void disk_writer_insert(disk_writer *w, const disk_write *write, uint64_t seal)
{
    const blob *value = write->value;
    entry e = {key_id(write->key), w->epoch + write->sequence, .bytes = value->size + ROW_BYTES};
    reserve_wal(w, 0);
    entry earlier = find(w, FIND_ENTRY, e.id);
    if (earlier.body)
        delete_entry(w, earlier);
    if (value->size > disk_budget_largest_blob(w->limit))
        return;
    e.segment = eviction_admit(w->ghosts, e.id, e.bytes, database_bytes(w));
    if (w->warming || write->reused || earlier.body)
        e.segment = segment_after_use(w, e);

    int64_t pages = disk_budget_pages_of(w->limit, value->size);
    make_room(w, e, pages);
    reserve_wal(w, pages);
    sqlite3_bind_blob64(w->statements[INSERT_BODY], 3, value->size ? value->bytes : (void *)"",
                        value->size, SQLITE_STATIC);
    RUN_WITH(w, INSERT_BODY, value->tag, seal);
    RUN_WITH(w, INSERT_ENTRY, e.id, e.used, e.segment, e.bytes);
    w->current.segment_bytes[e.segment] += e.bytes;
    w->current.counts.entries++;
    w->current.counts.inserted++;
}

void disk_writer_touch(disk_writer *w, disk_touch touch)
{
    reserve_wal(w, 0);
    entry e = find(w, FIND_ENTRY, touch.id);
    uint64_t used = w->epoch + touch.sequence, segment = segment_after_use(w, e);
    if (!e.body || e.used >= used)
        return;
    RUN_WITH(w, TOUCH, e.id, used, segment);
    subtract(&w->current.segment_bytes[e.segment], e.bytes);
    w->current.segment_bytes[segment] += e.bytes;
}

int disk_writer_commit(disk_writer *w)
{
    commit(w);
    if (!sqlite3_get_autocommit(w->db))
        sqlite3_exec(w->db, "ROLLBACK", NULL, NULL, NULL);
    w->current = w->committed;
    int status = w->status;
    w->status = SQLITE_OK;
    return status;
}

disk_counts disk_writer_take_counts(disk_writer *w)
{
    disk_counts counts = w->committed.counts;
    w->current.counts = w->committed.counts = (disk_counts){.entries = counts.entries};
    return counts;
}

static void set_limit(disk_writer *w, disk_budget limit)
{
    if (limit.cache_pages != w->limit.cache_pages)
        set_pragma(w, "cache_size", limit.cache_pages);
    w->limit = limit;
}

/* Shrinks in place, as a disk that is filling has no room for a copy. SQLite searches its list of
 * free pages for each one that it drops, so evicting and dropping take turns to keep that short. */
int disk_writer_set_room(disk_writer *w, uint64_t room_bytes)
{
    disk_budget limit = disk_budget_split(w->max_bytes, room_bytes);
    if (run(w, COUNT_PAGES) > limit.database_pages || disk_files_bytes(w->files) > room_bytes) {
        set_limit(w, disk_budget_for_shrinking(limit));
        while (run(w, COUNT_PAGES) > limit.database_pages) {
            reserve_wal(w, 0);
            if (run(w, COUNT_FREE_PAGES) > 0)
                run(w, DROP_FREE_PAGE);
            else
                evict(w, (entry){0});
        }
        commit(w);
        checkpoint(w, SQLITE_CHECKPOINT_TRUNCATE);
    }
    set_limit(w, limit);
    return disk_writer_commit(w);
}

static void count_entries(disk_writer *w)
{
    /* From 2^32 on, a use takes six bytes, so a touch does not grow its row. */
    w->epoch = query(w, "SELECT coalesce(max(used), 1 << 32) FROM entries");
    w->current.counts.entries = query(w, "SELECT count(*) FROM entries");
    for (int s = 0; s < SEGMENT_COUNT; s++) {
        char sql[64];
        snprintf(sql, sizeof sql, "SELECT sum(bytes) FROM entries WHERE segment = %d", s);
        w->current.segment_bytes[s] = query(w, sql);
    }
    w->committed = w->current;
}

static void connect_to(disk_writer *w, const char *path)
{
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    check(w, sqlite3_open_v2(path, &w->db, flags, NULL));
    if (!ok(w))
        return;
    sqlite3_busy_timeout(w->db, BUSY_TIMEOUT_MS);
    sqlite3_extended_result_codes(w->db, true);
    sqlite3_wal_hook(w->db, note_wal_pages, w);
    /* A power cut may damage an unsynced file, which the seals catch and a rebuild mends. */
    execute(w, "PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF");
    if (query(w, "PRAGMA page_count") == 0 && ok(w))
        check(w, disk_format_create(w->db, w->limit.page_bytes));
    if (query(w, "PRAGMA application_id") != DISK_FORMAT)
        check(w, SQLITE_NOTADB);
    if (sqlite3_db_readonly(w->db, "main"))
        check(w, SQLITE_READONLY);
    execute(w, "PRAGMA journal_mode = WAL");
    set_pragma(w, "cache_size", w->limit.cache_pages);
    for (int i = 0; i < STATEMENT_COUNT && ok(w); i++)
        check(w, sqlite3_prepare_v2(w->db, statement_sql[i], -1, &w->statements[i], NULL));
    count_entries(w);
    checkpoint(w, SQLITE_CHECKPOINT_TRUNCATE);
}

static void disconnect(disk_writer *w)
{
    for (int i = 0; i < STATEMENT_COUNT; i++) {
        sqlite3_finalize(w->statements[i]);
        w->statements[i] = NULL;
    }
    sqlite3_close(w->db);
    w->db = NULL;
}

static bool fits_cap(disk_writer *w)
{
    return query(w, "PRAGMA page_size") == w->limit.page_bytes &&
           run(w, COUNT_PAGES) <= w->limit.database_pages;
}

/* Evicts down to the cap and swaps in a copy of what is left. That costs only as much as is kept,
 * and can change the size of the pages. */
static void shrink(disk_writer *w, const disk_files *files)
{
    const char *path = files->paths[DISK_DATABASE], *copy = files->paths[DISK_COPY];
    disk_budget limit = w->limit;
    int64_t old_page_bytes = query(w, "PRAGMA page_size");
    if (!ok(w) || old_page_bytes == 0)
        return;
    w->limit.database_pages = limit.database_pages * limit.page_bytes / old_page_bytes;
    if (old_page_bytes != limit.page_bytes) /* The copy may pack less tightly. */
        w->limit.database_pages -= w->limit.database_pages / 4;
    w->limit.wal_pages = INT64_MAX;
    make_room(w, (entry){0}, 0);
    commit(w);
    w->limit = limit;

    char *vacuum = sqlite3_mprintf("VACUUM INTO %Q", copy);
    check(w, vacuum ? SQLITE_OK : SQLITE_NOMEM);
    set_pragma(w, "page_size", limit.page_bytes);
    checkpoint(w, SQLITE_CHECKPOINT_TRUNCATE);
    execute(w, vacuum);
    sqlite3_free(vacuum);
    disconnect(w);

    /* With no room for a copy, the way to honour the cap is to start empty. */
    bool no_room = w->status == SQLITE_FULL || w->status == SQLITE_IOERR_WRITE;
    if (no_room || (ok(w) && rename(copy, path) != 0)) {
        disk_files_remove(files);
        w->status = SQLITE_OK;
    }
    disk_format_remove_copy(copy);
    if (ok(w))
        connect_to(w, path);
}

int disk_writer_open(disk_writer **out, disk_files *files, uint64_t max_bytes, bool warming)
{
    disk_writer *w = *out = malloc(sizeof *w);
    if (!w)
        return SQLITE_NOMEM;
    *w = (disk_writer){
        .files = files,
        .max_bytes = max_bytes,
        .limit = disk_budget_split(max_bytes, max_bytes),
        .warming = warming,
        .ghosts = ghosts_create(max_bytes),
    };
    disk_format_remove_copy(files->paths[DISK_COPY]);
    connect_to(w, files->paths[DISK_DATABASE]);
    check(w, w->ghosts ? SQLITE_OK : SQLITE_NOMEM);
    if (!fits_cap(w))
        shrink(w, files);
    disk_files_remember(files);

    int status = w->status;
    if (status != SQLITE_OK) {
        disk_writer_close(w, true);
        *out = NULL;
    }
    return status;
}

void disk_writer_close(disk_writer *w, bool with_checkpoint)
{
    if (!w)
        return;
    if (!with_checkpoint)
        sqlite3_db_config(w->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true, NULL);
    disconnect(w);
    free(w->ghosts);
    free(w);
}

bool disk_writer_has_its_files(disk_writer *w)
{
    return disk_files_are_in_place(w->files) && disk_format_of_open(w->db) != DISK_FOREIGN;
}
