/* cache/db/files.h: an SQLite database and its companions, as the file system sees them. */
#pragma once
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

/* The copy is where `VACUUM INTO` writes a file that will replace the database. */
enum { FILE_DATABASE, FILE_WAL, FILE_SHM, FILE_JOURNAL, FILE_COPY, FILE_COUNT };

typedef struct {
    char folder[PATH_MAX], paths[FILE_COUNT][PATH_MAX];
    ino_t inodes[FILE_SHM + 1];
} sqlite_files;

/* False if the path is too long. */
bool sqlite_files_name(sqlite_files *files, const char *path);

/* All zero for a file that is not there. */
struct stat sqlite_files_stat(const sqlite_files *files, int which);

uint64_t sqlite_files_bytes(const sqlite_files *files);
bool sqlite_files_are_write_protected(const sqlite_files *files);

/* Removes all but the copy, without asking whose they are. */
void sqlite_files_remove(const sqlite_files *files);

/* SQLite would go on writing to a deleted file, so we note which files it opened and look again. */
void sqlite_files_remember(sqlite_files *files);
bool sqlite_files_are_in_place(const sqlite_files *files);

/* Removes the WAL and its index if they are still those that were noted. */
void sqlite_files_remove_own_wal(const sqlite_files *files);
