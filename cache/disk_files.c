/* Nothing here opens a file. POSIX drops all of a process's locks on a file, SQLite's included,
 * when any descriptor of that file is closed. */
#include "cache/disk_files.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* The reserve is a quarter of the file system, up to what several of the largest edits need. */
enum { RESERVE_SHARE = 4, MAX_RESERVE_BYTES = 512 << 20 };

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

static const char *folder_of(const disk_files *files, char space[PATH_MAX])
{
    return dirname(memcpy(space, files->paths[DISK_DATABASE], PATH_MAX));
}

void disk_files_make_folder(const disk_files *files)
{
    char space[PATH_MAX];
    mkdir(folder_of(files, space), 0777);
}

bool disk_files_are_write_protected(const disk_files *files)
{
    for (int i = 0; i <= DISK_SHM; i++)
        if (access(files->paths[i], W_OK) != 0 && errno == EACCES)
            return true;
    return false;
}

/* The database goes last, or a new one could be created while the old WAL is still there, and
 * SQLite would apply that to it. */
void disk_files_remove(const disk_files *files)
{
    for (int i = DISK_JOURNAL; i >= 0; i--)
        unlink(files->paths[i]);
}

uint64_t disk_files_bytes(const disk_files *files)
{
    uint64_t bytes = 0;
    for (int i = 0; i <= DISK_SHM; i++)
        bytes += inspect(files->paths[i]).st_size;
    return bytes;
}

uint64_t disk_files_room(const disk_files *files)
{
    char space[PATH_MAX];
    struct statvfs disk;
    if (statvfs(folder_of(files, space), &disk) != 0 || disk.f_blocks == 0) /* It has no size. */
        return UINT64_MAX;
    uint64_t share = (uint64_t)disk.f_blocks * disk.f_frsize / RESERVE_SHARE;
    uint64_t reserve = share < MAX_RESERVE_BYTES ? share : MAX_RESERVE_BYTES;
    uint64_t usable = (uint64_t)disk.f_bavail * disk.f_frsize + disk_files_bytes(files);
    return usable > reserve ? usable - reserve : 0;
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

void disk_files_remove_own_wal(const disk_files *files)
{
    for (int i = DISK_WAL; i <= DISK_SHM; i++)
        if (files->inodes[i] == inspect(files->paths[i]).st_ino)
            unlink(files->paths[i]);
}
