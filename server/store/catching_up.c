#include "server/store/catching_up.h"

#include <string.h>

#include "config/clock.h"
#include "server/store/feed.h"
#include "server/store/token_rows.h"
#include "server/store/worlds.h"

/* Past these, it is quicker to forget all of a world's marks than to find which have changed. */
#define MOST_REVISIONS 256
#define MOST_ENTRY_BYTES 32768

#define TOKEN_RECHECK_NS ((int64_t)5e9)

typedef struct {
    double spacing_m;
    buffer changes;
} change_list;

/* Bounds have a margin, so this takes in a little more than the stroke did. Their heights are
 * rounded to seven digits. */
static status add_change(void *context, edit_target target, const double min[3],
                         const double max[3])
{
    change_list *list = context;
    double per_m = 1 / list->spacing_m;
    change c = {target,
                box_of(rect_between(0, floor_int(min[0] * per_m), floor_int(min[2] * per_m),
                                    floor_int(max[0] * per_m) + 1, floor_int(max[2] * per_m) + 1))};
    if (target == TARGET_VOLUME) {
        c.samples.y = floor_int((min[1] - 1e-6 * fabs(min[1])) * per_m);
        c.samples.layers =
            (int)(floor_int((max[1] + 1e-6 * fabs(max[1])) * per_m) + 2 - c.samples.y);
    }
    buffer_append(&list->changes, &c, sizeof c);
    return buffer_status(&list->changes);
}

/* Lists what changed from `old` to `now`. False if that is too much, or if `now` does not follow
 * from `old`: a restored backup may have the same revision number, but then with another id. */
static bool find_changes(database *db, const saved_world *old, const saved_world *now,
                         change_list *out)
{
    int64_t next = MAX(old->head.revision, 1), count = now->head.revision - old->head.revision;
    if (count <= 0 || count > MOST_REVISIONS || now->edition.base.id != old->edition.base.id)
        return false;
    for (sql_row *row =
             database_row(db,
                          "SELECT revision, id, changes FROM batches WHERE world = ? AND "
                          "revision BETWEEN ? AND ? AND octet_length(changes) <= ? ORDER BY 1",
                          "llli", now->id, next, now->head.revision, MOST_ENTRY_BYTES);
         row && column_integer(row, 0) == next; row = database_next(db, row), next++)
        if (next == old->head.revision
                ? column_integer(row, 1) != old->head.id
                : feed_visit_entries(column_text(row, 2), add_change, out) != STATUS_OK)
            return false;
    return next > now->head.revision;
}

static void notify_change(const store *s, const saved_world *w)
{
    if (s->options.on_change)
        s->options.on_change(s->options.context, w->history);
}

static status follow_world(store *s, database *db, const saved_world *now)
{
    saved_world old;
    bool is_known = catalog_find(s->catalog, now->name, &old);
    bool is_same = is_known && old.id == now->id && old.history == now->history;
    if (is_same && old.head.id == now->head.id && old.revocation == now->revocation)
        return STATUS_OK;

    loaded_recipe *r = is_same ? world_cached_recipe(&s->recipes, now) : NULL;
    change_list list = {r ? r->recipe.spacing : 0};
    bool knows_changes = r && (old.head.id == now->head.id || find_changes(db, &old, now, &list));
    status st = knows_changes ? STATUS_OK : catalog_reserve(s->catalog);
    if (knows_changes)
        catalog_follow(s->catalog, now, &r->recipe, &list.changes);
    else if (st == STATUS_OK)
        catalog_put(s->catalog, now);
    buffer_release(&list.changes);
    recipe_release(r);
    if (is_known)
        notify_change(s, &old);
    return st;
}

/* No name or hash holds a comma. */
static const char *join_keys(json_t *set, buffer *out)
{
    const char *key;
    json_t *value;
    json_object_foreach (set, key, value)
        buffer_printf(out, "%s%s", out->size ? "," : "", key);
    return out->failed ? NULL : (const char *)out->bytes;
}

