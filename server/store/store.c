#include "server/store/store.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#define SELECT_WORLDS                                                                              \
    "SELECT w.id, name, history, seed, ifnull(b.revision, 0), ifnull(b.id, history) FROM worlds w" \
    " LEFT JOIN batches b ON b.world = w.id"                                                       \
    " AND b.revision = (SELECT max(revision) FROM batches WHERE world = w.id)"

int64_t random_id(void)
{
    int64_t id;
    while (getrandom(&id, sizeof id, 0) != sizeof id)
        ; /* Only a signal interrupts so short a read. */
    return id;
}

static saved_world world_in(sqlite3_stmt *row)
{
    saved_world w = {.id = sqlite3_column_int64(row, 0),
                     .history = sqlite3_column_int64(row, 2),
                     .head = {sqlite3_column_int64(row, 4), sqlite3_column_int64(row, 5)}};
    snprintf(w.name, sizeof w.name, "%s", column_text(row, 1));
    snprintf(w.seed, sizeof w.seed, "%s", column_text(row, 3));
    return w;
}

static status take_reader(store *s, database **out, problem *p)
{
    pthread_mutex_lock(&s->idle_lock);
    if ((*out = s->idle_readers))
        s->idle_readers = (*out)->next_idle;
    pthread_mutex_unlock(&s->idle_lock);
    if (!*out)
        TRY(database_open(out, s->path.text, false, p));
    database_begin(*out, false);
    return STATUS_OK;
}

static status return_reader(store *s, database *db, status st, problem *p)
{
    st = database_end(db, st, p);
    pthread_mutex_lock(&s->idle_lock);
    db->next_idle = s->idle_readers;
    s->idle_readers = db;
    pthread_mutex_unlock(&s->idle_lock);
    return st;
}

static status fill_catalog(store *s, database *db)
{
    for (sqlite3_stmt *row = database_row(db, SELECT_WORLDS " ORDER BY name", ""); row;
         row = database_next(db, row)) {
        saved_world w = world_in(row);
        TRY(catalog_reserve(s->catalog));
        catalog_add(s->catalog, &w);
    }
    return STATUS_OK;
}

status store_create(store **out, const char *folder, bool writes, problem *p)
{
    store *s = *out = calloc(1, sizeof *s);
    if (!s)
        return STATUS_NO_MEMORY;
    s->path = folder_file(folder, "worlds.db");
    recipe_shelf_init(&s->recipes, (size_t)256 << 20);
    pthread_mutex_init(&s->compiling, NULL);
    pthread_mutex_init(&s->write_lock, NULL);
    pthread_mutex_init(&s->idle_lock, NULL);
    if (!(s->catalog = catalog_create()))
        return STATUS_NO_MEMORY;

    if (writes) {
        /* It holds the seeds, so it is its owner's alone. SQLite gives the WAL the same mode. */
        mknod(s->path.text, S_IFREG | 0600, 0);
        TRY(database_open(&s->writer, s->path.text, true, p));
        if (!s->writer->is_new)
            TRY(database_end(s->writer, fill_catalog(s, s->writer), p));
        return database_start_writing(s->writer, p);
    }
    database *db;
    status st = access(s->path.text, F_OK) != 0 && errno == ENOENT ? STATUS_NOT_FOUND
                                                                   : take_reader(s, &db, p);
    if (st != STATUS_OK)
        return st == STATUS_NOT_FOUND ? STATUS_OK : st;
    return return_reader(s, db, fill_catalog(s, db), p);
}

void store_destroy(store *s)
{
    if (!s)
        return;
    for (database *db = s->idle_readers, *next; db; db = next) {
        next = db->next_idle;
        database_close(db);
    }
    database_close(s->writer); /* Last, so that it folds the WAL into the file. */
    catalog_destroy(s->catalog);
    recipe_shelf_release(&s->recipes);
    pthread_mutex_destroy(&s->compiling);
    pthread_mutex_destroy(&s->write_lock);
    pthread_mutex_destroy(&s->idle_lock);
    free(s);
}

typedef struct {
    char text[17];
} shelf_key;

static shelf_key key_of(const saved_world *w)
{
    shelf_key key;
    snprintf(key.text, sizeof key.text, "%" PRIx64, (uint64_t)w->history);
    return key;
}

