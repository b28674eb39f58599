#include "config/folders.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

file_path folder_file(const char *folder, const char *name)
{
    file_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

bool folders_are_same(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

void folder_visit(const char *folder, const char *pattern, void (*visit)(const char *path))
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (fnmatch(pattern, entry->d_name, 0) == 0)
            visit(folder_file(folder, entry->d_name).text);
    closedir(listing);
}

bool folder_sync(const char *folder)
{
    int handle = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (handle < 0 && errno == EACCES) { /* It may be writable but not readable. */
        sync();
        return true;
    }
    if (handle < 0)
        return false;

    /* EINVAL is from a file system that has no such thing to do, as some on a network. */
    bool synced = fsync(handle) == 0 || errno == EINVAL;
    close(handle);
    return synced;
}

static bool make_folders(const char *folder)
{
    file_path path = folder_file(folder, "");
    file_path parent = folder_file(folder[0] == '/' ? "" : ".", "");
    for (char *slash = strchr(path.text + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        bool is_new = mkdir(path.text, 0777) == 0;
        if (is_new ? !folder_sync(parent.text) : errno != EEXIST)
            return false;
        parent = path;
        *slash = '/';
    }
    return true;
}

status folder_lock(const char *folder, const char *purpose, int *lock, problem *p)
{
    if (!make_folders(folder) || (*lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0 ||
        access(folder, W_OK | X_OK) != 0)
        return refuse(p, STATUS_FAILED, "the %s folder %s cannot be written by user %d: %s",
                      purpose, folder, (int)getuid(), strerror(errno));

    if (flock(*lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return refuse(p, STATUS_CONFLICT,
                      "another terraind holds the %s folder %s; stop it, or choose another folder",
                      purpose, folder);
    return STATUS_OK;
}
