#include "server/request/access.h"

#include <inttypes.h>
#include <string.h>

#define DAY_MS ((int64_t)86400e3)

static void identify(exchange *x, const char *given)
{
    x->credential = x->app->trusts_all ? CREDENTIAL_SERVER : CREDENTIAL_NONE;
    if (!given || x->app->trusts_all)
        return;

    token_hash hash = token_hash_of(given);
    x->credential = token_hashes_match(&hash, &x->app->token) ? CREDENTIAL_SERVER
                    : token_table_find(store_tokens(x->app->store), &hash, &x->token)
                        ? CREDENTIAL_WORLD
                        : CREDENTIAL_WRONG;
}

/* The header tells a client that another token would help, and not a smaller edit (RFC 6750). */
static status forbid(exchange *x, const char *why)
{
    TRY(reply_header(x, "WWW-Authenticate", "Bearer error=\"insufficient_scope\""));
    return refuse(&x->problem, STATUS_FORBIDDEN, "%s", why);
}

status access_require(exchange *x, access_level needed)
{
    if (x->credential == CREDENTIAL_SERVER)
        return STATUS_OK;
    if (x->credential == CREDENTIAL_NONE)
        return needed == ACCESS_ANYONE ? STATUS_OK : STATUS_UNAUTHORIZED;
    if (x->credential == CREDENTIAL_WRONG)
        return refuse_ended_token(&x->problem);

    const char *name = exchange_segment(x, "world");
    if (needed == ACCESS_SERVER)
        return forbid(x, "this needs the server's token, and a world's will not do");
    if (!name || strcmp(name, x->token.world) != 0)
        return forbid(x, "this token is for another world");
    if (needed == ACCESS_SEED && !x->token.sees_seed)
        return forbid(x,
                      "this needs the world's seed, and so a token that was made with sees_seed");
    return STATUS_OK;
}

bool access_sees_seed(const exchange *x)
{
    return x->credential == CREDENTIAL_SERVER ||
           (x->credential == CREDENTIAL_WORLD && x->token.sees_seed);
}

/* Takes `edits` from the token's allowance, less those that were `paid` on admission. A retry pays
 * those again, so Retry-After covers them too. */
static status spend(exchange *x, size_t edits, size_t paid)
{
    double rate = x->token.edits_per_minute;
    int64_t wait_ns = token_table_spend(store_tokens(x->app->store), &x->token.hash, edits - paid,
                                        monotonic_ns());
    if (wait_ns == 0)
        return STATUS_OK;

    wait_ns += (int64_t)((double)paid * 60 * SECOND_NS / rate);
    int64_t seconds = (wait_ns + SECOND_NS - 1) / SECOND_NS;
    TRY(reply_header(x, "Retry-After", "%" PRId64, seconds));
    return refuse(&x->problem, STATUS_RATE_LIMITED,
                  "this token may make %g edits a minute; try again in %" PRId64 " s", rate,
                  seconds);
}

status access_admit(exchange *x)
{
    const char *given = token_in_header(x->request.authorization);
    identify(x, given);

    /* An open route ignores a wrong token in two cases. If it is of no saved world, any node may
     * serve it, even one that knows no tokens. And a token without our prefix may be a proxy's. */
    const char *name = exchange_segment(x, "world");
    bool is_foreign = x->credential == CREDENTIAL_WRONG && !token_has_world_prefix(given);
    if (x->route->access == ACCESS_ANYONE && (!name || names_seed_world(name) || is_foreign))
        return STATUS_OK;

    TRY(access_require(x, x->route->access));
    return x->credential == CREDENTIAL_WORLD && x->route->threads == WRITERS ? spend(x, 1, 0)
                                                                             : STATUS_OK;
}

status access_count_edits(exchange *x, size_t edits)
{
    if (x->credential != CREDENTIAL_WORLD || edits <= 1)
        return STATUS_OK;
    if ((double)edits > x->token.edits_per_minute)
        return refuse(&x->problem, STATUS_FORBIDDEN,
                      "the batch has %zu edits, but this token may make %g a minute; split it",
                      edits, x->token.edits_per_minute);
    return spend(x, edits, 1);
}

status access_confirm(exchange *x)
{
    return x->credential != CREDENTIAL_WORLD ||
                   token_table_find(store_tokens(x->app->store), &x->token.hash, NULL)
               ? STATUS_OK
               : refuse_ended_token(&x->problem);
}

/* No wait lasts a day, and centuries would overflow. */
int64_t access_deadline_ns(const exchange *x)
{
    if (x->credential != CREDENTIAL_WORLD)
        return NO_DEADLINE;
    int64_t left_ms = x->token.expires_ms - unix_ms();
    return left_ms > DAY_MS ? NO_DEADLINE : monotonic_ns() + left_ms * MILLISECOND_NS;
}
