/* cache/disk_readers.h: read-only connections, opened as threads need them. Thread-safe.
 * Private to cache/. */
#pragma once
#include "cache/blob.h"

typedef struct disk_readers disk_readers;

/* Borrows path, and starts suspended. NULL when memory runs out. */
disk_readers *disk_readers_create(const char *path, int max_idle);
void disk_readers_destroy(disk_readers *readers);

/* Waits for the reads in progress and closes every connection. Later reads find nothing. */
void disk_readers_suspend(disk_readers *readers);
void disk_readers_resume(disk_readers *readers);

/* Returns SQLite's extended code. *value is NULL, or a new reference whose seal is unchecked. */
int disk_readers_fetch(disk_readers *readers, uint64_t id, blob **value, uint64_t *seal);
