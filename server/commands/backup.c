/* server/commands/backup.c: copies worlds.db as it is at one moment, beside a running server or
 * not. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "server/commands/command.h"
#include "server/commands/signals.h"
#include "server/commands/unfinished_file.h"

#define STEPS_BETWEEN_CHECKS 100 /* Of SQLite's virtual machine; a row takes a few. */

static int should_stop(void *is_stopped)
{
    return *(const atomic_bool *)is_stopped;
}

static status refuse_existing(const char *path, problem *p)
{
    return refuse(p, STATUS_CONFLICT, "%s exists, and a backup replaces nothing; choose a new name",
                  path);
}

static status refuse_unwritable(const char *path, problem *p)
{
    return refuse(p, STATUS_FAILED, "cannot write %s: %s", path, strerror(errno));
}

static status write_copy(database *db, const char *path, problem *p)
{
    unfinished_file copy;
    const atomic_bool *is_stopped = catch_stop_signals();
    sqlite3_progress_handler(db->handle, STEPS_BETWEEN_CHECKS, should_stop, (void *)is_stopped);
    if (!unfinished_file_create(&copy, path))
        return refuse_unwritable(path, p);

    status st = database_copy(db, copy.path.text, p);
    if (*is_stopped)
        st = refuse(p, STATUS_FAILED, "interrupted, so %s was not written", path);
    else if (st == STATUS_NO_SPACE)
        st = refuse(p, st, "cannot write %s: its disk is full", path);
    else if (st == STATUS_OK && !unfinished_file_finish(&copy, path))
        st = errno == EEXIST ? refuse_existing(path, p) : refuse_unwritable(path, p);
    unfinished_file_release(&copy);
    return st;
}

static status backup(const invocation *inv, const void *options, problem *p)
{
    file_path source = folder_file(inv->settings.data, "worlds.db");
    const char *path = inv->operands[0];
    database *db;
    (void)options;
    if (access(source.text, F_OK) != 0)
        return refuse(p, STATUS_NOT_FOUND,
                      "%.500s cannot be read: %s; name the data folder with --data", source.text,
                      strerror(errno));
    if (access(path, F_OK) == 0)
        return refuse_existing(path, p);

    TRY(database_open(&db, source.text, false, p));
    status st = write_copy(db, path, p);
    database_close(db);
    return st;
}

const command backup_command = {
    "backup", "FILE", "Copy the saved worlds, even while the server runs", 1, 1, .run = backup};
