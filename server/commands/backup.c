/* server/commands/backup.c: copies the saved worlds as they are at one moment, beside a running
 * server or not. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "server/commands/command.h"
#include "server/commands/output.h"
#include "server/commands/signals.h"
#include "server/commands/unfinished_file.h"
#include "server/store/copying.h"

static status refuse_existing(const char *path, problem *p)
{
    return refuse(p, STATUS_CONFLICT, "%s exists, and a backup replaces nothing; choose a new name",
                  path);
}

static status write_copy(const settings *s, const char *path, problem *p)
{
    unfinished_file copy;
    const atomic_bool *is_stopped = catch_stop_signals();
    store_options from = {STORE_READS, s->data, s->database, s->database_connections,
                          .is_cancelled = is_stopped};
    if (!unfinished_file_create(&copy, path))
        return refuse_unwritable(path, errno, p);

    status st = store_back_up(&from, copy.path.text, p);
    if (*is_stopped)
        st = refuse(p, STATUS_FAILED, "interrupted, so %s was not written", path);
    else if (st == STATUS_NO_SPACE)
        st = refuse(p, st, "cannot write %s: its disk is full", path);
    else if (st == STATUS_OK && !unfinished_file_finish(&copy, path))
        st = errno == EEXIST ? refuse_existing(path, p) : refuse_unwritable(path, errno, p);
    unfinished_file_release(&copy);
    return st;
}

static status backup(const invocation *inv, const void *options, problem *p)
{
    file_path source = folder_file(inv->settings.data, "worlds.db");
    const char *path = inv->operands[0];
    (void)options;
    if (!inv->settings.database && access(source.text, F_OK) != 0)
        return refuse(p, STATUS_NOT_FOUND,
                      "%.500s cannot be read: %s; name the data folder with --data", source.text,
                      strerror(errno));
    if (access(path, F_OK) == 0)
        return refuse_existing(path, p);
    return write_copy(&inv->settings, path, p);
}

const command backup_command = {
    "backup", "FILE", "Copy the saved worlds, even while the server runs", 1, 1, .run = backup};
