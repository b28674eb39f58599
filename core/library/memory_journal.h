/* core/library/memory_journal.h: the journal of a world that the library keeps.
 *
 * A revision is added in two steps, of which only the first allocates and can fail. */
#pragma once
#include "core/history/revision.h"

typedef struct {
    journal journal; /* Comes first. */
    buffer entries;
    struct held_footprint **buckets;
    struct held_footprint *prepared;
    char *prepared_line;
} memory_journal;

void memory_journal_init(memory_journal *j);
void memory_journal_release(memory_journal *j);

/* Call the second only if the first was the last call, and succeeded. */
status memory_journal_prepare(memory_journal *j, const staged_revision *r);
void memory_journal_add(memory_journal *j, const staged_revision *r);

/* Appends all of its lines. */
void memory_journal_write(const memory_journal *j, buffer *out);
