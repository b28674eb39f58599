/* cache/disk_writer.h: the one connection that changes the file, and keeps it under its cap.
 * For one thread at a time. Private to cache/.
 *
 * Results are SQLite's extended codes. Changes gather in a batch; after one fails the rest do
 * nothing, and disk_writer_commit reports it. A long batch may commit in parts. */
#pragma once
#include "cache/db/files.h"
#include "cache/disk_queue.h"

typedef struct disk_writer disk_writer;

typedef struct {
    uint64_t entries;             /* In the file. */
    uint64_t inserted, evictions; /* Committed since the counts were last taken. */
} disk_counts;

/* Creates the database, or shrinks it to max_bytes. SQLITE_NOTADB if it has another format. It
 * must not be a foreign file. Borrows files. On failure, *out is NULL.
 *
 * A writer that is `warming` takes every entry to be in use, and evicts by age alone. */
int disk_writer_open(disk_writer **out, sqlite_files *files, uint64_t max_bytes, bool warming);

/* If `with_checkpoint`, it moves the WAL into the database, and otherwise it changes no file.
 * Accepts NULL. */
void disk_writer_close(disk_writer *writer, bool with_checkpoint);

/* False once the files have been deleted, replaced or overwritten. */
bool disk_writer_has_its_files(disk_writer *writer);

/* Between batches: keeps the files within room_bytes from now on, and gives back at once what
 * they take beyond it. room_bytes lies between disk_limits_least_room and the cap. */
int disk_writer_set_room(disk_writer *writer, uint64_t room_bytes);

/* A higher sequence number is a more recent use, and any is more recent than the uses that the file
 * held when it was opened.
 * An entry that is too large for the present room is left out. */
void disk_writer_insert(disk_writer *writer, const disk_write *write, uint64_t seal);
void disk_writer_touch(disk_writer *writer, disk_touch touch);
int disk_writer_commit(disk_writer *writer);

disk_counts disk_writer_take_counts(disk_writer *writer);
