#include "cache/disk_entries.h"

#include <stdlib.h>

#include "cache/eviction.h"
#include "core/base/numbers.h"

static sqlite_statement *bind_numbers(sqlite_statement *s, const uint64_t *numbers, int count)
{
    for (int i = 0; s && i < count; i++)
        sqlite3_bind_int64(s->handle, i + 1, (int64_t)numbers[i]);
    return s;
}

/* A statement whose first arguments are these numbers, or NULL after a failure. */
#define PREPARE(db, sql, ...)                                        \
    bind_numbers(sqlite_prepare(db, sql), (uint64_t[]){__VA_ARGS__}, \
                 COUNT_OF(((uint64_t[]){__VA_ARGS__})))

static uint64_t column(const sqlite_statement *s, int number)
{
    return (uint64_t)sqlite3_column_int64(s->handle, number);
}

static disk_entry first_entry(sqlite_connection *db, sqlite_statement *s)
{
    if (!sqlite_step(db, s))
        return (disk_entry){0};
    disk_entry e = {column(s, 0), column(s, 1), column(s, 2) % SEGMENT_COUNT, column(s, 3),
                    column(s, 4)};
    sqlite3_reset(s->handle);
    return e;
}

disk_entry disk_entry_find(sqlite_connection *db, uint64_t id)
{
    return first_entry(db, PREPARE(db, "SELECT * FROM entries WHERE id = ?", id));
}

disk_entry disk_entry_find_oldest(sqlite_connection *db, int segment)
{
    return first_entry(
        db, PREPARE(db, "SELECT * FROM entries WHERE segment = ? ORDER BY used LIMIT 1", segment));
}

uint64_t disk_entries_bytes(sqlite_connection *db, int segment)
{
    return sqlite_run(db, PREPARE(db, "SELECT sum(bytes) FROM entries WHERE segment = ?", segment));
}

/* Reads straight into the blob's own memory, where selecting the column would copy it twice. */
static blob *read_body(sqlite_connection *db, uint64_t body, uint32_t tag)
{
    sqlite3_blob *stored;
    sqlite_check(db, sqlite3_blob_open(db->handle, "main", "bodies", "bytes", body, 0, &stored));
    if (!sqlite_ok(db))
        return NULL;
    int size = sqlite3_blob_bytes(stored);
    uint8_t *bytes = malloc(size ? size : 1);
    sqlite_check(db, bytes ? sqlite3_blob_read(stored, bytes, size, 0) : SQLITE_NOMEM);
    sqlite3_blob_close(stored);
    if (sqlite_ok(db))
        return blob_adopt(bytes, size, tag);
    free(bytes);
    return NULL;
}

blob *disk_entry_read(sqlite_connection *db, uint64_t id, uint64_t *seal)
{
    sqlite_statement *s = PREPARE(db,
                                  "SELECT body, tag, seal FROM entries"
                                  " JOIN bodies ON bodies.id = body WHERE entries.id = ?",
                                  id);
    if (!sqlite_step(db, s))
        return NULL;
    *seal = column(s, 2);
    blob *value = read_body(db, column(s, 0), (uint32_t)column(s, 1));
    sqlite3_reset(s->handle); /* Only now, so that row and bytes come from one snapshot. */
    return value;
}

void disk_entry_insert(sqlite_connection *db, disk_entry e, const blob *value, uint64_t seal)
{
    sqlite_statement *s =
        PREPARE(db, "INSERT INTO bodies(tag, seal, bytes) VALUES(?, ?, ?)", value->tag, seal);
    if (s)
        sqlite3_bind_blob64(s->handle, 3, value->size ? value->bytes : (void *)"", value->size,
                            SQLITE_STATIC);
    sqlite_run(db, s);
    sqlite_run(db, PREPARE(db, "INSERT INTO entries VALUES(?, ?, ?, ?, last_insert_rowid())", e.id,
                           e.used, e.segment, e.bytes));
}

void disk_entry_set_use(sqlite_connection *db, uint64_t id, uint64_t used, uint64_t segment)
{
    sqlite_run(db, PREPARE(db, "UPDATE entries SET used = ?, segment = ? WHERE id = ?", used,
                           segment, id));
}

void disk_entry_delete(sqlite_connection *db, disk_entry e)
{
    sqlite_run(db, PREPARE(db, "DELETE FROM bodies WHERE id = ?", e.body));
    sqlite_run(db, PREPARE(db, "DELETE FROM entries WHERE id = ?", e.id));
}
