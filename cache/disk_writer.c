/* The cap is split once between the database and the WAL, and each is held to its part before a
 * change is made: make_room evicts for the one, reserve_wal commits and checkpoints for the other.
 * The database reuses its free pages, so it only ever shrinks at opening. */
#include "cache/disk_writer.h"

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    KB = 1024,
    MB = 1024 * KB,
    FORMAT = 0x74726301, /* The application_id. Change it with the schema or the seal. */
    SMALLEST_CAP_BYTES = 256 * KB,
    SHM_BYTES = 32 * KB,       /* Indexes 4,062 frames, which is more than any WAL of ours. */
    FRAME_HEADER_BYTES = 24,   /* Before each page in the WAL. */
    OVERFLOW_LINK_BYTES = 4,   /* In each page of a blob. */
    TREE_PAGES = 8,            /* What one change may add or dirty, besides its blob. */
    CHECKPOINT_BYTES = 4 * MB, /* A short WAL stays in the processor's cache. */
    PATIENCE_MS = 200,
};

/* Recency lies apart from the bytes, so that a touch never rewrites a blob. Bodies are numbered
 * as they come, so that an insert appends. */
static const char schema[] =
    "CREATE TABLE entries(id INTEGER PRIMARY KEY, used INTEGER, body INTEGER);"
    "CREATE INDEX entries_by_use ON entries(used);"
    "CREATE TABLE bodies(id INTEGER PRIMARY KEY, tag INTEGER, seal INTEGER, bytes BLOB);";

typedef enum {
    BEGIN,
    COMMIT,
    INSERT_BODY,
    INSERT_ENTRY,
    DELETE_BODY,
    DELETE_ENTRY,
    TOUCH,
    FIND_BODY,
    FIND_OLDEST,
    COUNT_PAGES,
    COUNT_FREE_PAGES,
    STATEMENT_COUNT
} statement;

static const char *const statement_sql[STATEMENT_COUNT] = {
    [BEGIN] = "BEGIN IMMEDIATE",
    [COMMIT] = "COMMIT",
    [INSERT_BODY] = "INSERT INTO bodies(tag, seal, bytes) VALUES(?, ?, ?)",
    [INSERT_ENTRY] = "INSERT INTO entries VALUES(?, ?, last_insert_rowid())",
    [DELETE_BODY] = "DELETE FROM bodies WHERE id = ?",
    [DELETE_ENTRY] = "DELETE FROM entries WHERE id = ?",
    [TOUCH] = "UPDATE entries SET used = ?2 WHERE id = ?1 AND used < ?2",
    [FIND_BODY] = "SELECT body FROM entries WHERE id = ?",
    [FIND_OLDEST] = "SELECT id FROM entries ORDER BY used LIMIT 1",
    [COUNT_PAGES] = "PRAGMA page_count",
    [COUNT_FREE_PAGES] = "PRAGMA freelist_count",
};

typedef struct {
    int64_t page_bytes, database_pages, wal_pages, cache_pages;
} budget;

struct disk_writer {
    sqlite3 *db;
    sqlite3_stmt *statements[STATEMENT_COUNT];
    int status; /* The batch's first failure. */
    budget limit;
    int64_t wal_pages; /* Committed since the WAL was last known to start over. */
    uint64_t epoch;    /* The latest use in the file at opening. */
    disk_tally tally, committed;
};

static int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* Large pages are faster, but a small cap would hold too few of them. */
static budget split_cap(uint64_t max_bytes)
{
    int64_t cap = max_bytes < INT64_MAX ? (int64_t)max_bytes : INT64_MAX;
    int64_t page = cap < 8 * MB ? 4 * KB : 16 * KB;
    int64_t wal = smaller(cap / 4, smaller(8 * MB + cap / 32, 36 * MB));
    int64_t wal_pages = wal / (page + FRAME_HEADER_BYTES) - 1;
    return (budget){page, (cap - wal - SHM_BYTES) / page, wal_pages, smaller(wal_pages / 4, 64)};
}

