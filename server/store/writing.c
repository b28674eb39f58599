#include "server/store/writing.h"

#include "core/base/hash.h"
#include "server/store/connections.h"
#include "server/store/sql/postgresql.h"
#include "server/store/worlds.h"

status world_lock_take(world_lock *out, store *s, const char *name, int wait_ms, problem *p)
{
    *out = (world_lock){s, .key = s->run_id};
    if (!s->follower)
        return writer_status(&s->writer, p);
    out->key = (int64_t)hash_text(0, name);
    TRY(connections_take(s, &out->db, p));
    postgresql_lock(out->db, out->key, wait_ms);
    return database_end(out->db, STATUS_OK, p);
}

void world_lock_release(world_lock *lock)
{
    if (!lock->db)
        return;
    postgresql_unlock(lock->db);
    connections_give_back(lock->store, lock->db, STATUS_OK, &(problem){0});
    lock->db = NULL;
}

/* Nobody else changes the world, so on the lock's connection it needs no transaction. */
status world_lock_snapshot(const world_lock *lock, const char *name, snapshot *out, problem *p)
{
    store *s = lock->store;
    *out = (snapshot){.db = lock->db, .borrows_db = lock->db};
    if (!lock->db) {
        TRY(connections_take(s, &out->db, p));
        database_begin(out->db, false);
    }
    TRY(world_find(out->db, name, &out->world, p));
    out->db->edition_id = out->world.edition.id;
    out->db->blocks.state = 0;
    return world_load_recipe(&s->recipes, out->db, &out->world, &out->recipe, p);
}

static status write_on(database *db, const transaction *t, problem *p)
{
    database_begin(db, true);
    return database_end(db, t->write(t->context, db, p), p);
}

status store_write(store *s, const transaction *t, problem *p)
{
    database *db;
    if (!s->follower)
        return writer_run(&s->writer, t, p);
    TRY(connections_take(s, &db, p));
    return connections_give_back(s, db, write_on(db, t, p), p);
}

status world_lock_write(const world_lock *lock, const transaction *t, problem *p)
{
    return lock->db ? write_on(lock->db, t, p) : store_write(lock->store, t, p);
}
