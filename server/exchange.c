#include "server/exchange.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "config/document.h"
#include "config/reader.h"
#include "server/routes/route.h"

/* How long a job may hold a worker, if it can stop there. */
#define TURN_NS ((int64_t)5e6)

void exchange_drop_work(exchange *x)
{
    buffer_release(&x->request.body);
    buffer_release(&x->output);
    json_decref(x->body_json);
    x->body_json = NULL;
    pool_release(&x->work_pool);
    block_copy_release(&x->world.copy);
}

void exchange_release(exchange *x)
{
    exchange_drop_work(x);
    blob_release(x->reply.body);
    if (x->app)
        budget_hold(&x->app->budget, &x->claim, 0, NULL);
    target_release(&x->target);
    world_close(&x->world);
    pool_release(&x->pool);
}

const char *exchange_segment(const exchange *x, const char *name)
{
    size_t length = strlen(name);
    int segment = -1;
    for (const char *c = x->route->pattern; *c; c++) {
        segment += *c == '/';
        if (*c == '{' && strncmp(c + 1, name, length) == 0 && c[length + 1] == '}')
            return x->target.segments[segment];
    }
    return NULL;
}

status exchange_integer(exchange *x, const char *name, int64_t min, int64_t max, int64_t *out)
{
    const char *text = exchange_segment(x, name);
    char *end;
    *out = strtoll(text, &end, 10); /* Saturates, so the bounds catch an overflow. */
    if (end == text || *end || text[0] == ' ' || *out < min || *out > max)
        return refuse(&x->problem, STATUS_INVALID,
                      "%s is \"%.40s\", but must be a whole number from %" PRId64 " to %" PRId64,
                      name, text, min, max);
    return STATUS_OK;
}

status exchange_query(exchange *x, const schema *s, void *value)
{
    static const schema no_parameters = {0};
    reader r = {{&x->pool, .problem = &x->problem}, .from_text = true, .key_noun = "parameter"};
    TRY(reader_read(&r, s ? s : &no_parameters, x->target.query, value));
    x->query_fingerprint = r.fingerprint;
    return STATUS_OK;
}

status exchange_parse_body(exchange *x)
{
    status st =
        document_parse(x->request.body.bytes, x->request.body.size, &x->body_json, &x->problem);
    if (st != STATUS_OK)
        problem_locate(&x->problem, "the body");
    buffer_release(&x->request.body);
    return st;
}

status exchange_body(exchange *x, const schema *s, void *value)
{
    TRY(exchange_parse_body(x));
    reader r = {{&x->work_pool, .problem = &x->problem}, .no_fingerprint = true};
    status st = reader_read(&r, s, x->body_json, value);
    json_decref(x->body_json);
    x->body_json = NULL;
    return st;
}

void exchange_key(exchange *x, const void *identity, size_t size)
{
    digest context[] = {x->world.fingerprint,
                        x->query_fingerprint,
                        {(uint64_t)route_number(x->route), x->reply.gzip}};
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
    x->reply.key = (cache_key){key.high, key.low};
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
    if (!c->held && x->credential != CREDENTIAL_VALID)
        return budget_try(b, c);
    budget_hold(b, c, bytes, NULL);
    return true;
}

bool exchange_yields(exchange *x)
{
    if (monotonic_ns() - x->step_started_ns < TURN_NS)
        return false;
    x->phase = PHASE_CONTINUING;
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

static int append_to_buffer(const char *text, size_t size, void *out)
{
    buffer_append(out, text, size);
    return 0;
}

/* The fewest digits, from `digits` up, with which every real in json reads back as itself. jansson
 * has one precision for a document, and its default writes 0.1 as 0.10000000000000001. */
static int digits_for(json_t *json, int digits)
{
    const char *key;
    json_t *item;
    size_t index;
    json_object_foreach (json, key, item)
        digits = digits_for(item, digits);
    json_array_foreach (json, index, item)
        digits = digits_for(item, digits);

    for (char text[32]; json_is_real(json) && digits < 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, json_real_value(json));
        if (strtod(text, NULL) == json_real_value(json))
            break;
    }
    return digits;
}

status write_json(buffer *out, json_t *json)
{
    if (!json || json_dump_callback(json, append_to_buffer, out,
                                    JSON_COMPACT | JSON_REAL_PRECISION(digits_for(json, 15))) != 0)
        out->failed = true;
    json_decref(json);
    buffer_text(out, "\n");
    return buffer_status(out);
}

json_t *json_float(float value)
{
    char text[32];
    for (int digits = 6; digits <= 9; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtof(text, NULL) == value)
            break;
    }
    return json_real(strtod(text, NULL));
}
