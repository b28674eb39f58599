/* server/store/rebuilding.h: makes a new edition of a world, by replaying all of its batches.
 *
 * It is written in short transactions, between which other worlds are edited, and nobody reads it.
 * One last transaction, which is the caller's, makes it the world's. Until then it is garbage to
 * any later process, so a kill leaves the world as it was. */
#pragma once
#include "core/history/revision.h"
#include "server/store/writing.h"

/* Replays the batches that stand once `next` is stored, on its world's recipe, and notes in it
 * those that are newly skipped. Whatever the result, call rebuild_end afterwards. */
status rebuild_run(const world_lock *lock, const saved_world *w, staged_revision *next,
                   int64_t *edition_id);

/* In that last transaction. `now` has the new edition. */
void rebuild_adopt(database *db, const saved_world *now, int64_t old_edition_id);

/* Leaves it for store_purge, unless it was adopted. */
void rebuild_end(const world_lock *lock, int64_t edition_id);
