/* Headers are read through SQLite's own handle of the file. A query could recover or checkpoint a
 * foreign database, and closing a descriptor of our own would drop this process's locks on it. */
#include "cache/disk_format.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Recency lies apart from the bytes, so that a touch never rewrites a blob. Bodies are numbered
 * as they come, so that an insert appends. */
static const char schema[] =
    "CREATE TABLE entries(id INTEGER PRIMARY KEY, used INTEGER, segment INTEGER, bytes INTEGER,"
    " body INTEGER);"
    "CREATE INDEX entries_by_use ON entries(segment, used, bytes);"
    "CREATE TABLE bodies(id INTEGER PRIMARY KEY, tag INTEGER, seal INTEGER, bytes BLOB);";

/* From "The Database Header" in SQLite's file format. */
enum { WRITE_VERSION_AT = 18, LAST_WRITE_VERSION = 2, APPLICATION_ID_AT = 68, HEADER_BYTES = 100 };
static const char magic[] = "SQLite format 3";

/* Fills `header` as far as the file goes. */
static disk_kind read_open(sqlite3 *db, uint8_t header[HEADER_BYTES])
{
    sqlite3_file *file;
    if (sqlite3_file_control(db, "main", SQLITE_FCNTL_FILE_POINTER, &file) != SQLITE_OK)
        return DISK_UNREADABLE;
    int status = file->pMethods->xRead(file, header, HEADER_BYTES, 0);
    if (status != SQLITE_OK && status != SQLITE_IOERR_SHORT_READ)
        return DISK_UNREADABLE;
    if (memcmp(header, magic, sizeof magic) != 0 ||
        memcmp(header + APPLICATION_ID_AT, "trc", 3) != 0)
        return DISK_FOREIGN;
    return header[WRITE_VERSION_AT] > LAST_WRITE_VERSION ? DISK_OUR_READ_ONLY : DISK_OURS;
}

static disk_kind read_path(const char *path, uint8_t header[HEADER_BYTES])
{
    struct stat found;
    if (stat(path, &found) != 0)
        return errno == ENOENT ? DISK_NOTHING : DISK_UNREADABLE;
    if (!S_ISREG(found.st_mode))
        return DISK_FOREIGN;
    if (found.st_size == 0)
        return DISK_NOTHING;

    sqlite3 *db;
    int status = sqlite3_open_v2(path, &db, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, NULL);
    disk_kind kind = status == SQLITE_OK ? read_open(db, header) : DISK_UNREADABLE;
    sqlite3_close(db);
    return kind;
}

disk_kind disk_format_of(const char *path)
{
    uint8_t header[HEADER_BYTES];
    return read_path(path, header);
}

disk_kind disk_format_of_open(sqlite3 *db)
{
    uint8_t header[HEADER_BYTES];
    return read_open(db, header);
}

/* The very first write bears our mark, so that a file which is left half made is known for ours.
 * Setting auto_vacuum would write first, so it comes second, where it needs a VACUUM. Its page map
 * lets SQLite shrink the file in place, and delete a blob without reading it. */
int disk_format_create(sqlite3 *db, int64_t page_bytes)
{
    char sql[sizeof schema + 256];
    snprintf(sql, sizeof sql,
             "PRAGMA page_size = %lld; PRAGMA application_id = %d;"
             "PRAGMA auto_vacuum = INCREMENTAL; VACUUM; BEGIN IMMEDIATE; %s COMMIT",
             (long long)page_bytes, DISK_FORMAT, schema);
    return sqlite3_exec(db, sql, NULL, NULL, NULL);
}

/* A copy's first page is written last, so one that was cut short starts with zeros. */
void disk_format_remove_copy(const char *path)
{
    static const uint8_t zeros[HEADER_BYTES];
    uint8_t header[HEADER_BYTES] = {1};
    disk_kind kind = read_path(path, header);
    bool unfinished = kind == DISK_FOREIGN && memcmp(header, zeros, sizeof zeros) == 0;
    if (kind == DISK_OURS || kind == DISK_NOTHING || unfinished)
        unlink(path);
}
