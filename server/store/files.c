/* Nothing here opens the database: closing it again would drop SQLite's locks. */
#include "server/store/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* Room to move a WAL of the usual length into the file, and then for one step of a deletion. */
#define RESERVE_BYTES ((off_t)8 << 20)

void files_name(store_files *f, const char *folder)
{
    sqlite_files_name(&f->sqlite, folder_file(folder, "worlds.db").text);
    f->reserve = folder_file(folder, "worlds.db-reserve");
}

void files_note_identity(store_files *f)
{
    sqlite_files_remember(&f->sqlite);
    files_note_content(f);
}

void files_note_content(store_files *f)
{
    struct stat now = sqlite_files_stat(&f->sqlite, FILE_DATABASE);
    f->as_left = now.st_ino == f->sqlite.inodes[FILE_DATABASE] ? now : (struct stat){0};
}

bool files_are_overwritten(const store_files *f)
{
    struct stat now = sqlite_files_stat(&f->sqlite, FILE_DATABASE);
    return now.st_ino && now.st_ino == f->as_left.st_ino &&
           (now.st_size != f->as_left.st_size || now.st_mtim.tv_sec != f->as_left.st_mtim.tv_sec ||
            now.st_mtim.tv_nsec != f->as_left.st_mtim.tv_nsec);
}

/* False only if the disk is full. After any other failure, writing can go on without it. */
static bool set_reserve_aside(store_files *f)
{
    int file = open(f->reserve.text, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    int error = file < 0 ? errno : posix_fallocate(file, 0, RESERVE_BYTES);
    if (file >= 0)
        close(file);
    f->has_reserve = error == 0;
    return error != ENOSPC && error != EDQUOT;
}

bool files_have_room(store_files *f, size_t bytes)
{
    struct statvfs disk;
    if (!f->has_reserve && !set_reserve_aside(f))
        return false;
    return statvfs(f->sqlite.paths[FILE_DATABASE], &disk) != 0 || disk.f_blocks == 0 ||
           (uint64_t)disk.f_bavail * disk.f_frsize >= bytes;
}

void files_free_reserve(store_files *f)
{
    unlink(f->reserve.text);
    f->has_reserve = false;
}
