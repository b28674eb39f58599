/* server/store/copying.h: all the saved worlds, from one store to another or to a file.
 *
 * A copy is of one moment, and is made wholly or not at all. Rows stay as they are, so revisions,
 * cursors, ETags, keys and tokens do too. */
#pragma once
#include "server/store/store.h"

/* STATUS_CONFLICT if `to` has any world. */
status store_copy(store *from, store *to, int64_t *world_count, problem *p);

/* Writes a worlds.db into an empty file. The options are those of a store that reads. */
status store_back_up(const store_options *from, const char *path, problem *p);
