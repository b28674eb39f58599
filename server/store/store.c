#include "server/store/store.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config/random.h"
#include "core/recipe/export.h"
#include "core/schema/document.h"
#include "server/store/format.h"

#define SELECT_WORLDS                                                                   \
    "SELECT w.id, name, history, seed, ifnull(b.revision, 0), ifnull(b.id, history),"   \
    " ifnull(e.id, w.id), recipe_revision, base_revision, ifnull(base_batch, history)," \
    " last_untracked FROM worlds w LEFT JOIN editions e ON e.world = w.id"              \
    " LEFT JOIN batches b ON b.world = w.id"                                            \
    " AND b.revision = (SELECT max(revision) FROM batches WHERE world = w.id)"

static saved_world world_in(sqlite3_stmt *row)
{
    saved_world w = {.id = sqlite3_column_int64(row, 0),
                     .history = sqlite3_column_int64(row, 2),
                     .head = {sqlite3_column_int64(row, 4), sqlite3_column_int64(row, 5)},
                     .edition = {sqlite3_column_int64(row, 6),
                                 sqlite3_column_int64(row, 7),
                                 {sqlite3_column_int64(row, 8), sqlite3_column_int64(row, 9)},
                                 sqlite3_column_int64(row, 10)}};
    snprintf(w.name, sizeof w.name, "%s", column_text(row, 1));
    snprintf(w.seed, sizeof w.seed, "%s", column_text(row, 3));
    return w;
}

/* By now the name may be another file's. */
static status open_reader(store *s, database **out, problem *p)
{
    status st = database_open(out, s->writer.files.paths[FILE_DATABASE].text, false, p);
    if (st == STATUS_OK)
        st = format_adapt(*out, p);
    if (writer_check(&s->writer, p) != STATUS_OK)
        st = STATUS_BUSY;
    if (st != STATUS_OK)
        database_close(*out);
    return st;
}

