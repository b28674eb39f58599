#include "server/store/tokens.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "config/random.h"
#include "core/schema/document.h"
#include "core/schema/reader.h"
#include "server/monitoring/log.h"

#define FIRST_FORMAT_WITH_TOKENS 2
#define ROW_BYTES 1024
#define PURGE_INTERVAL_MS 60000

/* A number that was not given is NAN. */
typedef struct {
    const char *author;
    const map_area *area;
    double max_radius, edits_per_minute, expires_in;
    bool sees_seed;
} token_request;

static const field coordinate = {ITEM(double, NUMBER), .min = -1e13, .max = 1e13};

static const field area_fields[] = {
    {FIELD(map_area, min, TUPLE), .item = &coordinate, .required = true,
     .help = "[x, z] of the north-west corner, in metres"},
    {FIELD(map_area, max, TUPLE), .item = &coordinate, .required = true,
     .help = "[x, z] of the south-east corner"},
};

static status finish_area(void *value, builder *b)
{
    const map_area *area = value;
    if (area->min[0] < area->max[0] && area->min[1] < area->max[1])
        return STATUS_OK;
    return refuse(b->problem, STATUS_INVALID, "min must be less than max, in both x and z");
}

static const schema area_schema = {SCHEMA(map_area, area_fields), .finish = finish_area};

static const field request_fields[] = {
    {FIELD(token_request, author, TEXT), .required = true,
     .help = "The name that its batches bear, in 1 to 100 bytes"},
    {FIELD(token_request, area, OPTIONAL), .schema = &area_schema,
     .help = "Its edits must lie wholly within this rectangle"},
    {FIELD(token_request, max_radius, NUMBER), .fallback = NAN, .min = 0.01, .max = 1e9,
     .help = "In metres. A shape that is not round may span twice this along each axis"},
    {FIELD(token_request, edits_per_minute, NUMBER), .fallback = NAN, .min = 1, .max = 1e9,
     .help = "Each edit of a batch counts, and an undo counts as one"},
    {FIELD(token_request, expires_in, NUMBER), .fallback = NAN, .min = 0.001, .max = 1e10,
     .help = "Seconds from now"},
    {FIELD(token_request, sees_seed, FLAG),
     .help = "Whether it gets the seed and the recipe, and so the blocks and the export"},
};

static status finish_request(void *value, builder *b)
{
    return author_check(((token_request *)value)->author, b->problem);
}

const schema token_request_schema = {SCHEMA(token_request, request_fields),
                                     .finish = finish_request};

