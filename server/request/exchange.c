#include "server/request/exchange.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void exchange_drop_work(exchange *x)
{
    buffer_release(&x->request.body);
    buffer_release(&x->output);
    json_decref(x->body_json);
    x->body_json = NULL;
    request_release(&x->product);
    block_copy_release(&x->world.copy);
}

void exchange_unplan(exchange *x)
{
    /* The next plan makes its own claim. One that is for the body stays, as the body does. */
    if (x->product.peak_bytes) {
        budget_hold(&x->app->budget, &x->claim, 0, NULL);
        x->claim = (claim){0};
    }
    world_close(&x->world);
    request_release(&x->product);
    buffer_release(&x->output);
    x->world = (open_world){0};
    x->product = (product_request){0};
    x->reach = (edit_reach){0};
    x->reply = (reply){200, .revision = NO_REVISION};
    memset(x->plan, 0, sizeof x->plan);
}

void exchange_release(exchange *x)
{
    exchange_drop_work(x);
    blob_release(x->reply.body);
    if (x->app)
        budget_hold(&x->app->budget, &x->claim, 0, NULL);
    url_release(&x->url);
    world_close(&x->world);
    pool_release(&x->pool);
}

status exchange_query(exchange *x, const schema *s, void *value)
{
    return url_read_query(&x->url, s, value, &x->pool, &(digest){0}, &x->problem);
}

status exchange_parse_body(exchange *x)
{
    status st = document_parse_body(&x->request.body, &x->body_json, &x->problem);
    buffer_release(&x->request.body);
    return st;
}

void exchange_key(exchange *x, const void *identity, size_t size)
{
    digest context[] = {x->world.fingerprint,
                        {(uint64_t)(x->route - x->app->routes), x->reply.gzip}};
    x->reply.unedited_key =
        digest_bytes(digest_bytes(x->app->build, context, sizeof context), identity, size);
    x->reply.is_cacheable = true;
}

status exchange_stamp(exchange *x)
{
    const snapshot *saved = &x->world.saved;
    digest key = x->reply.unedited_key;
    if (world_is_saved(&x->world)) {
        batch_stamp stamp;
        TRY(snapshot_stamp(saved, x->app->store, &x->reach, &stamp));
        key = digest_bytes(key, &stamp, sizeof stamp);
    }
    x->reply.key = key;
    x->reply.has_key = true;
    x->reply.revision = x->world.loaded ? saved->world.head.revision : NO_REVISION;
    return STATUS_OK;
}

bool exchange_claim(exchange *x, budget_account account, size_t bytes)
{
    budget *b = &x->app->budget;
    claim *c = &x->claim;
    if (c->held < bytes)
        budget_hold(b, c, 0, NULL);
    c->account = account;
    c->wanted = bytes;
    if (!c->held && x->credential != CREDENTIAL_SERVER)
        return budget_try(b, c);
    budget_hold(b, c, bytes, NULL);
    return true;
}

/* Whether an Accept-Encoding header gives gzip, or else "*", a weight above zero. */
static bool accepts_gzip(const char *accepted)
{
    const char *coding = accepted ? strcasestr(accepted, "gzip") : NULL;
    if (!coding && !(accepted && (coding = strchr(accepted, '*'))))
        return false;
    const char *weight = coding + strcspn(coding, "=,");
    return *weight != '=' || strtod(weight + 1, NULL) > 0;
}

void reply_type(exchange *x, const char *media_type, bool compresses)
{
    x->reply.media_type = media_type;
    x->reply.compresses = compresses;
    x->reply.gzip = compresses && accepts_gzip(x->request.accept_encoding);
}

status reply_header(exchange *x, const char *name, const char *format, ...)
{
    header **link = &x->reply.headers;
    while (*link && strcmp((*link)->name, name) != 0)
        link = &(*link)->next;
    if (!*link && !(*link = pool_alloc(&x->pool, sizeof **link)))
        return STATUS_NO_MEMORY;
    (*link)->name = name;

    va_list arguments;
    va_start(arguments, format);
    vsnprintf((*link)->value, sizeof(*link)->value, format, arguments);
    va_end(arguments);
    return STATUS_OK;
}

status reply_body(exchange *x, buffer *bytes, uint32_t tag)
{
    TRY(buffer_status(bytes));

    /* The caches count sizes, so spare capacity would be memory that nobody counts. */
    uint8_t *fitted = realloc(bytes->bytes, bytes->size + 1);
    if (!fitted)
        return STATUS_NO_MEMORY;
    blob_release(x->reply.body);
    x->reply.body = blob_adopt(fitted, bytes->size, tag);
    *bytes = (buffer){0};
    return x->reply.body ? STATUS_OK : STATUS_NO_MEMORY;
}