static status take_reader(store *s, database **out, problem *p)
{
    pthread_mutex_lock(&s->idle_lock);
    if ((*out = s->idle_readers))
        s->idle_readers = (*out)->next_idle;
    pthread_mutex_unlock(&s->idle_lock);
    if (!*out)
        TRY(open_reader(s, out, p));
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

/* Reads what the catalog will need, in any format, so that a damaged file is not written to. */
static status check_worlds(database *db, problem *p)
{
    sqlite3_stmt *row = database_row(db,
                                     "SELECT name, seed, (SELECT id FROM batches WHERE world = w.id"
                                     " ORDER BY revision DESC) FROM worlds w ORDER BY name",
                                     "");
    while (row)
        row = database_next(db, row);
    return database_end(db, STATUS_OK, p);
}

static status open_for_writing(store *s, const char *folder, problem *p)
{
    /* It holds the seeds, so it is its owner's alone. SQLite gives the WAL the same mode. */
    const char *path = s->writer.files.paths[FILE_DATABASE].text;
    if (mknod(path, S_IFREG | 0600, 0) == 0)
        folder_sync(folder);
    files_spend_reserve(&s->writer.files); /* Even opening takes some room. */

    database *db;
    TRY(database_open(&db, path, true, p));
    status st = db->format ? check_worlds(db, p) : STATUS_OK;
    if (st != STATUS_OK) {
        database_close(db);
        return st;
    }
    TRY(writer_start(&s->writer, db, p));
    return database_end(db, fill_catalog(s, db), p);
}

status store_create(store **out, const char *folder, bool writes, size_t recipe_bytes, problem *p)
{
    store *s = *out = calloc(1, sizeof *s);
    if (!s)
        return STATUS_NO_MEMORY;
    recipe_shelf_init(&s->recipes, recipe_bytes);
    s->run_id = random_id();
    writer_init(&s->writer, folder);
    pthread_mutex_init(&s->idle_lock, NULL);
    token_table_init(&s->tokens);
    if (!(s->catalog = catalog_create()))
        return STATUS_NO_MEMORY;
    if (writes)
        return open_for_writing(s, folder, p);

    database *db;
    bool is_missing =
        access(s->writer.files.paths[FILE_DATABASE].text, F_OK) != 0 && errno == ENOENT;
    status st = is_missing ? STATUS_NOT_FOUND : take_reader(s, &db, p);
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
    writer_release(&s->writer); /* Last, so that it folds the WAL into the file. */
    catalog_destroy(s->catalog);
    recipe_shelf_release(&s->recipes);
    token_table_release(&s->tokens);
    pthread_mutex_destroy(&s->idle_lock);
    free(s);
}

typedef struct {
    char text[34];
} shelf_key;

static shelf_key key_of(const saved_world *w)
{
    shelf_key key;
    snprintf(key.text, sizeof key.text, "%" PRIx64 "-%" PRIx64, (uint64_t)w->history,
             (uint64_t)w->edition.recipe_revision);
    return key;
}

void store_keep_recipe(store *s, const saved_world *w, loaded_recipe *r)
{
    recipe_shelf_put(&s->recipes, key_of(w).text, r);
}

/* The file is of an older format only if this store cannot write. */
static status compile_recipe(snapshot *snap, problem *p)
{
    sqlite3_stmt *row =
        database_row(snap->db, "SELECT recipe FROM worlds WHERE id = ?", "l", snap->world.id);
    const uint8_t *text = sqlite3_column_text(row, 0);
    json_t *stored = NULL;
    status st = document_parse(text, (size_t)sqlite3_column_bytes(row, 0), &stored, p);
    sqlite3_reset(row);

    if (st == STATUS_OK)
        st = export_upgrade_recipe(snap->db->format, stored, &(bool){0}, p);
    if (st == STATUS_OK)
        st = recipe_from_json(stored, &snap->recipe, p);
    json_decref(stored);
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

status snapshot_open(snapshot *out, store *s, const char *name, bool may_wait, problem *p)
{
    *out = (snapshot){0};
    TRY(writer_status(&s->writer, p));
    if (!catalog_find(s->catalog, name, &out->world))
        return refuse_unknown_world(name, p);
    if ((out->recipe = recipe_shelf_get(&s->recipes, key_of(&out->world).text)))
        return STATUS_OK;
    if (!may_wait)
        return STATUS_WOULD_BLOCK;

    TRY(snapshot_attach(out, s, p));
    status st = compile_recipe(out, p);
    if (st == STATUS_OK)
        store_keep_recipe(s, &out->world, out->recipe);
    return snapshot_detach(out, s, st, p);
}

/* `found` is what the file has of a world, and is zeroed if that is nothing. */
static bool is_ahead_of_catalog(store *s, const saved_world *asked, const saved_world *found)
{
    saved_world known;
    return catalog_find(s->catalog, asked->name, &known) && known.id == asked->id &&
           (!found->id || found->head.revision > known.head.revision);
}

status snapshot_attach(snapshot *snap, store *s, problem *p)
{
    if (snap->db)
        return STATUS_OK;
    database *db;
    TRY(take_reader(s, &db, p));
    sqlite3_stmt *row = database_row(db, SELECT_WORLDS " WHERE w.id = ?", "l", snap->world.id);
    saved_world found = row ? world_in(row) : (saved_world){0};
    if (is_ahead_of_catalog(s, &snap->world, &found))
        writer_await_catalog(&s->writer);
    if (!row)
        return return_reader(s, db, refuse_unknown_world(snap->world.name, p), p);

    snap->world = found;
    snap->db = db;
    db->edition_id = found.edition.id;
    db->blocks.state = (uint64_t)found.head.id;
    return STATUS_OK;
}

status snapshot_detach(snapshot *snap, store *s, status st, problem *p)
{
    if (snap->db)
        st = return_reader(s, snap->db, st, p);
    if (snap->is_kept)
        s->kept_readers--;
    snap->db = NULL;
    snap->is_kept = false;
    return st;
}

void snapshot_pause(snapshot *snap, store *s)
{
    if (!snap->db)
        return;
    bool is_one_too_many = !snap->is_kept && ++s->kept_readers > MAX_KEPT_READERS;
    snap->is_kept = true;
    if (is_one_too_many || s->writer.wal_is_long)
        snapshot_detach(snap, s, STATUS_OK, &(problem){0});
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
    *out = r->is_partial ? snap->world.edition.base : snap->world.head;
    for (int k = 0; k < r->count; k++) {
        batch_stamp stamp;
        TRY(stamp_of_mark(snap, s, r->marks[k], &stamp));
        if (stamp.revision > out->revision)
            *out = stamp;
    }
    return STATUS_OK;
}
