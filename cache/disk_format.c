#include "cache/disk_format.h"

#include <errno.h>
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

static const char magic[] = "SQLite format 3";

static disk_kind read_open(const sqlite_connection *db, uint8_t header[DATABASE_HEADER_BYTES])
{
    if (!sqlite_read_header(db, header))
        return DISK_UNREADABLE;
    if (memcmp(header, magic, sizeof magic) != 0 ||
        memcmp(header + HEADER_APPLICATION_ID_AT, "trc", 3) != 0)
        return DISK_FOREIGN;
    return header[HEADER_WRITE_VERSION_AT] > WRITE_VERSION_WAL ? DISK_OUR_READ_ONLY : DISK_OURS;
}

static disk_kind read_path(const char *path, uint8_t header[DATABASE_HEADER_BYTES])
{
    struct stat found;
    if (stat(path, &found) != 0)
        return errno == ENOENT ? DISK_NOTHING : DISK_UNREADABLE;
    if (!S_ISREG(found.st_mode))
        return DISK_FOREIGN;
    if (found.st_size == 0)
        return DISK_NOTHING;

    sqlite_connection db;
    sqlite_open(&db, path, false, 0);
    disk_kind kind = sqlite_ok(&db) ? read_open(&db, header) : DISK_UNREADABLE;
    sqlite_close(&db);
    return kind;
}

disk_kind disk_format_of(const char *path)
{
    uint8_t header[DATABASE_HEADER_BYTES];
    return read_path(path, header);
}

disk_kind disk_format_of_open(const sqlite_connection *db)
{
    uint8_t header[DATABASE_HEADER_BYTES];
    return read_open(db, header);
}

/* The very first write sets our application_id, so that a file which is left half made is known for
 * ours. Setting auto_vacuum would write first, so it comes second, where it needs a VACUUM. Its
 * page map lets SQLite shrink the file in place, and delete a blob without reading it. */
void disk_format_create(sqlite_connection *db, int64_t page_bytes)
{
    sqlite_script(db,
                  "PRAGMA page_size = %lld; PRAGMA application_id = %d;"
                  "PRAGMA auto_vacuum = INCREMENTAL; VACUUM; BEGIN IMMEDIATE; %s COMMIT",
                  (long long)page_bytes, DISK_FORMAT, schema);
}

void disk_format_check(sqlite_connection *db)
{
    if (sqlite_query(db, "PRAGMA application_id") != DISK_FORMAT)
        sqlite_check(db, SQLITE_NOTADB);
    sqlite_prepare(db,
                   "SELECT entries.id, used, segment, entries.bytes, body, bodies.id, tag, seal,"
                   " bodies.bytes FROM entries, bodies");
}

/* A copy's first page is written last, so one that was cut short starts with zeros. */
void disk_format_remove_copy(const char *path)
{
    static const uint8_t zeros[DATABASE_HEADER_BYTES];
    uint8_t header[DATABASE_HEADER_BYTES] = {1};
    disk_kind kind = read_path(path, header);
    bool unfinished = kind == DISK_FOREIGN && memcmp(header, zeros, sizeof zeros) == 0;
    if (kind == DISK_OURS || kind == DISK_NOTHING || unfinished)
        unlink(path);
}
