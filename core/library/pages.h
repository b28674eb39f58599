/* core/library/pages.h: which pages of a saved world a replica holds, and which it wants.
 *
 * Any thread may note a need. The held pages change only while no other thread is in the world. */
#pragma once
#include <stdatomic.h>

#include "core/base/lock.h"
#include "core/products/formats/blocks_bin.h"

#define MAX_HELD_PAGES 16384

typedef struct {
    square page; /* Comes first, for sorting. */
    atomic_uint needed_at;
} held_page;

typedef struct {
    held_page held[MAX_HELD_PAGES + MAX_WANTED_PAGES]; /* In order. */
    size_t held_count;
    unsigned clock; /* Counts the updates. */

    mutex lock; /* Guards the rest. */
    square wanted[MAX_WANTED_PAGES];
    size_t wanted_count;
} page_table;

/* NULL when memory runs out. */
page_table *pages_create(void);
void pages_destroy(page_table *table);

bool pages_hold(const page_table *table, square page);

/* Whether it holds every page of the box. It wants those that it lacks, as far as there is room. */
bool pages_need(page_table *table, page_box wanted);

/* Appends the members "held" and "wanted" of a request for blocks. */
void pages_write_request(page_table *table, buffer *out);

/* Holds these pages too. `forget` is called for each one that it then gives up, to make room. */
void pages_add(page_table *table, const square *pages, size_t count,
               void (*forget)(void *context, square page), void *context);
