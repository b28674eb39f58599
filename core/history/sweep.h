/* core/history/sweep.h: the blocks that a world has after an undo, which takes some batches back
 * and may bring others back. */
#pragma once
#include "core/history/revision.h"

/* Fills the result and the footprints of an undo, from the list that undo_resolve gave. All those
 * batches must be later than the journal's last_untracked. STATUS_TOO_COSTLY if it needs more room
 * than the result's draft may have. */
status sweep_run(staged_revision *r, const buffer *flipped);
