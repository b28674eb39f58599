/* Its writer keeps the file locked. A lock ends with its process, so a file without one is
 * abandoned. */
#include "server/commands/unfinished_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define PREFIX ".terraind-unfinished-"

/* Only a byte far past the end is locked, to stay out of the way of SQLite's locks and writes. */
static bool lock_file(int handle, int command)
{
    struct flock range = {.l_type = F_WRLCK, .l_start = INT64_MAX - 1, .l_len = 1};
    return fcntl(handle, command, &range) == 0;
}

/* The journal goes first, since it is found only through the file. */
static void remove_with_journal(const char *path)
{
    char journal[sizeof(file_path) + sizeof "-journal"];
    snprintf(journal, sizeof journal, "%s-journal", path);
    unlink(journal);
    unlink(path);
}

static void remove_if_abandoned(const char *path)
{
    int handle = open(path, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    if (handle < 0)
        return;
    if (lock_file(handle, F_OFD_SETLK))
        remove_with_journal(path);
    close(handle);
}

bool unfinished_file_create(unfinished_file *f, const char *destination)
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", destination);
    if (!realpath(dirname(copy), f->folder.text))
        return false;
    folder_visit(f->folder.text, PREFIX "??????", remove_if_abandoned);

    /* Until it is locked, another process may take it for abandoned and remove it. */
    for (;;) {
        f->path = folder_file(f->folder.text, PREFIX "XXXXXX");
        if ((f->handle = mkostemp(f->path.text, O_CLOEXEC)) < 0)
            return false;
        lock_file(f->handle, F_OFD_SETLKW);
        if (access(f->path.text, F_OK) == 0)
            return true;
        close(f->handle);
    }
}

/* NFS cannot rename without replacing, and FAT cannot link. */
static bool name_without_replacing(const char *from, const char *to)
{
    return renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0 ||
           (errno == EINVAL && link(from, to) == 0);
}

bool unfinished_file_finish(const unfinished_file *f, const char *destination)
{
    return fsync(f->handle) == 0 && name_without_replacing(f->path.text, destination) &&
           folder_sync(f->folder.text);
}

void unfinished_file_release(const unfinished_file *f)
{
    remove_with_journal(f->path.text);
    close(f->handle);
}