size_t disk_writer_largest_blob(uint64_t max_bytes)
{
    if (max_bytes < SMALLEST_CAP_BYTES)
        return 0;
    budget limit = split_cap(max_bytes);
    int64_t pages = limit.wal_pages - limit.cache_pages - TREE_PAGES;
    return (size_t)(pages * (limit.page_bytes - OVERFLOW_LINK_BYTES));
}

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

/* Binds as many of the two numbers as the statement takes. */
static int64_t run_with(disk_writer *w, statement which, uint64_t first, uint64_t second)
{
    sqlite3_stmt *s = w->statements[which];
    int count = sqlite3_bind_parameter_count(s);
    if (count >= 1)
        sqlite3_bind_int64(s, 1, (int64_t)first);
    if (count >= 2)
        sqlite3_bind_int64(s, 2, (int64_t)second);
    return step(w, s);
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
        w->committed = w->tally;
    spilled_pages(w, true);
}

/* Tries afresh each time. A busy handler would wait on one reader's slot, which overlapping
 * readers can pass among themselves for ever. */
static void checkpoint(disk_writer *w, int mode)
{
    if (!ok(w))
        return;
    int status, waited_ms = 0;
    sqlite3_busy_timeout(w->db, 0);
    do {
        status = sqlite3_wal_checkpoint_v2(w->db, NULL, mode, NULL, NULL);
    } while ((status & 0xff) == SQLITE_BUSY && (waited_ms += sqlite3_sleep(1)) < PATIENCE_MS);
    sqlite3_busy_timeout(w->db, PATIENCE_MS);
    check(w, status);
    if (ok(w) && mode == SQLITE_CHECKPOINT_TRUNCATE)
        w->wal_pages = 0;
}

/* Leaves a transaction open in which the WAL has room for one more change. Every page in
 * SQLite's cache is taken to be dirty. */
static void reserve_wal(disk_writer *w, int64_t blob_pages)
{
    int64_t room = w->limit.wal_pages - w->limit.cache_pages - TREE_PAGES - blob_pages;
    if (w->wal_pages + spilled_pages(w, false) > room)
        commit(w);
    if (!sqlite3_get_autocommit(w->db))
        return;
    /* A restart is cheaper, but a passing reader can still keep the WAL from starting over. */
    if (w->wal_pages > room)
        checkpoint(w, SQLITE_CHECKPOINT_TRUNCATE);
    else if (w->wal_pages * w->limit.page_bytes > CHECKPOINT_BYTES)
        checkpoint(w, SQLITE_CHECKPOINT_RESTART);
    run(w, BEGIN);
}

/* False if there was no such entry. */
static bool delete_entry(disk_writer *w, uint64_t id)
{
    reserve_wal(w, 0);
    int64_t body = run_with(w, FIND_BODY, id, 0);
    if (!body)
        return false;
    run_with(w, DELETE_BODY, body, 0);
    run_with(w, DELETE_ENTRY, id, 0);
    w->tally.entries -= w->tally.entries > 0; /* Another process may have added it. */
    return true;
}

static void make_room(disk_writer *w, int64_t blob_pages)
{
    int64_t most = w->limit.database_pages - TREE_PAGES - blob_pages;
    while (ok(w) && run(w, COUNT_PAGES) - run(w, COUNT_FREE_PAGES) > most) {
        if (delete_entry(w, run(w, FIND_OLDEST)))
            w->tally.evictions++;
        else
            check(w, SQLITE_CORRUPT); /* Pages are in use that no entry accounts for. */
    }
}

void disk_writer_insert(disk_writer *w, uint64_t id, uint64_t moment, const blob *value,
                        uint64_t seal)
{
    int64_t pages = (int64_t)value->size / (w->limit.page_bytes - OVERFLOW_LINK_BYTES);
    delete_entry(w, id);
    make_room(w, pages);
    reserve_wal(w, pages);
    sqlite3_bind_blob64(w->statements[INSERT_BODY], 3, value->size ? value->bytes : (void *)"",
                        value->size, SQLITE_STATIC);
    run_with(w, INSERT_BODY, value->tag, seal);
    run_with(w, INSERT_ENTRY, id, w->epoch + moment);
    w->tally.entries++;
    w->tally.inserted++;
}

