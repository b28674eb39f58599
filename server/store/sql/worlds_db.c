#include "server/store/sql/worlds_db.h"

#include <sys/stat.h>

#define CHECKPOINT_WAIT_MS 20    /* For readers to leave the WAL. Edits wait meanwhile. */
#define STEPS_BETWEEN_CHECKS 100 /* Of SQLite's virtual machine; a row takes a few. */

/* A backup is not in WAL mode, so a WAL beside it is another file's, which SQLite would replay all
 * the same. */
static bool has_stray_wal(database *db)
{
    const sqlite_connection *c = sqlite_of(db);
    struct stat wal;
    uint8_t header[DATABASE_HEADER_BYTES];
    return db->failure == STATUS_OK &&
           stat(sqlite3_filename_wal(sqlite3_db_filename(c->handle, "main")), &wal) == 0 &&
           wal.st_size > 0 && sqlite_read_header(c, header) &&
           header[HEADER_WRITE_VERSION_AT] == WRITE_VERSION_ROLLBACK;
}

static status check_format(database *db, bool writes, problem *p)
{
    if (has_stray_wal(db))
        return refuse(p, STATUS_FAILED,
                      "worlds.db is a restored backup, but worlds.db-wal is from the file that it "
                      "replaced; move worlds.db-wal and worlds.db-shm away");

    sql_row *row =
        database_row(db,
                     "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)"
                     " FROM pragma_application_id, pragma_user_version",
                     "");
    int64_t application = column_integer(row, 0);
    bool is_new = application == 0 && column_integer(row, 2) == 0;
    db->format = is_new ? 0 : (int)column_integer(row, 1);
    TRY(database_end(db, STATUS_OK, p));

    if (is_new && !writes)
        return STATUS_NOT_FOUND;
    if (!is_new && application != APPLICATION_ID)
        return refuse(p, STATUS_FAILED,
                      "worlds.db is some other program's database, and is left as it is");
    if (db->format > FORMAT_VERSION)
        return refuse(p, STATUS_FAILED,
                      "worlds.db has format %d, but this terraind reads up to %d; it is left as it "
                      "is, for a newer one",
                      db->format, FORMAT_VERSION);

    database_script(db, "PRAGMA cache_size = -1024");
    return database_end(db, STATUS_OK, p);
}

status worlds_db_open(database **out, const char *path, bool writes, problem *p)
{
    database *db = *out = sqlite_driver_open(path, writes);
    if (!db)
        return STATUS_NO_MEMORY;
    sqlite_checkpoint_on_close(sqlite_of(db), false);
    status st = check_format(db, writes, p);
    if (st != STATUS_OK) {
        database_close(db);
        *out = NULL;
    }
    return st;
}

status worlds_db_start_writing(database *db, problem *p)
{
    sqlite_checkpoint_on_close(sqlite_of(db), true);

    /* auto_vacuum counts only if it comes first in a new file, or before a VACUUM. */
    if (db->format == 0)
        database_script(db, "PRAGMA auto_vacuum = INCREMENTAL");
    database_script(db, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                        "PRAGMA secure_delete = FAST; PRAGMA cache_size = -8192");
    return database_end(db, STATUS_OK, p);
}

bool worlds_db_checkpoint(database *db, int mode)
{
    return sqlite_checkpoint(sqlite_of(db), mode, CHECKPOINT_WAIT_MS) == SQLITE_OK;
}

static int should_stop(void *is_cancelled)
{
    return *(const atomic_bool *)is_cancelled;
}

status worlds_db_copy(database *db, const char *path, const atomic_bool *is_cancelled, problem *p)
{
    sqlite3_progress_handler(sqlite_of(db)->handle, STEPS_BETWEEN_CHECKS, should_stop,
                             (void *)is_cancelled);
    database_do(db, "VACUUM INTO ?", "t", path);
    return database_end(db, STATUS_OK, p);
}
