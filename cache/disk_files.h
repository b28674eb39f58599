/* cache/disk_files.h: a database and its companions, as the file system sees them.
 * Private to cache/. */
#pragma once
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum { DISK_DATABASE, DISK_WAL, DISK_SHM, DISK_JOURNAL, DISK_COPY, DISK_FILE_COUNT };

typedef struct {
    char paths[DISK_FILE_COUNT][PATH_MAX];
    ino_t inodes[DISK_SHM + 1];
} disk_files;

/* False if the path is too long. */
bool disk_files_name(disk_files *files, const char *path);

void disk_files_make_folder(const disk_files *files);
uint64_t disk_files_bytes(const disk_files *files);
bool disk_files_are_write_protected(const disk_files *files);

/* Removes all but the copy, without asking whose they are. */
void disk_files_remove(const disk_files *files);

/* The most that the files may take, and still leave a reserve of their file system free. */
uint64_t disk_files_room(const disk_files *files);

/* SQLite would go on writing to a deleted file, so we note which files it opened and look again. */
void disk_files_remember(disk_files *files);
bool disk_files_are_in_place(const disk_files *files);

/* Removes the WAL and its index if they are still those that were noted. */
void disk_files_remove_own_wal(const disk_files *files);
