#include "server/store/store.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config/random.h"
#include "core/schema/document.h"
#include "server/store/connections.h"
#include "server/store/follower.h"
#include "server/store/sql/worlds_db.h"
#include "server/store/worlds.h"

static status fill_catalog(store *s, database *db)
{
    for (sql_row *row = database_row(db, WORLD_COLUMNS FROM_WORLDS " ORDER BY name", ""); row;
         row = database_next(db, row)) {
        saved_world w = world_from_row(row);
        TRY(catalog_reserve(s->catalog));
        catalog_put(s->catalog, &w);
    }
    return STATUS_OK;
}

/* Reads what the catalog will need, in any format, so that a damaged file is not written to. */
static status check_worlds(database *db, problem *p)
{
    sql_row *row = database_row(db,
                                "SELECT name, seed, (SELECT id FROM batches WHERE world = w.id"
                                " ORDER BY revision DESC) FROM worlds w ORDER BY name",
                                "");
    while (row)
        row = database_next(db, row);
    return database_end(db, STATUS_OK, p);
}

static status open_for_writing(store *s, problem *p)
{
    /* It holds the seeds, so it is its owner's alone. SQLite gives the WAL the same mode. */
    const char *path = s->writer.files.sqlite.paths[FILE_DATABASE];
    if (mknod(path, S_IFREG | 0600, 0) == 0)
        folder_sync(s->options.folder);
    files_free_reserve(&s->writer.files); /* Even opening takes some room. */

    database *db;
    TRY(worlds_db_open(&db, path, true, p));
    status st = db->format ? check_worlds(db, p) : STATUS_OK;
    if (st != STATUS_OK) {
        database_close(db);
        return st;
    }
    TRY(writer_start(&s->writer, db, p));
    return database_end(db, fill_catalog(s, db), p);
}

static status open_for_reading(store *s, problem *p)
{
    database *db;
    bool is_missing =
        access(s->writer.files.sqlite.paths[FILE_DATABASE], F_OK) != 0 && errno == ENOENT;
    status st = is_missing ? STATUS_NOT_FOUND : connections_take(s, &db, p);
    if (st != STATUS_OK)
        return st == STATUS_NOT_FOUND ? STATUS_OK : st;
    return connections_give_back(s, db, fill_catalog(s, db), p);
}

status store_create(store **out, const store_options *options, problem *p)
{
    store *s = *out = calloc(1, sizeof *s);
    if (!s)
        return STATUS_NO_MEMORY;
    s->options = *options;
    s->run_id = random_id();
    connections_init(s);
    recipe_cache_init(&s->recipes, options->recipe_bytes);
    token_table_init(&s->tokens);
    writer_init(&s->writer, options->folder);
    s->writer.make_room = options->make_room;
    s->writer.context = options->context;
    if (!(s->catalog = catalog_create()))
        return STATUS_NO_MEMORY;
    if (!options->database)
        return options->use == STORE_READS ? open_for_reading(s, p) : open_for_writing(s, p);

    return follower_create(&s->follower, s, p);
}

void store_destroy(store *s)
{
    if (!s)
        return;
    connection_pool_release(&s->connections);
    follower_destroy(s->follower);
    writer_release(&s->writer); /* After the readers, so that it moves the WAL into the file. */
    catalog_destroy(s->catalog);
    recipe_cache_release(&s->recipes);
    token_table_release(&s->tokens);
    free(s);
}

void store_maintain(store *s)
{
    if (s->follower)
        token_table_remove_unused(&s->tokens);
    else
        writer_maintain(&s->writer);
}

status store_check_files(store *s, problem *p)
{
    return writer_check(&s->writer, p);
}

status store_check_ready(store *s, problem *p)
{
    return s->follower ? follower_status(s->follower, p) : store_check_files(s, p);
}

size_t store_count(store *s)
{
    return s->follower ? follower_world_count(s->follower) : catalog_count(s->catalog);
}

static status list_worlds(store *s, json_t *list, problem *p)
{
    database *db;
    status st = STATUS_OK;
    if (!s->follower && catalog_count(s->catalog) == 0)
        return STATUS_OK; /* There may be no file. */
    TRY(connections_take(s, &db, p));
    for (sql_row *row = database_row(db, WORLD_COLUMNS FROM_WORLDS " ORDER BY name", "");
         row && st == STATUS_OK; row = database_next(db, row)) {
        saved_world w = world_from_row(row);
        if (json_array_append_new(list, json_pack("{s:s, s:s, s:I}", "name", w.name, "seed", w.seed,
                                                  "revision", (json_int_t)w.head.revision)) != 0)
            st = STATUS_NO_MEMORY;
    }
    writer_await_catalog(&s->writer); /* As for a snapshot. */
    return connections_give_back(s, db, st, p);
}

status store_list(store *s, buffer *out, problem *p)
{
    json_t *list = json_array();
    status st = list_worlds(s, list, p);
    if (st == STATUS_OK)
        st = document_write(out, json_pack("{s:O}", "worlds", list));
    json_decref(list);
    return st;
}

bool store_is_shared(const store *s)
{
    return s->follower;
}

void store_refresh(store *s, refresh_request *r)
{
    follower_refresh(s->follower, r);
}

bool store_watch(store *s, const saved_world *seen, int64_t until_ns)
{
    saved_world now;
    if (s->follower)
        follower_watch(s->follower, seen->name, until_ns);
    return catalog_find(s->catalog, seen->name, &now) && now.head.id == seen->head.id &&
           !(s->follower && follower_is_away(s->follower));
}

token_table *store_tokens(store *s)
{
    return &s->tokens;
}

bool store_token_is_valid(store *s, const token_hash *hash)
{
    world_token t;
    saved_world w;
    return token_table_find(&s->tokens, hash, &t) && catalog_find(s->catalog, t.world, &w) &&
           w.revocation == t.revocation;
}
