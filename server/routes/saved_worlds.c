/* server/routes/saved_worlds.c: making, listing, editing and deleting saved worlds. */
#include <stdio.h>
#include <string.h>

#include "core/history/undo.h"
#include "server/request/access.h"
#include "server/request/route.h"
#include "server/store/deleting.h"
#include "server/store/editing.h"
#include "server/store/making.h"

#define MAX_IDEMPOTENCY_KEY 200

static status produce_list(exchange *x, work *w, buffer *out)
{
    (void)w;
    return store_list(x->app->store, out, &x->problem);
}

static status produce_put(exchange *x, work *w, buffer *out)
{
    const char *name = exchange_segment(x, "world");
    saved_world made;
    bool created;
    (void)w;
    TRY(exchange_parse_body(x));
    TRY(store_put(x->app->store, x->app->recipes, name, x->body_json, &made, &created,
                  &x->problem));
    x->reply.code = created ? 201 : 200;
    return document_write(out, json_pack("{s:s, s:s, s:I}", "name", name, "seed", made.seed,
                                         "revision", (json_int_t)made.head.revision));
}

static status plan_change(exchange *x)
{
    const char *name = exchange_segment(x, "world"), *key = x->request.idempotency_key;
    if (names_seed_world(name))
        return refuse(&x->problem, STATUS_INVALID,
                      "\"%.140s\" is a seed world, which never changes; PUT a saved world with its "
                      "recipe and seed",
                      name);
    if (key && (!key[0] || strlen(key) > MAX_IDEMPOTENCY_KEY))
        return refuse(&x->problem, STATUS_INVALID,
                      "Idempotency-Key has %zu bytes, but must have 1 to %d", strlen(key),
                      MAX_IDEMPOTENCY_KEY);
    return plan_json(x);
}

typedef struct {
    char text[MAX_AUTHOR_BYTES + 1 + MAX_IDEMPOTENCY_KEY + 1];
} scoped_key;

/* Each author has their own keys. No header holds a newline, so none can pose as another's. */
static editor editor_of(const exchange *x, scoped_key *room)
{
    const char *key = x->request.idempotency_key;
    if (x->credential != CREDENTIAL_WORLD)
        return (editor){.idempotency_key = key};
    if (key)
        snprintf(room->text, sizeof room->text, "%s\n%s", x->token.author, key);
    return (editor){&x->token, key ? room->text : NULL,
                    (int)(1000 * x->app->settings->queue_timeout)};
}

static status revise(exchange *x, work *w, buffer *out, status (*store_it)(edit_request *asked))
{
    app *a = x->app;
    editor who = editor_of(x, &(scoped_key){0});
    TRY(exchange_parse_body(x));
    TRY(access_count_edits(x, json_array_size(json_object_get(x->body_json, "edits"))));
    edit_request asked = {a->store,     a->recipes, w,   exchange_segment(x, "world"),
                          x->body_json, who,        out, &x->problem};
    status st = store_it(&asked);
    if (st == STATUS_OK)
        long_polls_wake(&a->polls, asked.history);
    if (asked.leaves_garbage)
        store_purge(a->store, &a->is_stopping);
    return st;
}

static status produce_edits(exchange *x, work *w, buffer *out)
{
    return revise(x, w, out, store_edit);
}

static status produce_undo(exchange *x, work *w, buffer *out)
{
    return revise(x, w, out, store_undo);
}

static status produce_patch(exchange *x, work *w, buffer *out)
{
    return revise(x, w, out, store_change_recipe);
}

static status produce_delete(exchange *x, work *w, buffer *out)
{
    const char *name = exchange_segment(x, "world");
    saved_world deleted;
    (void)w, (void)out;
    TRY(store_delete(x->app->store, name, &deleted, &x->problem));
    long_polls_wake(&x->app->polls, deleted.history);
    store_purge(x->app->store, &x->app->is_stopping);
    x->reply.code = 204;
    x->reply.media_type = NULL;
    return STATUS_OK;
}

#define WRITES(level) .threads = WRITERS, .access = (level)

const route world_list_route = {{"GET", "/v1/worlds", "List the saved worlds"},
                                plan_json,
                                produce_list,
                                .access = ACCESS_SERVER};
const route put_world_route = {
    {"PUT", "/v1/worlds/{world}", "Make a saved world", .body = &world_request_schema},
    plan_change,
    produce_put,
    .max_body_bytes = RECIPE_MAX_BYTES,
    WRITES(ACCESS_SERVER)};
const route edits_route = {
    {"POST", "/v1/worlds/{world}/edits", "Edit a saved world", .body = &edit_batch_schema},
    plan_change,
    produce_edits,
    WRITES(ACCESS_WORLD)};
const route undo_route = {
    {"POST", "/v1/worlds/{world}/undo", "Take batches back", .body = &undo_schema},
    plan_change,
    produce_undo,
    WRITES(ACCESS_WORLD)};
const route patch_world_route = {{"PATCH", "/v1/worlds/{world}",
                                  "Give a saved world another recipe",
                                  .body = &recipe_change_schema},
                                 plan_change,
                                 produce_patch,
                                 .max_body_bytes = RECIPE_MAX_BYTES,
                                 WRITES(ACCESS_SERVER)};
const route delete_world_route = {{"DELETE", "/v1/worlds/{world}", "Delete a saved world"},
                                  plan_change,
                                  produce_delete,
                                  WRITES(ACCESS_SERVER)};
