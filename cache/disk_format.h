/* cache/disk_format.h: what a cache's file holds, and how to tell one from any other file.
 * Private to cache/. */
#pragma once
#include "cache/db/sqlite.h"

/* The application_id: "trc", which marks every format of ours, and then a version. Raise the
 * version with any change to the schema or the seal. */
enum { DISK_FORMAT = 0x74726302 };

typedef enum {
    DISK_NOTHING,       /* No file, or an empty one. */
    DISK_OURS,          /* Of any version, sound or not. */
    DISK_OUR_READ_ONLY, /* Its header forbids this SQLite to write. */
    DISK_FOREIGN,
    DISK_UNREADABLE, /* There is no telling, at present. */
} disk_kind;

/* These read the header alone. They take no lock, and touch neither the file nor its WAL. */
disk_kind disk_format_of(const char *path);
disk_kind disk_format_of_open(const sqlite_connection *db);

/* Gives an empty database its tables. */
void disk_format_create(sqlite_connection *db, int64_t page_bytes);

/* Fails the connection unless the file has this version, and all of its columns. */
void disk_format_check(sqlite_connection *db);

/* Removes what `VACUUM INTO` made of a cache, finished or not, and no other file. */
void disk_format_remove_copy(const char *path);
