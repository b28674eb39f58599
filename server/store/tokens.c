#include "server/store/tokens.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "config/random.h"
#include "core/schema/document.h"
#include "core/schema/scalar.h"
#include "server/monitoring/log.h"
#include "server/store/worlds.h"
#include "server/store/writing.h"

#define FIRST_FORMAT_WITH_TOKENS 2
#define ROW_BYTES 1024
#define PURGE_INTERVAL_MS 60000

/* These two give NULL for what has no limit. */
static json_t *describe_limit(double limit)
{
    return isinf(limit) ? NULL : json_real(limit);
}

static json_t *describe_area(const map_area *a)
{
    return isinf(a->min[0]) ? NULL
                            : json_pack("{s:[ff], s:[ff]}", "min", a->min[0], a->min[1], "max",
                                        a->max[0], a->max[1]);
}

/* The secret may be NULL. */
static json_t *describe(const world_token *t, const char *secret)
{
    return json_pack("{s:s*, s:s, s:s, s:o*, s:o*, s:o*, s:b, s:o, s:o*}", "token", secret, "id",
                     t->id, "author", t->author, "area", describe_area(&t->limits.area),
                     "max_radius", describe_limit(t->limits.max_radius), "edits_per_minute",
                     describe_limit(t->edits_per_minute), "sees_seed", t->sees_seed, "created_at",
                     json_of_time(t->created_ms), "expires_at", json_of_time(t->expires_ms));
}

static status load_rows(token_table *table, database *db)
{
    for (sql_row *row = database_row(db, TOKEN_COLUMNS FROM_TOKENS, ""); row;
         row = database_next(db, row)) {
        world_token t;
        status st = token_from_row(row, &t);
        if (st == STATUS_INVALID)
            log_warning(
                "the token %.16s of the world %.64s is damaged in worlds.db, and is refused",
                column_text(row, 1), column_text(row, 5));
        else
            TRY(st == STATUS_OK ? token_table_put(table, &t) : st);
    }
    return STATUS_OK;
}

/* Damage here must not keep the worlds from being served. */
status tokens_load(store *s)
{
    if (s->follower)
        return STATUS_OK; /* It fetches them as they are used. */
    problem why = {0};
    status st = database_end(s->writer.db, load_rows(&s->tokens, s->writer.db), &why);
    if (st == STATUS_FAILED)
        log_warning("some worlds' tokens cannot be read, and are refused: %s", why.detail);
    return st == STATUS_FAILED ? STATUS_OK : st;
}

/* One at a time, since a tree of them all would be many times as large as their text. */
status tokens_list(const snapshot *snap, buffer *out)
{
    database *db = snap->db;
    const char *separator = "";
    buffer_text(out, "{\"tokens\":[\n");
    sql_row *row = db->format < FIRST_FORMAT_WITH_TOKENS
                       ? NULL
                       : database_row(db,
                                      TOKEN_COLUMNS FROM_TOKENS
                                      " WHERE w.id = ? AND t.expires_ms > ? ORDER BY 3, 2",
                                      "ll", snap->world.id, unix_ms());
    for (; row; row = database_next(db, row)) {
        world_token t;
        status st = token_from_row(row, &t);
        if (st == STATUS_INVALID)
            continue;
        TRY(st);
        buffer_text(out, separator);
        TRY(document_write(out, describe(&t, NULL)));
        separator = ",";
    }
    buffer_text(out, "]}\n");
    return buffer_status(out);
}

typedef struct {
    token_table *table;
    int64_t now_ms;
} purge;

static status delete_expired(void *context, database *db, problem *p)
{
    (void)p;
    database_do(db, "DELETE FROM tokens WHERE expires_ms <= ?", "l", ((purge *)context)->now_ms);
    return STATUS_OK;
}

static void publish_purge(void *context)
{
    const purge *done = context;
    token_table_remove_expired(done->table, done->now_ms);
}

/* It looks at every token, so it is done only now and then, or for room. */
static status purge_expired(store *s, problem *p)
{
    purge job = {&s->tokens, unix_ms()};
    if (job.now_ms < s->next_token_purge_ms && token_table_count(&s->tokens) < MAX_WORLD_TOKENS)
        return STATUS_OK;
    s->next_token_purge_ms = job.now_ms + PURGE_INTERVAL_MS;
    return store_write(s, &(transaction){delete_expired, publish_purge, &job}, p);
}

