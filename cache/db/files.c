/* Nothing here opens a file. POSIX drops all of a process's locks on a file, SQLite's included,
 * when any descriptor of that file is closed. */
#include "cache/db/files.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

bool sqlite_files_name(sqlite_files *files, const char *path)
{
    static const char *const suffixes[FILE_COUNT] = {"", "-wal", "-shm", "-journal", "-copy"};
    char copy[PATH_MAX];
    for (int i = 0; i < FILE_COUNT; i++)
        if (snprintf(files->paths[i], PATH_MAX, "%s%s", path, suffixes[i]) >= PATH_MAX)
            return false;
    snprintf(files->folder, PATH_MAX, "%s",
             dirname(memcpy(copy, files->paths[FILE_DATABASE], PATH_MAX)));
    return true;
}

struct stat sqlite_files_stat(const sqlite_files *files, int which)
{
    struct stat found;
    return stat(files->paths[which], &found) == 0 ? found : (struct stat){0};
}

bool sqlite_files_are_write_protected(const sqlite_files *files)
{
    for (int i = 0; i <= FILE_SHM; i++)
        if (access(files->paths[i], W_OK) != 0 && errno == EACCES)
            return true;
    return false;
}

/* The database goes last, or a new one could be created while the old WAL is still there, and
 * SQLite would apply that to it. */
void sqlite_files_remove(const sqlite_files *files)
{
    for (int i = FILE_JOURNAL; i >= 0; i--)
        unlink(files->paths[i]);
}

uint64_t sqlite_files_bytes(const sqlite_files *files)
{
    uint64_t bytes = 0;
    for (int i = 0; i <= FILE_SHM; i++)
        bytes += sqlite_files_stat(files, i).st_size;
    return bytes;
}

void sqlite_files_remember(sqlite_files *files)
{
    for (int i = 0; i <= FILE_SHM; i++)
        files->inodes[i] = sqlite_files_stat(files, i).st_ino;
}

bool sqlite_files_are_in_place(const sqlite_files *files)
{
    for (int i = 0; i <= FILE_SHM; i++)
        if (files->inodes[i] != sqlite_files_stat(files, i).st_ino)
            return false;
    return true;
}

void sqlite_files_remove_own_wal(const sqlite_files *files)
{
    for (int i = FILE_WAL; i <= FILE_SHM; i++)
        if (files->inodes[i] == sqlite_files_stat(files, i).st_ino)
            unlink(files->paths[i]);
}
