/* cache/disk_entries.h: the rows of one entry, in the tables of disk_format.c. Private to cache/.
 *
 * A failure is left in the connection. */
#pragma once
#include "cache/blob.h"
#include "cache/db/sqlite.h"

/* A row of `entries`. All zero for none. */
typedef struct {
    uint64_t id, used, segment, bytes, body;
} disk_entry;

disk_entry disk_entry_find(sqlite_connection *db, uint64_t id);
disk_entry disk_entry_find_oldest(sqlite_connection *db, int segment);

/* The sum of the bytes of a segment's entries. */
uint64_t disk_entries_bytes(sqlite_connection *db, int segment);

/* A new reference whose seal is yet to be checked, or NULL. */
blob *disk_entry_read(sqlite_connection *db, uint64_t id, uint64_t *seal);

void disk_entry_insert(sqlite_connection *db, disk_entry e, const blob *value, uint64_t seal);
void disk_entry_set_use(sqlite_connection *db, uint64_t id, uint64_t used, uint64_t segment);
void disk_entry_delete(sqlite_connection *db, disk_entry e);
