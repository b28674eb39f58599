/* server/routes/tokens.c: making, listing and deleting a world's tokens. */
#include "server/store/tokens.h"

#include <string.h>

#include "server/request/route.h"

#define MAX_TOKEN_BODY_BYTES ((size_t)8 << 10)

static status plan_tokens(exchange *x)
{
    const char *name = exchange_segment(x, "world");
    if (names_seed_world(name))
        return refuse(
            &x->problem, STATUS_INVALID,
            "\"%.140s\" is a seed world, which anyone may read and nobody can edit, so it "
            "has no tokens",
            name);
    return plan_json(x);
}

static status produce_list(exchange *x, work *w, buffer *out)
{
    (void)w;
    return tokens_list(&x->world.saved, out);
}

static status produce_create(exchange *x, work *w, buffer *out)
{
    (void)w;
    TRY(exchange_parse_body(x));
    x->reply.code = 201;
    return tokens_create(x->app->store, exchange_segment(x, "world"), x->body_json, out,
                         &x->problem);
}

/* An edit that is under way finds the token gone when it commits. Its long polls are woken to find
 * the same, and the others go back to wait. */
static status produce_delete(exchange *x, work *w, buffer *out)
{
    saved_world owner;
    (void)w, (void)out;
    TRY(tokens_delete(x->app->store, exchange_segment(x, "world"), exchange_segment(x, "id"),
                      &owner, &x->problem));
    long_polls_wake(&x->app->polls, owner.history);
    x->reply.code = 204;
    x->reply.media_type = NULL;
    return STATUS_OK;
}

const route token_list_route = {{"GET", "/v1/worlds/{world}/tokens", "List a saved world's tokens"},
                                plan_tokens,
                                produce_list,
                                .access = ACCESS_SERVER};
const route create_token_route = {{"POST", "/v1/worlds/{world}/tokens",
                                   "Make a token for one saved world",
                                   .body = &token_request_schema},
                                  plan_tokens,
                                  produce_create,
                                  .max_body_bytes = MAX_TOKEN_BODY_BYTES,
                                  .threads = WRITERS,
                                  .skips_turns = true,
                                  .access = ACCESS_SERVER};
const route delete_token_route = {
    {"DELETE", "/v1/worlds/{world}/tokens/{id}", "End a world's token at once"},
    plan_tokens,
    produce_delete,
    .threads = WRITERS,
    .skips_turns = true,
    .access = ACCESS_SERVER};
