/* server/store/snapshot.h: reading a saved world. */
#pragma once
#include "core/recipe/loaded_recipe.h"
#include "server/store/catalog.h"
#include "server/store/options.h"

/* Readers that may be kept between two steps of a job, beside the one that each thread uses. */
#define MAX_KEPT_READERS 8

/* A world as it was at one moment. Only while it is attached does it have a `db`, whose read
 * transaction holds a connection, and keeps the WAL from starting over. So never stay attached
 * while a client is awaited. */
typedef struct {
    saved_world world;
    loaded_recipe *recipe;
    struct database *db;
    bool is_kept;
    bool borrows_db; /* From a world's lock. */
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

/* NULL unless it is attached. */
const edit_source *snapshot_edits(const snapshot *snap);

/* The last batch that reached a reply. STATUS_WOULD_BLOCK if that needs it to be attached. */
status snapshot_stamp(const snapshot *snap, store *s, const edit_reach *r, batch_stamp *out);
