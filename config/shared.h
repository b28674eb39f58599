/* config/shared.h: one copy, for the whole process, of each large thing that recipes are made of.
 *
 * Thread-safe. An item is named by a digest of its content, and lives while anyone holds it. The
 * first thread to ask makes it, with no lock held, and only those who ask for the same item wait.
 */
#pragma once
#include <jansson.h>

#include "core/base/digest.h"
#include "core/base/pool.h"
#include "core/base/status.h"

/* Immutable once it is made. */
typedef struct {
    void *value;
    pool memory;  /* Holds the value, */
    json_t *text; /* unless it is a JSON string. */
} shared_item;

typedef status shared_maker(const void *context, shared_item *out, problem *p);

/* Gives a new reference. Those who waited for a maker that failed get its failure. */
status shared_get(digest name, shared_maker *make, const void *context, shared_item **out,
                  problem *p);
void shared_release(shared_item *item);

static inline size_t shared_bytes(const shared_item *item)
{
    return item->memory.bytes + json_string_length(item->text);
}
