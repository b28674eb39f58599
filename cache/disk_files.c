/* Nothing here opens a file: closing it again would drop SQLite's locks. */
#include "cache/disk_files.h"

#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* All zero for a file that is not there. */
static struct stat inspect(const char *path)
{
    struct stat found;
    return stat(path, &found) == 0 ? found : (struct stat){0};
}

bool disk_files_name(disk_files *files, const char *path)
{
    static const char *const suffixes[DISK_FILE_COUNT] = {"", "-wal", "-shm", "-journal", "-copy"};
    for (int i = 0; i < DISK_FILE_COUNT; i++)
        if (snprintf(files->paths[i], PATH_MAX, "%s%s", path, suffixes[i]) >= PATH_MAX)
            return false;
    return true;
}

void disk_files_make_folder(const disk_files *files)
{
    char path[PATH_MAX];
    mkdir(dirname(memcpy(path, files->paths[DISK_DATABASE], sizeof path)), 0777);
}

/* The database goes last, so that a new one never meets an old WAL. */
void disk_files_remove(const disk_files *files)
{
    for (int i = DISK_FILE_COUNT - 1; i >= 0; i--)
        unlink(files->paths[i]);
}

uint64_t disk_files_bytes(const disk_files *files)
{
    uint64_t bytes = 0;
    for (int i = 0; i <= DISK_SHM; i++)
        bytes += inspect(files->paths[i]).st_size;
    return bytes;
}

void disk_files_remember(disk_files *files)
{
    for (int i = 0; i <= DISK_SHM; i++)
        files->inodes[i] = inspect(files->paths[i]).st_ino;
}

bool disk_files_are_in_place(const disk_files *files)
{
    for (int i = 0; i <= DISK_SHM; i++)
        if (files->inodes[i] != inspect(files->paths[i]).st_ino)
            return false;
    return true;
}

bool disk_files_have_successor(const disk_files *files)
{
    ino_t inode = inspect(files->paths[DISK_DATABASE]).st_ino;
    return inode && inode != files->inodes[DISK_DATABASE];
}
