#include "server/store/deleting.h"

#include <sched.h>

#include "server/store/worlds.h"
#include "server/store/writing.h"

#define PURGE_LOCK 0x50524745 /* "PRGE" */

typedef struct {
    store *store;
    const char *name;
    saved_world *world;
} deletion;

static status unlist_world(void *context, database *db, problem *p)
{
    const deletion *d = context;
    TRY(world_find(db, d->name, d->world, p));
    database_do(db, "DELETE FROM worlds WHERE id = ?", "l", d->world->id);
    database_do(db, "DELETE FROM editions WHERE world = ?", "l", d->world->id);
    database_do(db, "INSERT INTO garbage VALUES (?, NULL), (?, NULL) ON CONFLICT DO NOTHING", "ll",
                d->world->id, d->world->edition.id);
    return STATUS_OK;
}

static void publish_deletion(void *context)
{
    const deletion *d = context;
    catalog_remove(d->store->catalog, d->world->name);
    token_table_remove_world(&d->store->tokens, d->world->id);
}

status store_delete(store *s, const char *name, saved_world *out, problem *p)
{
    world_lock lock;
    deletion d = {s, name, out};
    status st = world_lock_take(&lock, s, name, 0, p);
    if (st == STATUS_OK)
        st = world_lock_write(
            &lock, &(transaction){unlist_world, publish_deletion, &d, .frees_space = true}, p);
    world_lock_release(&lock);
    return st;
}

/* A world's first edition has the world's own id. So an id in `garbage` may be a living world's,
 * and then only its blocks and footprints go. */
#define IF_DELETED " AND NOT EXISTS (SELECT 1 FROM worlds WHERE id = ?1)"

#define DELETE_SOME(table, key, where, count)                                               \
    ("DELETE FROM " table " WHERE (" key ") IN (SELECT " key " FROM " table " WHERE " where \
     " LIMIT " #count ") RETURNING 1")

static void delete_some_of(database *db, int64_t id)
{
    static const char *const steps[] = {
        DELETE_SOME("blocks", "world, target, lod, z, x, y, channel", "world = ?", 256),
        DELETE_SOME("footprints", "edition, is_of_objects, z, x, revision", "edition = ?", 256),
        DELETE_SOME("batches", "world, revision", "world = ?1" IF_DELETED, 256),
        DELETE_SOME("marks", "world, scope, lod, z, x, y", "world = ?1" IF_DELETED, 8192),
        DELETE_SOME("tokens", "world, id", "world = ?1" IF_DELETED, 256),
        "DELETE FROM garbage WHERE id = ? RETURNING 1",
    };
    sql_row *deleted = NULL;
    for (size_t k = 0; k < COUNT_OF(steps) && !deleted; k++)
        deleted = database_row(db, steps[k], "l", id);
    row_forget(deleted);
}

/* An unfinished edition is garbage once its builder is gone: an earlier process, or a node whose
 * lock is now free. Nodes purge one at a time, or one could find no rows left to delete while
 * another's deletion is still uncommitted, and drop the id too soon. */
static void mark_abandoned_editions(database *db, int64_t run_id)
{
    if (!db->driver->is_remote) {
        database_do(db, "UPDATE garbage SET builder = NULL WHERE builder <> ?", "l", run_id);
        return;
    }
    database_do(db, "SELECT pg_advisory_xact_lock(?)", "i", PURGE_LOCK);
    database_do(db, "UPDATE garbage SET builder = NULL WHERE pg_try_advisory_xact_lock(builder)",
                "");
}

typedef struct {
    int64_t run_id;
    bool is_done;
} purge;

/* One step, which must fit the reserve. A file shrinks by moving its last pages into the free ones,
 * and that is slow among many free pages, so each step's are used up before the next. */
static status purge_some(void *context, database *db, problem *p)
{
    purge *state = context;
    (void)p;
    mark_abandoned_editions(db, state->run_id);
    int64_t id = database_integer(db, "SELECT min(id) FROM garbage WHERE builder IS NULL", "");
    bool shrinks = !db->driver->is_remote && database_integer(db, "PRAGMA auto_vacuum", "");
    bool has_free_pages = shrinks && database_integer(db, "PRAGMA freelist_count", "") > 0;

    if (id && !has_free_pages)
        delete_some_of(db, id);
    if (shrinks)
        database_script(db, "PRAGMA incremental_vacuum(384)");
    state->is_done = !id && !has_free_pages;
    return STATUS_OK;
}

void store_purge(store *s, const atomic_bool *is_cancelled)
{
    purge state = {s->run_id};
    transaction step = {purge_some, .context = &state, .frees_space = true};
    while (!state.is_done && !(is_cancelled && *is_cancelled) &&
           store_write(s, &step, &(problem){0}) == STATUS_OK)
        sched_yield();

    if (!s->follower && catalog_count(s->catalog) > 0)
        writer_keep_reserve(&s->writer);
}
