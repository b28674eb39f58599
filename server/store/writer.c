#include "server/store/writer.h"

#include "server/monitoring/log.h"
#include "server/store/sql/format.h"
#include "server/store/sql/worlds_db.h"

#define CHECKPOINT_PAGES 1000 /* 4 MB, as SQLite would have it. */
#define LONG_WAL_PAGES 4000

void writer_init(store_writer *w, const char *folder)
{
    pthread_mutex_init(&w->lock, NULL);
    pthread_mutex_init(&w->commit_lock, NULL);
    files_name(&w->files, folder);
}

status writer_status(const store_writer *w, problem *p)
{
    if (!w->is_displaced)
        return STATUS_OK;
    return refuse(p, STATUS_BUSY,
                  "worlds.db was deleted, moved or replaced while the server ran, so saved worlds "
                  "are away until it is put back or the server is restarted");
}

/* Checks that the files are still ours. Overwriting is looked for only with the lock, as without it
 * our own checkpoint would look the same. */
static status look_at_files(store_writer *w, bool holds_lock, problem *p)
{
    bool is_displaced = !sqlite_files_are_in_place(&w->files.sqlite) ||
                        (holds_lock ? files_are_overwritten(&w->files) : w->is_displaced);
    bool was_displaced = atomic_exchange(&w->is_displaced, is_displaced);
    status st = writer_status(w, p);
    if (st != STATUS_OK && !was_displaced)
        log_warning("%s", p->detail);
    return st;
}

static bool checkpoint(store_writer *w, int mode)
{
    bool done = worlds_db_checkpoint(w->db, mode);
    files_note_content(&w->files);
    return done;
}

/* SQLite writes the WAL from its start again only at a moment when nobody reads it, which under
 * load may never come by itself. */
static void limit_wal(store_writer *w)
{
    if (sqlite_of(w->db)->wal_pages >= LONG_WAL_PAGES)
        w->wal_is_long = !checkpoint(w, SQLITE_CHECKPOINT_TRUNCATE);
    else if (sqlite_of(w->db)->wal_pages >= CHECKPOINT_PAGES)
        checkpoint(w, SQLITE_CHECKPOINT_PASSIVE);
}

/* For when the files have been moved or replaced. The newest edits are in the WAL, and they belong
 * in the database that we opened, wherever it is now, and not in another that has taken its name.
 */
static void rescue_wal(store_writer *w)
{
    if (sqlite_of(w->db)->wal_pages > 0 && !files_are_overwritten(&w->files))
        checkpoint(w, SQLITE_CHECKPOINT_TRUNCATE);
}

void writer_release(store_writer *w)
{
    if (w->db && w->files.sqlite.inodes[FILE_DATABASE] &&
        look_at_files(w, true, &(problem){0}) != STATUS_OK) {
        rescue_wal(w);
        sqlite_checkpoint_on_close(sqlite_of(w->db), false);
    }
    database_close(w->db);
    pthread_mutex_destroy(&w->lock);
    pthread_mutex_destroy(&w->commit_lock);
}

status writer_start(store_writer *w, database *db, problem *p)
{
    w->db = db;
    TRY(worlds_db_start_writing(db, p));
    TRY(format_upgrade(db, p));

    /* SQLite opens the WAL at the first read. */
    database_row(db, "SELECT 1 FROM sqlite_schema", "");
    TRY(database_end(db, STATUS_OK, p));
    files_note_identity(&w->files);
    return STATUS_OK;
}

/* A page is written twice: to the WAL, and then to the file. A commit that left no room for the
 * second could never be checkpointed, and then not even a deletion would fit. */
static status attempt(store_writer *w, const transaction *t, problem *p)
{
    if (t->frees_space) {
        files_free_reserve(&w->files);
        checkpoint(w, SQLITE_CHECKPOINT_TRUNCATE);
    } else if (!files_have_room(&w->files, 2 * t->bytes)) {
        return refuse_full_disk(p);
    }
    database_begin(w->db, true);
    status st = t->write(t->context, w->db, p);

    pthread_mutex_lock(&w->commit_lock);
    st = database_end(w->db, st, p);
    if (st == STATUS_OK && t->publish)
        t->publish(t->context);
    pthread_mutex_unlock(&w->commit_lock);
    return st;
}

static status run_locked(store_writer *w, const transaction *t, problem *p)
{
    TRY(look_at_files(w, true, p));
    status st = attempt(w, t, p);
    if (st == STATUS_NO_SPACE && w->make_room) {
        w->make_room(w->context);
        checkpoint(w, SQLITE_CHECKPOINT_TRUNCATE);
        st = attempt(w, t, p);
    }
    TRY(st);
    TRY(look_at_files(w, true, p));

    if (t->frees_space)
        checkpoint(w, SQLITE_CHECKPOINT_TRUNCATE);
    limit_wal(w);
    return STATUS_OK;
}

status writer_run(store_writer *w, const transaction *t, problem *p)
{
    pthread_mutex_lock(&w->lock);
    status st = run_locked(w, t, p);
    pthread_mutex_unlock(&w->lock);
    return st;
}

void writer_keep_reserve(store_writer *w)
{
    pthread_mutex_lock(&w->lock);
    files_have_room(&w->files, 0);
    pthread_mutex_unlock(&w->lock);
}

void writer_await_catalog(store_writer *w)
{
    pthread_mutex_lock(&w->commit_lock);
    pthread_mutex_unlock(&w->commit_lock);
}

status writer_check(store_writer *w, problem *p)
{
    if (!w->db)
        return STATUS_OK;
    bool holds_lock = pthread_mutex_trylock(&w->lock) == 0;
    status st = look_at_files(w, holds_lock, p);
    if (holds_lock)
        pthread_mutex_unlock(&w->lock);
    return st;
}

void writer_maintain(store_writer *w)
{
    if (pthread_mutex_trylock(&w->lock) != 0)
        return;
    if (look_at_files(w, true, &(problem){0}) != STATUS_OK)
        rescue_wal(w);
    else if (w->wal_is_long)
        w->wal_is_long = !checkpoint(w, SQLITE_CHECKPOINT_TRUNCATE);
    pthread_mutex_unlock(&w->lock);
}
