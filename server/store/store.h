/* server/store/store.h: the saved worlds of worlds.db. Thread-safe.
 *
 * One connection does all the writing, under one lock, which gives edits their order. The catalog
 * learns of a change after it is on the disk and before it is acknowledged. */
#pragma once
#include "config/recipe_shelf.h"
#include "server/folders.h"
#include "server/store/catalog.h"
#include "server/store/database.h"

#define MAX_SAVED_WORLDS 100000

typedef struct {
    file_path path;
    catalog *catalog;
    recipe_shelf recipes;
    pthread_mutex_t compiling; /* So that a large recipe is compiled once. */

    pthread_mutex_t write_lock;
    database *writer; /* NULL if the store only reads. */

    pthread_mutex_t idle_lock;
    database *idle_readers;
} store;

/* A store that only reads may have no file. Destroy *out whatever the result. */
status store_create(store **out, const char *folder, bool writes, problem *p);
void store_destroy(store *s);

/* A world as it was at one moment. `db` is NULL if it was opened from memory alone. */
typedef struct {
    saved_world world;
    loaded_recipe *recipe;
    database *db;
} snapshot;

/* Zeroed, or closed, on failure. Unless may_wait it uses no disk, or is STATUS_WOULD_BLOCK. */
status snapshot_open(snapshot *out, store *s, const char *name, bool may_wait, problem *p);

/* Gives up the disk. If st is a failure that the database caused, p is told the cause. */
void snapshot_detach(snapshot *snap, store *s, status st, problem *p);

/* The last batch that reached a reply. STATUS_WOULD_BLOCK if that needs the disk, and it has none.
 */
status snapshot_stamp(const snapshot *snap, store *s, const edit_reach *r, batch_stamp *out);

/* For the store's own files: reads a world through a connection, in its transaction. */
status store_load(store *s, database *db, const char *name, snapshot *out, problem *p);

void store_keep_recipe(store *s, const saved_world *w, loaded_recipe *r);

status refuse_unknown_world(const char *name, problem *p);
int64_t random_id(void);
