#include "server/exchange.h"

#include <assert.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "config/document.h"
#include "config/reader.h"
#include "server/routes/route.h"

void exchange_release(exchange *x)
{
    if (x->app)
        in_flight_give_back(&x->app->in_flight, &x->share);
    buffer_release(&x->request.body);
    blob_release(x->reply.body);
    json_decref(x->body_json);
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
    reader r = {{&x->pool, .problem = &x->problem}, .no_fingerprint = true};
    return reader_read(&r, s, x->body_json, value);
}

void exchange_key(exchange *x, const void *identity, size_t size)
{
    digest context[] = {x->world.fingerprint,
                        x->query_fingerprint,
                        {(uint64_t)route_number(x->route), x->reply.gzip}};
    digest key = digest_bytes(digest_bytes(x->app->build, context, sizeof context), identity, size);
    x->reply.key = (cache_key){key.high, key.low};
    x->reply.has_key = true;
    x->reply.cache_control = x->world.loaded ? world_cache_control(&x->world) : "no-cache";
}

status exchange_stamp(exchange *x)
{
    const snapshot *saved = &x->world.saved;
    if (!world_is_saved(&x->world)) {
        reply_header(x, "X-Revision", "0");
        return STATUS_OK;
    }
    batch_stamp stamp;
    TRY(snapshot_stamp(saved, x->app->store, &x->reach, &stamp));
    digest key = digest_bytes((digest){x->reply.key.high, x->reply.key.low}, &stamp, sizeof stamp);
    x->reply.key = (cache_key){key.high, key.low};
    reply_header(x, "X-Revision", "%" PRId64, saved->world.head.revision);
    return STATUS_OK;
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

void reply_header(exchange *x, const char *name, const char *format, ...)
{
    reply *r = &x->reply;
    int i = 0;
    while (i < r->header_count && strcmp(r->headers[i].name, name) != 0)
        i++;
    assert(i < (int)COUNT_OF(r->headers));
    r->header_count = MAX(r->header_count, i + 1);
    r->headers[i].name = name;

    va_list arguments;
    va_start(arguments, format);
    vsnprintf(r->headers[i].value, sizeof r->headers[i].value, format, arguments);
    va_end(arguments);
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

status write_json(buffer *out, json_t *json)
{
    if (!json || json_dump_callback(json, append_to_buffer, out,
                                    JSON_COMPACT | JSON_REAL_PRECISION(15)) != 0)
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
