/* Its writer keeps the folder locked. A lock ends with its process, so a folder without one is
 * abandoned. */
#include "server/commands/unfinished_folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX ".terraind-unfinished-folder-"

static int open_folder(const char *path)
{
    return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static void remove_with_files(const char *path, int handle)
{
    DIR *listing = opendir(path);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        unlinkat(handle, entry->d_name, 0);
    closedir(listing);
    rmdir(path);
}

static void remove_if_abandoned(const char *path)
{
    int handle = open_folder(path);
    if (handle < 0)
        return;
    if (flock(handle, LOCK_EX | LOCK_NB) == 0)
        remove_with_files(path, handle);
    close(handle);
}

/* mkdtemp makes a folder that is its owner's alone, where mkdir would go by the umask. */
static void give_usual_mode(int handle)
{
    mode_t mask = umask(0);
    umask(mask);
    fchmod(handle, 0777 & ~mask);
}

bool unfinished_folder_create(unfinished_folder *f, const char *destination)
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", destination);
    const char *parent = dirname(copy);
    folder_visit(parent, PREFIX "??????", remove_if_abandoned);

    /* Until it is locked, another process may take it for abandoned and remove it. */
    for (;;) {
        *f = (unfinished_folder){folder_file(parent, PREFIX "XXXXXX")};
        if (!mkdtemp(f->path.text))
            return false;
        if ((f->handle = open_folder(f->path.text)) >= 0)
            flock(f->handle, LOCK_EX);
        if (access(f->path.text, F_OK) == 0)
            break;
        if (f->handle >= 0)
            close(f->handle);
    }
    if (f->handle >= 0)
        give_usual_mode(f->handle);
    return f->handle >= 0;
}

bool unfinished_folder_finish(unfinished_folder *f, const char *destination)
{
    return f->is_finished = rename(f->path.text, destination) == 0;
}

void unfinished_folder_release(const unfinished_folder *f)
{
    if (!f->is_finished)
        remove_with_files(f->path.text, f->handle);
    close(f->handle);
}
