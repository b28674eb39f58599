/* server/target.c: splits first and decodes second, so that %2F and %26 stay inside their part.
 * A + stays a +, as 1e+5 is a number and no value has spaces. */
#include "server/target.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static status decode(char *part, problem *p)
{
    char *to = part;
    for (const char *from = part; *from; from++, to++) {
        if (*from != '%') {
            *to = *from;
        } else if (isxdigit((unsigned char)from[1]) && isxdigit((unsigned char)from[2])) {
            *to = (char)strtol((char[]){from[1], from[2], '\0'}, NULL, 16);
            from += 2;
        } else {
            return refuse(p, STATUS_INVALID, "the URL has a %% without two hex digits after it");
        }
        if ((unsigned char)*to < ' ' || (unsigned char)*to > '~')
            return refuse(p, STATUS_INVALID,
                          "the URL holds the byte 0x%02x, but only printable ASCII is allowed",
                          (unsigned char)*to);
    }
    *to = '\0';
    return STATUS_OK;
}

static status parse_query(target *t, char *query, problem *p)
{
    if (!(t->query = json_object()))
        return STATUS_NO_MEMORY;

    for (char *value; (value = strsep(&query, "&"));) {
        char *key = strsep(&value, "=");
        if (!key[0] && !value)
            continue;
        TRY(decode(key, p));
        if (value)
            TRY(decode(value, p));
        if (json_object_get(t->query, key))
            return refuse(p, STATUS_INVALID, "%s is given twice, but only once is allowed", key);
        if (json_object_set_new(t->query, key, json_string(value ? value : "")) != 0)
            return STATUS_NO_MEMORY;
    }
    return STATUS_OK;
}

/* A client that takes us for a proxy sends the whole URL (RFC 9112, 3.2.2). */
static const char *skip_origin(const char *raw)
{
    size_t scheme = !strncasecmp(raw, "http://", 7) ? 7 : !strncasecmp(raw, "https://", 8) ? 8 : 0;
    return scheme ? raw + scheme + strcspn(raw + scheme, "/?") : raw;
}

status target_parse(target *t, const char *raw, problem *p)
{
    size_t length = strlen(raw);
    t->segment_count = 0;
    t->query = NULL;
    if (length >= sizeof t->text)
        return refuse(p, STATUS_INVALID, "the URL has %zu bytes, but at most %d are allowed",
                      length, TARGET_MAX_SIZE - 1);
    const char *rest = skip_origin(raw);
    if (rest == raw && raw[0] != '/')
        return refuse(p, STATUS_INVALID, "the path must start with /");

    rest += *rest == '/';
    char *query = memcpy(t->text, rest, strlen(rest) + 1), *path = strsep(&query, "?");
    for (char *segment; (segment = strsep(&path, "/"));) {
        if (t->segment_count == TARGET_MAX_SEGMENTS)
            return refuse(p, STATUS_NOT_FOUND, "no path has that many parts");
        TRY(decode(segment, p));
        t->segments[t->segment_count++] = segment;
    }
    return query ? parse_query(t, query, p) : STATUS_OK;
}

void target_release(target *t)
{
    json_decref(t->query);
}
