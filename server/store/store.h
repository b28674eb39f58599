/* server/store/store.h: the saved worlds of worlds.db, and how they are read. Thread-safe.
 *
 * A revision can be learnt from the catalog or from the file. The catalog learns of a commit
 * second, so a reader who finds the file ahead of it waits for it. Once any reply has shown a
 * revision, no later one can then be older. */
#pragma once
#include "config/recipe_shelf.h"
#include "server/store/catalog.h"
#include "server/store/token_table.h"
#include "server/store/writer.h"

#define MAX_SAVED_WORLDS 100000

/* Readers that may be kept between two steps of a job, beside the one that each thread uses. */
#define MAX_KEPT_READERS 8

typedef struct {
    catalog *catalog;
    recipe_shelf recipes;
    store_writer writer;
    int64_t run_id; /* Random. It marks the editions that this process is building. */

    pthread_mutex_t idle_lock;
    database *idle_readers;
    atomic_int kept_readers;

    token_table tokens;
    _Atomic int64_t next_token_purge_ms;
} store;

/* A store that only reads may have no file. Destroy *out whatever the result. */
status store_create(store **out, const char *folder, bool writes, size_t recipe_bytes, problem *p);
void store_destroy(store *s);

/* A world as it was at one moment. Only while it is attached does it have a `db`, whose read
 * transaction keeps the WAL from starting over. So never stay attached while a client is awaited.
 */
typedef struct {
    saved_world world;
    loaded_recipe *recipe;
    database *db;
    bool is_kept;
} snapshot;

/* Gives one that is not attached, with a new reference to its recipe. Unless may_wait it uses no
 * disk, or is STATUS_WOULD_BLOCK. */
status snapshot_open(snapshot *out, store *s, const char *name, bool may_wait, problem *p);

/* Unless it is attached, moves it on to the present revision. STATUS_NOT_FOUND if it was deleted.
 */
status snapshot_attach(snapshot *snap, store *s, problem *p);

/* Returns st or, if the database caused that failure, its cause. */
status snapshot_detach(snapshot *snap, store *s, status st, problem *p);

/* For a job that will soon go on. It stays attached if the store can afford that. */
void snapshot_pause(snapshot *snap, store *s);

/* The last batch that reached a reply. STATUS_WOULD_BLOCK if that needs it to be attached. */
status snapshot_stamp(const snapshot *snap, store *s, const edit_reach *r, batch_stamp *out);

void store_keep_recipe(store *s, const saved_world *w, loaded_recipe *r);

status refuse_unknown_world(const char *name, problem *p);