void store_keep_recipe(store *s, const saved_world *w, loaded_recipe *r)
{
    recipe_shelf_put(&s->recipes, key_of(w).text, r);
}

static status compile_recipe(store *s, database *db, snapshot *snap, problem *p)
{
    if ((snap->recipe = recipe_shelf_get(&s->recipes, key_of(&snap->world).text)))
        return STATUS_OK;
    sqlite3_stmt *row =
        database_row(db, "SELECT recipe FROM worlds WHERE id = ?", "l", snap->world.id);
    const uint8_t *text = sqlite3_column_text(row, 0);
    status st = recipe_from_text(text, (size_t)sqlite3_column_bytes(row, 0), &snap->recipe, p);
    sqlite3_reset(row);

    if (st == STATUS_OK)
        store_keep_recipe(s, &snap->world, snap->recipe);
    if (st == STATUS_INVALID)
        problem_locate(p, "worlds.db is damaged, or from a newer terraind: a recipe in it");
    return st == STATUS_INVALID ? STATUS_FAILED : st;
}

status refuse_unknown_world(const char *name, problem *p)
{
    return refuse(
        p, STATUS_NOT_FOUND,
        "there is no saved world \"%.64s\"; a seed world is RECIPE:SEED, such as alpine:42", name);
}

status store_load(store *s, database *db, const char *name, snapshot *out, problem *p)
{
    sqlite3_stmt *row = database_row(db, SELECT_WORLDS " WHERE name = ?", "t", name);
    if (!row)
        return refuse_unknown_world(name, p);
    *out = (snapshot){world_in(row), .db = db};
    db->world_id = out->world.id;
    if ((out->recipe = recipe_shelf_get(&s->recipes, key_of(&out->world).text)))
        return STATUS_OK;

    pthread_mutex_lock(&s->compiling);
    status st = compile_recipe(s, db, out, p);
    pthread_mutex_unlock(&s->compiling);
    return st;
}

status snapshot_open(snapshot *out, store *s, const char *name, bool may_wait, problem *p)
{
    *out = (snapshot){0};
    if (!catalog_find(s->catalog, name, &out->world))
        return refuse_unknown_world(name, p);
    if (!may_wait)
        return (out->recipe = recipe_shelf_get(&s->recipes, key_of(&out->world).text))
                   ? STATUS_OK
                   : STATUS_WOULD_BLOCK;

    database *db;
    TRY(take_reader(s, &db, p));
    status st = store_load(s, db, name, out, p);
    if (st == STATUS_OK)
        return STATUS_OK;
    *out = (snapshot){0};
    return return_reader(s, db, st, p);
}

void snapshot_detach(snapshot *snap, store *s, status st, problem *p)
{
    if (snap->db)
        return_reader(s, snap->db, st, p);
    snap->db = NULL;
}

static status stamp_of_mark(const snapshot *snap, store *s, edit_mark m, batch_stamp *out)
{
    if (catalog_recall_mark(s->catalog, &snap->world, m, out))
        return STATUS_OK;
    if (!snap->db)
        return STATUS_WOULD_BLOCK;

    sqlite3_stmt *row =
        database_row(snap->db,
                     "SELECT revision, batch FROM marks WHERE world = ? AND scope = ? AND lod = ?"
                     " AND z = ? AND x = ? AND y = ?",
                     "llllll", snap->world.id, m.scope, m.lod, m.z, m.x, m.y);
    TRY(snap->db->failure);
    *out = row ? (batch_stamp){sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1)}
               : (batch_stamp){0, snap->world.history};
    catalog_keep_mark(s->catalog, &snap->world, m, *out);
    return STATUS_OK;
}

status snapshot_stamp(const snapshot *snap, store *s, const edit_reach *r, batch_stamp *out)
{
    *out = r->is_partial ? (batch_stamp){0, snap->world.history} : snap->world.head;
    for (int k = 0; k < r->count; k++) {
        batch_stamp stamp;
        TRY(stamp_of_mark(snap, s, r->marks[k], &stamp));
        if (stamp.revision > out->revision)
            *out = stamp;
    }
    return STATUS_OK;
}
