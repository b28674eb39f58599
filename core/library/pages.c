#include "core/library/pages.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

page_table *pages_create(void)
{
    page_table *table = calloc(1, sizeof *table);
    if (table)
        mutex_init(&table->lock);
    return table;
}

void pages_destroy(page_table *table)
{
    if (table)
        mutex_destroy(&table->lock);
    free(table);
}

static held_page *find(const page_table *table, square page)
{
    return bsearch(&page, table->held, table->held_count, sizeof(held_page), square_compare);
}

bool pages_hold(const page_table *table, square page)
{
    return find(table, page);
}

static void want(page_table *table, square page)
{
    mutex_lock(&table->lock);
    size_t k = 0;
    while (k < table->wanted_count && square_compare(&table->wanted[k], &page) != 0)
        k++;
    if (k == table->wanted_count && k < MAX_WANTED_PAGES)
        table->wanted[table->wanted_count++] = page;
    mutex_unlock(&table->lock);
}

bool pages_need(page_table *table, page_box wanted)
{
    bool holds_all = true;
    for (int64_t z = wanted.north; z <= wanted.south; z++)
        for (int64_t x = wanted.west; x <= wanted.east; x++) {
            square page = {wanted.target, wanted.lod, x, z};
            held_page *held = find(table, page);
            if (held)
                atomic_store_explicit(&held->needed_at, table->clock, memory_order_relaxed);
            else
                want(table, page);
            holds_all &= held != NULL;
        }
    return holds_all;
}

/* One box for each target and lod keeps the request small, whatever is held. */
static void write_boxes(const page_table *table, buffer *out)
{
    for (const held_page *p = table->held, *end = p + table->held_count; p < end;) {
        page_box b = {p->page.target, p->page.lod, p->page.x, p->page.z, p->page.x, p->page.z};
        const char *comma = p > table->held ? "," : "";
        for (; p < end && p->page.target == b.target && p->page.lod == b.lod; p++)
            b.west = MIN(b.west, p->page.x), b.east = MAX(b.east, p->page.x), b.south = p->page.z;
        buffer_printf(out, "%s[%d,%d,%" PRId64 ",%" PRId64 ",%" PRId64 ",%" PRId64 "]", comma,
                      (int)b.target, (int)b.lod, b.west, b.north, b.east, b.south);
    }
}

void pages_write_request(page_table *table, buffer *out)
{
    buffer_text(out, "\"held\":[");
    write_boxes(table, out);
    buffer_text(out, "],\"wanted\":[");
    mutex_lock(&table->lock);
    for (const square *p = table->wanted; p < table->wanted + table->wanted_count; p++)
        buffer_printf(out, "%s[%d,%d,%" PRId64 ",%" PRId64 "]", p > table->wanted ? "," : "",
                      (int)p->target, (int)p->lod, p->x, p->z);
    mutex_unlock(&table->lock);
    buffer_text(out, "]");
}

static int newest_first(const void *a, const void *b)
{
    unsigned first = ((const held_page *)a)->needed_at, second = ((const held_page *)b)->needed_at;
    return (first < second) - (first > second);
}

void pages_add(page_table *table, const square *pages, size_t count,
               void (*forget)(void *context, square page), void *context)
{
    size_t total = table->held_count, still_wanted = 0;
    for (const square *page = pages; page < pages + count; page++)
        if (!find(table, *page))
            table->held[total++] = (held_page){*page, table->clock + 1};
    table->clock++;

    if (total > MAX_HELD_PAGES)
        qsort(table->held, total, sizeof(held_page), newest_first);
    while (total > MAX_HELD_PAGES)
        forget(context, table->held[--total].page);
    if (count)
        qsort(table->held, total, sizeof(held_page), square_compare);
    table->held_count = total;

    for (size_t k = 0; k < table->wanted_count; k++)
        if (!find(table, table->wanted[k]))
            table->wanted[still_wanted++] = table->wanted[k];
    table->wanted_count = still_wanted;
}
