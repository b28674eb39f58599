/* cache/disk_writer.h: the one connection that changes the file, and keeps it under its cap.
 * For one thread at a time. Private to cache/.
 *
 * Results are SQLite's extended codes. Changes gather in a batch; after one fails the rest do
 * nothing, and disk_writer_commit reports it. A long batch may commit in parts. */
#pragma once
#include "cache/blob.h"
#include "cache/disk_files.h"

typedef struct disk_writer disk_writer;

typedef struct {
    uint64_t entries;             /* In the file. */
    uint64_t inserted, evictions; /* Committed since the tally was last taken. */
} disk_tally;

/* The largest blob that a cap has room for; 0 if it has no room for a database at all. */
size_t disk_writer_largest_blob(uint64_t max_bytes);

/* Creates the database, or shrinks it to max_bytes. SQLITE_NOTADB if it is not one of ours.
 * Borrows files. On failure, *out is NULL. */
int disk_writer_open(disk_writer **out, disk_files *files, uint64_t max_bytes);
void disk_writer_close(disk_writer *writer); /* Accepts NULL. */

/* A higher moment is a more recent use, and any is more recent than those before the opening. */
void disk_writer_insert(disk_writer *writer, uint64_t id, uint64_t moment, const blob *value,
                        uint64_t seal);
void disk_writer_touch(disk_writer *writer, uint64_t id, uint64_t moment);
int disk_writer_commit(disk_writer *writer);

disk_tally disk_writer_take_tally(disk_writer *writer);