typedef struct {
    token_table *table;
    token_entry *entry; /* NULL once the table has it. */
    const char *world;
    char *terms;
} creation;

static status insert_token(void *context, database *db, problem *p)
{
    const creation *c = context;
    world_token *t = &c->entry->token;
    saved_world w;
    TRY(world_find(db, c->world, &w, p));
    t->world_id = w.id;
    memcpy(t->world, w.name, sizeof t->world);

    int64_t count = (int64_t)token_table_count(c->table);
    if (db->driver->is_remote)
        count = database_integer(db, "SELECT count(*) FROM tokens WHERE expires_ms > ?", "l",
                                 t->created_ms);
    if (count >= MAX_WORLD_TOKENS)
        return refuse(p, STATUS_CONFLICT,
                      "the worlds have %d tokens, which is the most allowed; delete some, or let "
                      "them expire",
                      MAX_WORLD_TOKENS);
    database_do(db, "INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?)", "ltbllt", t->world_id, t->id,
                t->hash.bytes, sizeof t->hash.bytes, t->created_ms, t->expires_ms, c->terms);
    return STATUS_OK;
}

static void publish_token(void *context)
{
    creation *c = context;
    token_table_add(c->table, c->entry);
    c->entry = NULL;
}

/* The reply is written first, so that no token is made whose secret cannot be told. */
static status create(store *s, creation *c, const json_t *body, buffer *reply, problem *p)
{
    char secret[TOKEN_SIZE];
    world_token *t = &c->entry->token;
    *t = (world_token){.created_ms = unix_ms()};
    snprintf(t->id, sizeof t->id, "%016" PRIx64, (uint64_t)random_id());
    TRY(token_read_terms(t, body, p));
    if (!(c->terms = json_dumps(body, JSON_COMPACT)))
        return STATUS_NO_MEMORY;

    token_for_world(secret);
    t->hash = token_hash_of(secret);
    TRY(document_write(reply, describe(t, secret)));
    TRY(purge_expired(s, p));
    return store_write(s, &(transaction){insert_token, publish_token, c, ROW_BYTES}, p);
}

status tokens_create(store *s, const char *name, const json_t *body, buffer *reply, problem *p)
{
    creation c = {&s->tokens, calloc(1, sizeof *c.entry), name};
    status st = c.entry ? create(s, &c, body, reply, p) : STATUS_NO_MEMORY;
    free(c.entry);
    free(c.terms);
    return st;
}

typedef struct {
    token_table *table;
    saved_world *world;
    const char *name, *id;
    token_hash hash;
} revocation;

/* The message does not quote the id, which may be the secret by mistake. */
static status delete_token(void *context, database *db, problem *p)
{
    revocation *r = context;
    TRY(world_find(db, r->name, r->world, p));
    sql_row *row =
        !is_name(r->id)
            ? NULL
            : database_row(
                  db,
                  "DELETE FROM tokens WHERE world = ? AND id = ? AND expires_ms > ? RETURNING hash",
                  "ltl", r->world->id, r->id, unix_ms());
    if (!row)
        return refuse(p, STATUS_NOT_FOUND,
                      "the world \"%s\" has no token with that id; GET /v1/worlds/%s/tokens lists "
                      "them",
                      r->world->name, r->world->name);
    token_hash_from_row(row, &r->hash);
    if (db->driver->is_remote)
        database_do(db, "UPDATE worlds SET revocation = ? WHERE id = ?", "ll", random_id(),
                    r->world->id);
    return STATUS_OK;
}

static void publish_revocation(void *context)
{
    const revocation *r = context;
    token_table_remove(r->table, &r->hash);
}

/* It may use the reserve, so that a full disk does not keep a token alive. */
status tokens_delete(store *s, const char *name, const char *id, saved_world *out, problem *p)
{
    revocation r = {&s->tokens, out, name, id};
    return store_write(s, &(transaction){delete_token, publish_revocation, &r, .frees_space = true},
                       p);
}
