#include "cache/disk_limits.h"

#include <sys/statvfs.h>

#include "core/base/numbers.h"

enum {
    KB = 1024,
    MB = 1024 * KB,
    FEWEST_PAGES = 64,
    SHM_BYTES = 32 * KB,     /* Indexes 4,062 frames, which is more than any WAL of ours. */
    FRAME_HEADER_BYTES = 24, /* Before each page in the WAL. */
    OVERFLOW_LINK_BYTES = 4, /* In each page of a blob. */
};

/* The reserve is a quarter of the file system, up to what several of the largest edits need. */
enum { RESERVE_SHARE = 4, MAX_RESERVE_BYTES = 512 << 20 };

uint64_t disk_limits_room(const sqlite_files *files)
{
    struct statvfs disk;
    if (statvfs(files->folder, &disk) != 0 || disk.f_blocks == 0) /* It has no size. */
        return UINT64_MAX;
    uint64_t share = (uint64_t)disk.f_blocks * disk.f_frsize / RESERVE_SHARE;
    uint64_t reserve = MIN(share, MAX_RESERVE_BYTES);
    uint64_t usable = (uint64_t)disk.f_bavail * disk.f_frsize + sqlite_files_bytes(files);
    return usable > reserve ? usable - reserve : 0;
}

/* Large pages are faster, but a small cap would hold too few of them. */
static int64_t page_bytes_for(uint64_t cap_bytes)
{
    return cap_bytes < 8 * MB ? 4 * KB : 16 * KB;
}

uint64_t disk_limits_least_room(uint64_t cap_bytes)
{
    return FEWEST_PAGES * page_bytes_for(cap_bytes);
}

disk_limits disk_limits_split(uint64_t cap_bytes, uint64_t room_bytes)
{
    int64_t room = (int64_t)MIN(room_bytes, INT64_MAX);
    int64_t page = page_bytes_for(cap_bytes);
    int64_t wal = MIN(room / 4, MIN(8 * MB + room / 32, 36 * MB));
    int64_t wal_pages = wal / (page + FRAME_HEADER_BYTES) - 1;
    return (disk_limits){page, (room - wal - SHM_BYTES) / page, wal_pages, MIN(wal_pages / 4, 64)};
}

disk_limits disk_limits_for_shrinking(disk_limits limits)
{
    limits.wal_pages = MIN(limits.wal_pages, MB / limits.page_bytes);
    limits.cache_pages = MIN(limits.cache_pages, limits.wal_pages / 4);
    return limits;
}

int64_t disk_limits_blob_pages(disk_limits limits)
{
    return limits.wal_pages - limits.cache_pages - DISK_TREE_PAGES;
}

size_t disk_limits_largest_blob(disk_limits limits)
{
    return (size_t)(disk_limits_blob_pages(limits) * (limits.page_bytes - OVERFLOW_LINK_BYTES));
}

int64_t disk_limits_pages_of(disk_limits limits, size_t blob_bytes)
{
    return (int64_t)blob_bytes / (limits.page_bytes - OVERFLOW_LINK_BYTES);
}
