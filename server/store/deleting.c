#include "server/store/deleting.h"

#include <sched.h>

typedef struct {
    store *store;
    saved_world *world;
} deletion;

static status unlist_world(void *context, database *db, problem *p)
{
    const deletion *d = context;
    (void)p;
    database_row(db, "DELETE FROM worlds WHERE id = ?", "l", d->world->id);
    database_row(db, "DELETE FROM editions WHERE world = ?", "l", d->world->id);
    database_row(db, "INSERT INTO garbage VALUES (?, NULL), (?, NULL) ON CONFLICT DO NOTHING", "ll",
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
    TRY(writer_status(&s->writer, p));
    if (!catalog_find(s->catalog, name, out))
        return refuse_unknown_world(name, p);
    deletion d = {s, out};
    return writer_run(&s->writer,
                      &(transaction){unlist_world, publish_deletion, &d, .frees_space = true}, p);
}

static int64_t number_from(database *db, const char *sql)
{
    sqlite3_stmt *row = database_row(db, sql, "");
    int64_t number = sqlite3_column_int64(row, 0);
    sqlite3_reset(row);
    return number;
}

/* A world that was rebuilt has left its first edition behind, whose id is its own. */
#define IF_DELETED " AND NOT EXISTS (SELECT 1 FROM worlds WHERE id = ?1)"

typedef struct {
    int64_t run_id;
    bool is_done;
} purge;

/* One step, which must fit the reserve. The file shrinks by moving its last pages into the free
 * ones, and that is slow among many free pages, so each step's are used up before the next. */
static status purge_some(void *context, database *db, problem *p)
{
    static const char *const steps[] = {
        "DELETE FROM blocks WHERE rowid IN (SELECT rowid FROM blocks WHERE world = ? LIMIT 256)",
        ("DELETE FROM footprints WHERE rowid IN"
         " (SELECT rowid FROM footprints WHERE edition = ? LIMIT 256)"),
        ("DELETE FROM batches WHERE rowid IN"
         " (SELECT rowid FROM batches WHERE world = ?1" IF_DELETED " LIMIT 256)"),
        ("DELETE FROM marks WHERE (world, scope, lod, z, x, y) IN"
         " (SELECT world, scope, lod, z, x, y FROM marks WHERE world = ?1" IF_DELETED
         " LIMIT 8192)"),
        ("DELETE FROM tokens WHERE rowid IN"
         " (SELECT rowid FROM tokens WHERE world = ?1" IF_DELETED " LIMIT 256)"),
        "DELETE FROM garbage WHERE id = ?",
    };
    purge *state = context;
    (void)p;
    bool shrinks = number_from(db, "PRAGMA auto_vacuum");
    sqlite3_stmt *row =
        database_row(db, "SELECT min(id) FROM garbage WHERE builder IS NOT ?", "l", state->run_id);
    int64_t id = sqlite3_column_int64(row, 0);
    sqlite3_reset(row);
    bool has_free_pages = shrinks && number_from(db, "PRAGMA freelist_count") > 0;

    for (size_t k = 0; id && !has_free_pages && k < COUNT_OF(steps); k++) {
        database_row(db, steps[k], "l", id);
        if (sqlite3_changes(db->handle) > 0)
            break;
    }
    if (shrinks)
        database_script(db, "PRAGMA incremental_vacuum(384)");
    state->is_done = !id && !has_free_pages;
    return STATUS_OK;
}

void store_purge(store *s, const atomic_bool *is_cancelled)
{
    purge state = {s->run_id};
    transaction step = {purge_some, .context = &state, .frees_space = true};
    while (!state.is_done && !*is_cancelled &&
           writer_run(&s->writer, &step, &(problem){0}) == STATUS_OK)
        sched_yield();

    if (catalog_count(s->catalog) > 0)
        writer_keep_reserve(&s->writer);
}
