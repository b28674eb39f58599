/* core/history/journal.h: all that was ever done to a world, as undoing needs to read it.
 *
 * Each revision has a line of JSON, which is also its line in an export:
 *
 *   {"edits", "author"}       a batch
 *   {"revisions", "author"}   an undo of those
 *   {"recipe_changed": true}  a change of recipe
 *
 * A revision stands unless an undo that stands names it. The world is always what its standing
 * batches give, in order, on its present recipe; one that fails is skipped. */
#pragma once
#include "core/history/footprint.h"

/* Its texts last until the journal is read again. */
typedef struct {
    const char *line;
    const char *author; /* Or NULL. */
    int undone;         /* By how many undos that stand. */
} journal_entry;

/* The bytes last for the call, in which the journal must not be read. */
typedef status footprint_visitor(void *context, const footprint *f);

typedef struct journal journal;

struct journal {
    int64_t last_revision;

    /* Batches up to this one are from before footprints were kept. */
    int64_t last_untracked;

    status (*read)(const journal *self, int64_t revision, journal_entry *out);

    /* Appends the later revisions that an author made, as int64_t. */
    status (*list_by)(const journal *self, const char *author, int64_t since, buffer *out);

    /* Batches that do not stand have no footprints. These two visit in any order. */
    status (*visit_batch)(const journal *self, int64_t revision, footprint_visitor *visit,
                          void *context);
    status (*visit_sector)(const journal *self, sector s, int64_t first_revision,
                           footprint_visitor *visit, void *context);
};
