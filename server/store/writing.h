/* server/store/writing.h: transactions that write, and the lock that gives a world one writer.
 *
 * Within a process, callers see to it that one thread at a time changes a world. Among nodes an
 * advisory lock does. All of the work is done on the lock's own connection, so none of it can
 * outlast a lock that was lost. */
#pragma once
#include "server/store/parts.h"
#include "server/store/snapshot.h"

typedef struct {
    store *store;
    database *db; /* NULL with worlds.db, which needs no lock. */
    int64_t key;  /* Names whoever holds it, in the table of garbage. */
} world_lock;

/* With a `wait_ms` above 0, it is STATUS_BUSY after so long. Release it whatever the result. */
status world_lock_take(world_lock *out, store *s, const char *name, int wait_ms, problem *p);
void world_lock_release(world_lock *lock);

/* Gives the locked world, attached. Detach it and release its recipe whatever the result. */
status world_lock_snapshot(const world_lock *lock, const char *name, snapshot *out, problem *p);

/* STATUS_OK means on the disk. The first is for a change that needs no world's lock. */
status store_write(store *s, const transaction *t, problem *p);
status world_lock_write(const world_lock *lock, const transaction *t, problem *p);
