/* core/library/editing.h: edits and undos of a world in memory. */
#pragma once
#include "core/library/handle.h"

typedef enum { REVISION_EDIT, REVISION_UNDO, REVISION_IMPORT } revision_kind;

/* Makes the world's next revision from a batch, an undo or a line of an export: all of it, or none.
 * The caller holds the write lock. `reply` may be NULL. */
status handle_revise(terraind_world *h, revision_kind kind, const json_t *json, buffer *reply,
                     problem *p);

/* Refuses a replica, and names the daemon's `path` that does the job. */
status handle_refuse_replica(const terraind_world *h, const char *path, problem *p);