void disk_writer_touch(disk_writer *w, uint64_t id, uint64_t moment)
{
    reserve_wal(w, 0);
    run_with(w, TOUCH, id, w->epoch + moment);
}

int disk_writer_commit(disk_writer *w)
{
    commit(w);
    if (!sqlite3_get_autocommit(w->db))
        sqlite3_exec(w->db, "ROLLBACK", NULL, NULL, NULL);
    w->tally = w->committed;
    int status = w->status;
    w->status = SQLITE_OK;
    return status;
}

disk_tally disk_writer_take_tally(disk_writer *w)
{
    disk_tally tally = w->committed;
    w->tally = w->committed = (disk_tally){.entries = tally.entries};
    return tally;
}

static void create_tables(disk_writer *w)
{
    set_pragma(w, "page_size", w->limit.page_bytes);
    /* Never used to vacuum: its page map lets SQLite delete a blob without reading it. */
    execute(w, "PRAGMA auto_vacuum = INCREMENTAL; BEGIN IMMEDIATE");
    execute(w, schema);
    set_pragma(w, "application_id", FORMAT);
    execute(w, "COMMIT");
}

static void connect_to(disk_writer *w, const char *path)
{
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    check(w, sqlite3_open_v2(path, &w->db, flags, NULL));
    if (!ok(w))
        return;
    sqlite3_busy_timeout(w->db, PATIENCE_MS);
    sqlite3_extended_result_codes(w->db, true);
    sqlite3_wal_hook(w->db, note_wal_pages, w);
    /* A power cut may damage an unsynced file, which the seals catch and a rebuild mends. */
    execute(w, "PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF");
    if (query(w, "PRAGMA page_count") == 0)
        create_tables(w);
    if (query(w, "PRAGMA application_id") != FORMAT)
        check(w, SQLITE_NOTADB);
    if (sqlite3_db_readonly(w->db, "main"))
        check(w, SQLITE_READONLY);
    execute(w, "PRAGMA journal_mode = WAL");
    set_pragma(w, "cache_size", w->limit.cache_pages);
    for (int i = 0; i < STATEMENT_COUNT && ok(w); i++)
        check(w, sqlite3_prepare_v2(w->db, statement_sql[i], -1, &w->statements[i], NULL));

    /* From 2^32 on, a use takes six bytes, so a touch does not grow its row. */
    w->epoch = query(w, "SELECT coalesce(max(used), 1 << 32) FROM entries");
    w->committed.entries = w->tally.entries = query(w, "SELECT count(*) FROM entries");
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

/* Evicts down to the cap and swaps in a copy of what is left. An incremental vacuum would search
 * the whole free list for each page that it gives back. */
static void shrink(disk_writer *w, const disk_files *files)
{
    const char *path = files->paths[DISK_DATABASE], *copy = files->paths[DISK_COPY];
    budget limit = w->limit;
    int64_t old_page_bytes = query(w, "PRAGMA page_size");
    if (!ok(w) || old_page_bytes == 0)
        return;
    w->limit.database_pages = limit.database_pages * limit.page_bytes / old_page_bytes;
    if (old_page_bytes != limit.page_bytes) /* The copy may pack less tightly. */
        w->limit.database_pages -= w->limit.database_pages / 4;
    w->limit.wal_pages = INT64_MAX;
    make_room(w, 0);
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
    unlink(copy);
    if (ok(w))
        connect_to(w, path);
}

int disk_writer_open(disk_writer **out, disk_files *files, uint64_t max_bytes)
{
    disk_writer *w = *out = calloc(1, sizeof *w);
    if (!w)
        return SQLITE_NOMEM;
    w->limit = split_cap(max_bytes);
    disk_files_make_folder(files);
    unlink(files->paths[DISK_COPY]);
    connect_to(w, files->paths[DISK_DATABASE]);
    if (!fits_cap(w))
        shrink(w, files);
    disk_files_remember(files);

    int status = w->status;
    if (status != SQLITE_OK) {
        disk_writer_close(w);
        *out = NULL;
    }
    return status;
}

void disk_writer_close(disk_writer *w)
{
    if (w)
        disconnect(w);
    free(w);
}
