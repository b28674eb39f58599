/* With worlds.db, the catalog learns of a commit just after the file has it. So a reader who finds
 * the file ahead waits for the catalog, or a later reply from memory could be older than its own.
 */
#include "server/store/snapshot.h"

#include <string.h>

#include "server/store/connections.h"
#include "server/store/follower.h"
#include "server/store/worlds.h"

/* For a command, the message names the folder, as a wrong --data is the usual cause. */
static status refuse_missing(const store *s, const char *name, problem *p)
{
    if (s->options.use != STORE_READS || s->follower)
        return refuse_unknown_world(name, p);
    if (strstr(name, ".json"))
        return refuse(
            p, STATUS_NOT_FOUND,
            "\"%.200s\" is no world; for FOLDER/NAME.json, say NAME:SEED --recipes FOLDER", name);
    return refuse(
        p, STATUS_NOT_FOUND,
        "there is no saved world \"%.64s\" in %.500s, which --data names; a seed world is "
        "RECIPE:SEED, such as earth:42",
        name, s->options.folder);
}

status snapshot_open(snapshot *out, store *s, const char *name, bool may_wait, problem *p)
{
    *out = (snapshot){0};
    TRY(writer_status(&s->writer, p));
    if (s->follower && s->options.use != STORE_SERVES)
        TRY(follower_refresh_now(s->follower, name, p));
    if (!catalog_find(s->catalog, name, &out->world))
        return refuse_missing(s, name, p);
    if ((out->recipe = world_cached_recipe(&s->recipes, &out->world)))
        return STATUS_OK;
    if (!may_wait)
        return STATUS_WOULD_BLOCK;

    TRY(snapshot_attach(out, s, p));
    status st = world_load_recipe(&s->recipes, out->db, &out->world, &out->recipe, p);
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
    TRY(connections_take(s, &db, p));
    database_begin(db, false);
    sql_row *row =
        database_row(db, WORLD_COLUMNS FROM_WORLDS " WHERE w.id = ?", "l", snap->world.id);
    saved_world found = row ? world_from_row(row) : (saved_world){0};
    if (is_ahead_of_catalog(s, &snap->world, &found))
        writer_await_catalog(&s->writer);
    if (!row)
        return connections_give_back(s, db, refuse_unknown_world(snap->world.name, p), p);

    snap->world = found;
    snap->db = db;
    db->edition_id = found.edition.id;
    db->blocks.state = (uint64_t)found.head.id;
    return STATUS_OK;
}

status snapshot_detach(snapshot *snap, store *s, status st, problem *p)
{
    if (snap->db)
        st = snap->borrows_db ? database_end(snap->db, st, p)
                              : connections_give_back(s, snap->db, st, p);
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
    int most = MIN(MAX_KEPT_READERS, s->connections.max_taken / 4);
    bool is_one_too_many = !snap->is_kept && ++s->kept_readers > most;
    snap->is_kept = true;
    if (is_one_too_many || s->writer.wal_is_long)
        snapshot_detach(snap, s, STATUS_OK, &(problem){0});
}

const edit_source *snapshot_edits(const snapshot *snap)
{
    return snap->db ? &snap->db->blocks : NULL;
}

static status stamp_of_mark(const snapshot *snap, store *s, edit_mark m, batch_stamp *out)
{
    if (catalog_find_mark(s->catalog, &snap->world, m, out))
        return STATUS_OK;
    if (!snap->db)
        return STATUS_WOULD_BLOCK;

    sql_row *row =
        database_row(snap->db,
                     "SELECT revision, batch FROM marks WHERE world = ? AND scope = ? AND lod = ?"
                     " AND z = ? AND x = ? AND y = ?",
                     "llllll", snap->world.id, m.scope, m.lod, m.z, m.x, m.y);
    TRY(snap->db->failure);
    *out = row ? (batch_stamp){column_integer(row, 0), column_integer(row, 1)}
               : (batch_stamp){0, snap->world.history};
    catalog_put_mark(s->catalog, &snap->world, m, *out);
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
