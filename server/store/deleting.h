/* server/store/deleting.h: deleting saved worlds, even on a full disk, and giving their space back.
 */
#pragma once
#include "server/store/store.h"

/* The world is gone at once, and *out tells which it was. Its rows are left for store_purge. */
status store_delete(store *s, const char *name, saved_world *out, problem *p);

/* Removes the rows of deleted worlds and old editions in small steps, between which others may
 * write. What a failure or *is_cancelled, if that is given, leaves is removed by the next call. */
void store_purge(store *s, const atomic_bool *is_cancelled);
