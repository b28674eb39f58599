/* cache/disk_limits.h: how much room the disk cache has, and how that is split between the database
 * and its WAL. Private to cache/. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#include "cache/db/files.h"

enum { DISK_TREE_PAGES = 8 }; /* What one change may add or dirty, besides its blob. */

typedef struct {
    int64_t page_bytes, database_pages, wal_pages;
    int64_t cache_pages; /* The writer's, in memory. */
} disk_limits;

/* The most that the files may take, and still leave a reserve of their file system free. */
uint64_t disk_limits_room(const sqlite_files *files);

/* With less than this, there is no room for a database that was made for this cap. */
uint64_t disk_limits_least_room(uint64_t cap_bytes);

/* The cap is the configured size, and sets the size of a page. The room is what the files may take
 * now, which is less than the cap while the disk is short of space. */
disk_limits disk_limits_split(uint64_t cap_bytes, uint64_t room_bytes);

/* The same with a small WAL, as the space for the usual one is free only once the file has shrunk.
 */
disk_limits disk_limits_for_shrinking(disk_limits limits);

/* The pages of blobs that an empty WAL can take, and the same as one blob's size. */
int64_t disk_limits_blob_pages(disk_limits limits);
size_t disk_limits_largest_blob(disk_limits limits);

int64_t disk_limits_pages_of(disk_limits limits, size_t blob_bytes);
