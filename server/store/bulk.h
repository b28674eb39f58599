/* server/store/bulk.h: the blocks of many batches, gathered in memory and written together.
 *
 * Coarser lods are so made once for all of them. For a transaction of the writer. */
#pragma once
#include "core/edits/draft.h"
#include "server/store/sql/database.h"

/* A draft over the connection's edition. Release it with draft_release. */
void bulk_init(draft *gathered, database *db);

/* Takes in a batch's blocks, and writes all if they have become many. */
status bulk_add(draft *gathered, const draft *batch, database *db, work *w);

/* Leaves the draft empty. */
status bulk_write(draft *gathered, database *db, work *w);
