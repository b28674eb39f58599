/* server/store/rows.h: the rows that a revision is stored as. For a transaction of the writer. */
#pragma once
#include "core/history/revision.h"
#include "server/store/catalog.h"
#include "server/store/sql/database.h"

/* What is kept of a revision beside its line. Texts may be NULL, but for the entries. */
typedef struct {
    buffer entries, reply; /* The reply is kept only with a key. */
    const char *idempotency_key;
    const char *request; /* What that key stands for, if not the line. */
    int64_t time_ms;     /* Since 1970. 0 if it is not known. */
} revision_record;

/* These two are of the connection's edition. */
status rows_write_blocks(database *db, const draft *d);
void rows_write_footprints(database *db, const buffer *footprints);

/* In these, the world is at the revision that is written. */
void rows_write_marks(database *db, const saved_world *w, const recipe *r, const buffer *changes);
void rows_write_revision(database *db, const saved_world *w, const staged_revision *r,
                         const revision_record *record);
void rows_write_edition(database *db, const saved_world *w);
