/* core/history/sweep.h: the blocks that a world has once some batches fall or stand again. */
#pragma once
#include "core/history/revision.h"

/* Fills the result and the footprints of an undo that is resolved. None of the batches is
 * untracked. STATUS_TOO_COSTLY if it needs more room than the result's draft may have. */
status sweep_run(staged_revision *r, const buffer *flipped);
