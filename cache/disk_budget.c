#include "cache/disk_budget.h"

enum {
    KB = 1024,
    MB = 1024 * KB,
    FEWEST_PAGES = 64,
    SHM_BYTES = 32 * KB,     /* Indexes 4,062 frames, which is more than any WAL of ours. */
    FRAME_HEADER_BYTES = 24, /* Before each page in the WAL. */
    OVERFLOW_LINK_BYTES = 4, /* In each page of a blob. */
};

static int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* Large pages are faster, but a small cap would hold too few of them. */
static int64_t page_bytes_for(uint64_t cap_bytes)
{
    return cap_bytes < 8 * MB ? 4 * KB : 16 * KB;
}

uint64_t disk_budget_least_room(uint64_t cap_bytes)
{
    return FEWEST_PAGES * page_bytes_for(cap_bytes);
}

disk_budget disk_budget_split(uint64_t cap_bytes, uint64_t room_bytes)
{
    int64_t room = room_bytes < INT64_MAX ? (int64_t)room_bytes : INT64_MAX;
    int64_t page = page_bytes_for(cap_bytes);
    int64_t wal = smaller(room / 4, smaller(8 * MB + room / 32, 36 * MB));
    int64_t wal_pages = wal / (page + FRAME_HEADER_BYTES) - 1;
    return (disk_budget){page, (room - wal - SHM_BYTES) / page, wal_pages,
                         smaller(wal_pages / 4, 64)};
}

disk_budget disk_budget_for_shrinking(disk_budget budget)
{
    budget.wal_pages = smaller(budget.wal_pages, MB / budget.page_bytes);
    budget.cache_pages = smaller(budget.cache_pages, budget.wal_pages / 4);
    return budget;
}

int64_t disk_budget_blob_pages(disk_budget budget)
{
    return budget.wal_pages - budget.cache_pages - DISK_TREE_PAGES;
}

size_t disk_budget_largest_blob(disk_budget budget)
{
    return (size_t)(disk_budget_blob_pages(budget) * (budget.page_bytes - OVERFLOW_LINK_BYTES));
}

int64_t disk_budget_pages_of(disk_budget budget, size_t blob_bytes)
{
    return (int64_t)blob_bytes / (budget.page_bytes - OVERFLOW_LINK_BYTES);
}