/* Fills in what a request decides, for a token that has its time of creation. */
static status read_terms(world_token *t, const json_t *json, problem *p)
{
    static const map_area everywhere = {{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};
    token_request asked = {0};
    pool memory = {0};
    status st = reader_read(&(reader){{&memory, .problem = p}, .no_fingerprint = true},
                            &token_request_schema, json, &asked);
    if (st == STATUS_OK) {
        snprintf(t->author, sizeof t->author, "%s", asked.author);
        t->sees_seed = asked.sees_seed;
        t->limits.area = asked.area ? *asked.area : everywhere;
        t->limits.max_radius = isnan(asked.max_radius) ? INFINITY : asked.max_radius;
        t->edits_per_minute = isnan(asked.edits_per_minute) ? INFINITY : asked.edits_per_minute;
        t->expires_ms =
            isnan(asked.expires_in) ? NEVER : t->created_ms + llround(1000 * asked.expires_in);
    }
    pool_release(&memory);
    return st;
}

/* These three give NULL for what has no limit. */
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

static json_t *describe_time(int64_t ms)
{
    char text[32];
    struct tm utc;
    if (ms == NEVER || !gmtime_r(&(time_t){ms / 1000}, &utc) ||
        !strftime(text, sizeof text, "%FT%T", &utc))
        return NULL;
    return json_sprintf("%s.%03dZ", text, (int)(ms % 1000));
}

/* The secret may be NULL. */
static json_t *describe(const world_token *t, const char *secret)
{
    return json_pack("{s:s*, s:s, s:s, s:o*, s:o*, s:o*, s:b, s:o, s:o*}", "token", secret, "id",
                     t->id, "author", t->author, "area", describe_area(&t->limits.area),
                     "max_radius", describe_limit(t->limits.max_radius), "edits_per_minute",
                     describe_limit(t->edits_per_minute), "sees_seed", t->sees_seed, "created_at",
                     describe_time(t->created_ms), "expires_at", describe_time(t->expires_ms));
}

/* The rows of a deleted world stay until they are purged, and the join leaves them out. */
#define SELECT_TOKENS                                                        \
    "SELECT t.hash, t.id, t.created_ms, t.terms, w.id, w.name FROM tokens t" \
    " JOIN worlds w ON w.id = t.world"

static bool hash_in(sqlite3_stmt *row, token_hash *out)
{
    const void *bytes = sqlite3_column_blob(row, 0);
    if (sqlite3_column_bytes(row, 0) != sizeof *out)
        return false;
    memcpy(out, bytes, sizeof *out);
    return true;
}

/* STATUS_INVALID if the row is damaged. */
static status token_in(sqlite3_stmt *row, world_token *out)
{
    *out = (world_token){.created_ms = sqlite3_column_int64(row, 2),
                         .world_id = sqlite3_column_int64(row, 4)};
    snprintf(out->id, sizeof out->id, "%s", column_text(row, 1));
    snprintf(out->world, sizeof out->world, "%s", column_text(row, 5));

    const char *text = column_text(row, 3);
    json_t *terms = NULL;
    problem ignored;
    status st = document_parse((const uint8_t *)text, strlen(text), &terms, &ignored);
    if (st == STATUS_OK)
        st = hash_in(row, &out->hash) ? read_terms(out, terms, &ignored) : STATUS_INVALID;
    json_decref(terms);
    return st;
}

static status load_rows(token_table *table, database *db)
{
    for (sqlite3_stmt *row = database_row(db, SELECT_TOKENS, ""); row;
         row = database_next(db, row)) {
        token_entry *entry = calloc(1, sizeof *entry);
        status st = entry ? token_in(row, &entry->token) : STATUS_NO_MEMORY;
        if (st == STATUS_OK) {
            token_table_add(table, entry);
            continue;
        }
        free(entry);
        if (st != STATUS_INVALID)
            return st;
        log_warning("the token %.16s of the world %.64s is damaged in worlds.db, and is refused",
                    column_text(row, 1), column_text(row, 5));
    }
    return STATUS_OK;
}

/* Damage here must not keep the worlds from being served. */
status tokens_load(store *s)
{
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
    sqlite3_stmt *row =
        db->format < FIRST_FORMAT_WITH_TOKENS
            ? NULL
            : database_row(db, SELECT_TOKENS " WHERE w.id = ? AND t.expires_ms > ? ORDER BY 3, 2",
                           "ll", snap->world.id, unix_ms());
    for (; row; row = database_next(db, row)) {
        world_token t;
        status st = token_in(row, &t);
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

static status find_world(store *s, const char *name, saved_world *out, problem *p)
{
    TRY(writer_status(&s->writer, p));
    return catalog_find(s->catalog, name, out) ? STATUS_OK : refuse_unknown_world(name, p);
}

typedef struct {
    token_table *table;
    int64_t now_ms;
} purge;

static status delete_expired(void *context, database *db, problem *p)
{
    (void)p;
    database_row(db, "DELETE FROM tokens WHERE expires_ms <= ?", "l", ((purge *)context)->now_ms);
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
    return writer_run(&s->writer, &(transaction){delete_expired, publish_purge, &job}, p);
}

typedef struct {
    token_table *table;
    token_entry *entry; /* NULL once the table has it. */
    char *terms;
} creation;

static status insert_token(void *context, database *db, problem *p)
{
    const creation *c = context;
    const world_token *t = &c->entry->token;
    if (!database_row(db, "SELECT 1 FROM worlds WHERE id = ?", "l", t->world_id))
        return refuse_unknown_world(t->world, p);
    if (token_table_count(c->table) >= MAX_WORLD_TOKENS)
        return refuse(p, STATUS_CONFLICT,
                      "the worlds have %d tokens, which is the most allowed; delete some, or let "
                      "them expire",
                      MAX_WORLD_TOKENS);
    database_row(db, "INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?)", "ltbllt", t->world_id, t->id,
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
static status create(store *s, creation *c, const saved_world *w, const json_t *body, buffer *reply,
                     problem *p)
{
    char secret[TOKEN_SIZE];
    world_token *t = &c->entry->token;
    *t = (world_token){.world_id = w->id, .created_ms = unix_ms()};
    memcpy(t->world, w->name, sizeof t->world);
    snprintf(t->id, sizeof t->id, "%016" PRIx64, (uint64_t)random_id());
    TRY(read_terms(t, body, p));
    if (!(c->terms = json_dumps(body, JSON_COMPACT)))
        return STATUS_NO_MEMORY;

    token_for_world(secret);
    t->hash = token_hash_of(secret);
    TRY(document_write(reply, describe(t, secret)));
    TRY(purge_expired(s, p));
    return writer_run(&s->writer, &(transaction){insert_token, publish_token, c, ROW_BYTES}, p);
}

status tokens_create(store *s, const char *name, const json_t *body, buffer *reply, problem *p)
{
    saved_world w;
    TRY(find_world(s, name, &w, p));
    creation c = {&s->tokens, calloc(1, sizeof *c.entry)};
    status st = c.entry ? create(s, &c, &w, body, reply, p) : STATUS_NO_MEMORY;
    free(c.entry);
    free(c.terms);
    return st;
}

typedef struct {
    token_table *table;
    const saved_world *world;
    const char *id;
    token_hash hash;
} revocation;

/* The message does not quote the id, which may be the secret by mistake. */
static status delete_token(void *context, database *db, problem *p)
{
    revocation *r = context;
    sqlite3_stmt *row = database_row(
        db, "DELETE FROM tokens WHERE world = ? AND id = ? AND expires_ms > ? RETURNING hash",
        "ltl", r->world->id, r->id, unix_ms());
    if (!row)
        return refuse(p, STATUS_NOT_FOUND,
                      "the world \"%s\" has no token with that id; GET /v1/worlds/%s/tokens lists "
                      "them",
                      r->world->name, r->world->name);
    hash_in(row, &r->hash);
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
    TRY(find_world(s, name, out, p));
    revocation r = {&s->tokens, out, id};
    return writer_run(&s->writer,
                      &(transaction){delete_token, publish_revocation, &r, .frees_space = true}, p);
}