static status follow_worlds(store *s, database *db, json_t *names, const char *joined)
{
    for (sql_row *row = database_row(db,
                                     WORLD_COLUMNS ", revocation" FROM_WORLDS
                                                   " WHERE name = ANY (string_to_array(?, ','))",
                                     "t", joined);
         row; row = database_next(db, row)) {
        saved_world w = world_from_row(row);
        w.revocation = column_integer(row, WORLD_COLUMN_COUNT);
        json_object_del(names, w.name);
        TRY(follow_world(s, db, &w));
    }
    TRY(db->failure);

    const char *name;
    json_t *unused;
    json_object_foreach (names, name, unused) {
        saved_world deleted;
        if (catalog_find(s->catalog, name, &deleted)) {
            catalog_remove(s->catalog, name);
            notify_change(s, &deleted);
        }
    }
    return STATUS_OK;
}

status catch_up_on_worlds(store *s, database *db, json_t *names)
{
    if (json_object_size(names) == 0)
        return STATUS_OK;
    buffer joined = {0};
    status st = join_keys(names, &joined) ? follow_worlds(s, db, names, (char *)joined.bytes)
                                          : STATUS_NO_MEMORY;
    buffer_release(&joined);
    return st;
}

/* A token that is remembered holds until any of its world's is deleted. It is looked up
 * again now and then all the same, as a restored backup may lack it. */
static bool is_token_current(store *s, const refresh_request *r)
{
    world_token t;
    saved_world w;
    return token_table_find(&s->tokens, r->token, &t) && r->world &&
           strcmp(r->world, t.world) == 0 && catalog_find(s->catalog, t.world, &w) &&
           w.id == t.world_id && w.revocation == t.revocation &&
           monotonic_ns() - t.found_ns < TOKEN_RECHECK_NS;
}

typedef struct {
    char text[2 * sizeof(token_hash) + 1];
} hash_digits;

static hash_digits digits_of(const token_hash *hash)
{
    hash_digits out = {""};
    for (size_t k = 0; k < 2 * sizeof *hash; k++)
        out.text[k] = "0123456789abcdef"[hash->bytes[k / 2] >> (k % 2 ? 0 : 4) & 15];
    return out;
}

/* Puts these tokens in the table, and removes from `hashes` each that it finds. */
static status follow_tokens(store *s, database *db, json_t *hashes, const char *joined)
{
    for (sql_row *row = database_row(db,
                                     TOKEN_COLUMNS ", revocation" FROM_TOKENS
                                                   " WHERE hash = ANY (ARRAY (SELECT decode("
                                                   "unnest(string_to_array(?, ',')), 'hex')))",
                                     "t", joined);
         row; row = database_next(db, row)) {
        world_token t;
        status st = token_from_row(row, &t);
        if (st == STATUS_INVALID)
            continue;
        TRY(st);
        t.revocation = column_integer(row, TOKEN_COLUMN_COUNT);
        t.found_ns = monotonic_ns();
        TRY(token_table_put(&s->tokens, &t));
        json_object_del(hashes, digits_of(&t.hash).text);
    }
    return db->failure;
}

status catch_up_on_tokens(store *s, database *db, const refresh_request *requests)
{
    json_t *unverified = json_object();
    buffer joined = {0};
    status st = unverified ? STATUS_OK : STATUS_NO_MEMORY;
    for (const refresh_request *r = requests; r && st == STATUS_OK; r = r->next)
        if (r->token && !is_token_current(s, r) &&
            json_object_set_new(unverified, digits_of(r->token).text, json_null()) != 0)
            st = STATUS_NO_MEMORY;

    if (st == STATUS_OK && json_object_size(unverified) > 0) {
        st = join_keys(unverified, &joined) ? follow_tokens(s, db, unverified, (char *)joined.bytes)
                                            : STATUS_NO_MEMORY;
        for (const refresh_request *r = requests; r && st == STATUS_OK; r = r->next)
            if (r->token && json_object_get(unverified, digits_of(r->token).text))
                token_table_remove(&s->tokens, r->token);
    }
    buffer_release(&joined);
    json_decref(unverified);
    return st;
}
