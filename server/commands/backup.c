/* server/commands/backup.c: copies worlds.db as it is at one moment, beside a running server or
 * not. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "server/commands/command.h"

/* The copy holds the seeds, so it is its owner's alone. It gets its name only when it is whole. */
static status write_copy(database *db, const char *path, problem *p)
{
    char unfinished[PATH_MAX];
    snprintf(unfinished, sizeof unfinished, "%s.XXXXXX", path);
    int file = mkostemp(unfinished, O_CLOEXEC);
    if (file < 0)
        return refuse(p, STATUS_FAILED, "cannot write %s: %s", path, strerror(errno));

    status st = database_copy(db, unfinished, p);
    if (st == STATUS_NO_SPACE)
        st = refuse(p, st, "cannot write %s: its disk is full", path);
    if (st == STATUS_OK && (fsync(file) != 0 || rename(unfinished, path) != 0))
        st = refuse(p, STATUS_FAILED, "cannot write %s: %s", path, strerror(errno));
    close(file);
    if (st != STATUS_OK)
        unlink(unfinished);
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
        return refuse(p, STATUS_CONFLICT,
                      "%s exists, and a backup replaces nothing; choose a new name", path);

    TRY(database_open(&db, source.text, false, p));
    status st = write_copy(db, path, p);
    database_close(db);
    return st;
}

const command backup_command = {
    "backup", "FILE", "Copy the saved worlds, even while the server runs", 1, 1, .run = backup};
