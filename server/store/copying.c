#include "server/store/copying.h"

#include "server/store/connections.h"
#include "server/store/deleting.h"
#include "server/store/sql/format.h"
#include "server/store/sql/worlds_db.h"
#include "server/store/writing.h"

/* Rows that wait to be purged are left behind. */
#define OF_WORLDS " WHERE world IN (SELECT id FROM worlds)"
#define EDITIONS \
    " IN (SELECT coalesce(e.id, w.id) FROM worlds w LEFT JOIN editions e ON e.world = w.id)"

#define TABLE(name, columns, where, places, types)                          \
    {                                                                       \
        "SELECT " columns " FROM " name where,                              \
            "INSERT INTO " name " (" columns ") VALUES (" places ")", types \
    }

/* Letters are as for database_run. */
static const struct table {
    const char *select, *insert, *types;
} tables[] = {
    TABLE("worlds", "id, name, history, seed, recipe", "", "?, ?, ?, ?, ?", "ltltt"),
    TABLE("editions", "world, id, recipe_revision, base_revision, base_batch, last_untracked", "",
          "?, ?, ?, ?, ?, ?", "llllll"),
    TABLE("batches",
          "world, revision, id, idempotency_key, reply, changes, body, author, time_ms, undone, "
          "request",
          OF_WORLDS, "?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?", "llltttttllt"),
    TABLE("blocks", "world, target, lod, z, x, y, channel, cells", " WHERE world" EDITIONS,
          "?, ?, ?, ?, ?, ?, ?, ?", "lllllllb"),
    TABLE("footprints", "edition, revision, is_of_objects, z, x, bytes", " WHERE edition" EDITIONS,
          "?, ?, ?, ?, ?, ?", "lllllb"),
    TABLE("marks", "world, scope, lod, z, x, y, revision, batch", OF_WORLDS,
          "?, ?, ?, ?, ?, ?, ?, ?", "llllllll"),
    TABLE("tokens", "world, id, hash, created_ms, expires_ms, terms", OF_WORLDS, "?, ?, ?, ?, ?, ?",
          "ltbllt"),
};

typedef struct {
    store *from;
    int64_t world_count;
} copy;

static status copy_table(copy *c, const struct table *t, database *from, database *to)
{
    const atomic_bool *is_cancelled = c->from->options.is_cancelled;
    for (sql_row *row = database_scan(from, t->select, ""); row && to->failure == STATUS_OK;
         row = database_next(from, row)) {
        sql_value values[MAX_SQL_ARGUMENTS];
        int count = 0;
        for (const char *type = t->types; *type; type++, count++)
            values[count] = column_value(row, count,
                                         *type == 'l'   ? SQL_INTEGER
                                         : *type == 't' ? SQL_TEXT
                                                        : SQL_BYTES);
        database_run_values(to, SQL_DO, t->insert, values, count);
        c->world_count += t == tables;
        if (is_cancelled && *is_cancelled)
            return STATUS_BUSY;
    }
    return from->failure;
}

/* Ids are kept, so no other process may make a world meanwhile, and the next one's id follows them.
 */
static status copy_tables(void *context, database *to, problem *p)
{
    copy *c = context;
    if (to->driver->is_remote)
        database_do(to, "LOCK TABLE worlds IN EXCLUSIVE MODE", "");
    if (database_row(to, "SELECT id FROM worlds UNION ALL SELECT id FROM garbage LIMIT 1", ""))
        return refuse(p, STATUS_CONFLICT,
                      "%s has saved worlds already, and a copy replaces nothing; use an empty one, "
                      "or move single worlds by export and import",
                      to->driver->name);
    database *from;
    status st = STATUS_OK;
    c->world_count = 0;
    TRY(connections_take(c->from, &from, p));
    database_begin(from, false);
    for (const struct table *t = tables; t < tables + COUNT_OF(tables) && st == STATUS_OK; t++)
        st = copy_table(c, t, from, to);
    if (to->driver->is_remote)
        database_do(to,
                    "SELECT setval('worlds_id_seq', greatest(max(id), nextval('worlds_id_seq'))) "
                    "FROM worlds",
                    "");
    return connections_give_back(c->from, from, st, p);
}

status store_copy(store *from, store *to, int64_t *world_count, problem *p)
{
    copy c = {from};
    store_purge(to, NULL);
    status st = store_write(to, &(transaction){copy_tables, .context = &c}, p);
    *world_count = c.world_count;
    return st;
}

/* The file gets its name only once it is whole, so it needs no journal. */
static status back_up_database(store *from, const char *path, problem *p)
{
    database *file;
    TRY(worlds_db_open(&file, path, true, p));
    database_script(file, "PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = MEMORY");
    status st = format_upgrade(file, p);
    if (st == STATUS_OK) {
        database_begin(file, true);
        st = database_end(file, copy_tables(&(copy){from}, file, p), p);
    }
    database_close(file);
    return st;
}

status store_back_up(const store_options *from, const char *path, problem *p)
{
    if (from->database) {
        store *s;
        status st = store_create(&s, from, p);
        st = st == STATUS_OK ? back_up_database(s, path, p) : st;
        store_destroy(s);
        return st;
    }
    database *db;
    TRY(worlds_db_open(&db, folder_file(from->folder, "worlds.db").text, false, p));
    status st = worlds_db_copy(db, path, from->is_cancelled, p);
    database_close(db);
    return st;
}
