/* core/schema/url.c: splits first and decodes second, so that %2F and %26 stay inside their
 * part. A + stays a +, as 1e+5 is a number and no value has spaces. */
#include "core/schema/url.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/schema/reader.h"

/* Ends the text at its first separator, and points *rest after that, or at NULL if there is none.
 * Gives the text. It is strsep, which Windows lacks. */
static char *cut(char **rest, char separator)
{
    char *text = *rest;
    if (text && (*rest = strchr(text, separator)))
        *(*rest)++ = '\0';
    return text;
}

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

static status parse_query(url *u, char *query, problem *p)
{
    if (!(u->query = json_object()))
        return STATUS_NO_MEMORY;

    for (char *value; (value = cut(&query, '&'));) {
        char *key = cut(&value, '=');
        if (!key[0] && !value)
            continue;
        TRY(decode(key, p));
        if (value)
            TRY(decode(value, p));
        if (json_object_get(u->query, key))
            return refuse(p, STATUS_INVALID, "%s is given twice, but only once is allowed", key);
        if (json_object_set_new(u->query, key, json_string(value ? value : "")) != 0)
            return STATUS_NO_MEMORY;
    }
    return STATUS_OK;
}

status url_parse(url *u, const char *raw, problem *p)
{
    size_t length = strlen(raw);
    u->segment_count = 0;
    u->query = NULL;
    if (length >= sizeof u->text)
        return refuse(p, STATUS_INVALID, "the URL has %zu bytes, but at most %d are allowed",
                      length, URL_MAX_SIZE - 1);

    raw += *raw == '/';
    char *query = memcpy(u->text, raw, strlen(raw) + 1), *path = cut(&query, '?');
    for (char *segment; (segment = cut(&path, '/'));) {
        if (u->segment_count == URL_MAX_SEGMENTS)
            return refuse(p, STATUS_NOT_FOUND, "no path has that many parts");
        TRY(decode(segment, p));
        u->segments[u->segment_count++] = segment;
    }
    return query ? parse_query(u, query, p) : STATUS_OK;
}

void url_release(url *u)
{
    json_decref(u->query);
}

/* What must stand in a segment: all of a plain part, or what follows a {name}. */
typedef struct {
    bool is_named;
    const char *text;
    size_t length;
} literal;

static literal next_literal(const char **pattern)
{
    literal l = {(*pattern)[1] == '{', .text = *pattern + 1};
    if (l.is_named)
        l.text = strchr(l.text, '}') + 1;
    *pattern = l.text + strcspn(l.text, "/");
    l.length = (size_t)(*pattern - l.text);
    return l;
}

bool url_matches(const url *u, const char *pattern)
{
    int i = 0;
    for (; *pattern && i < u->segment_count; i++) {
        literal l = next_literal(&pattern);
        size_t length = strlen(u->segments[i]);
        if ((l.is_named ? length <= l.length : length != l.length) ||
            memcmp(u->segments[i] + length - l.length, l.text, l.length) != 0)
            return false;
    }
    return !*pattern && i == u->segment_count;
}

/* Leaves "7" of "7.png", where the pattern is "{y}.png". */
void url_bind(url *u, const char *pattern)
{
    u->pattern = pattern;
    for (int i = 0; *pattern; i++) {
        literal l = next_literal(&pattern);
        if (l.is_named && l.length)
            u->segments[i][strlen(u->segments[i]) - l.length] = '\0';
    }
}

const char *url_segment(const url *u, const char *name)
{
    size_t length = strlen(name);
    int segment = -1;
    for (const char *c = u->pattern; *c; c++) {
        segment += *c == '/';
        if (*c == '{' && strncmp(c + 1, name, length) == 0 && c[length + 1] == '}')
            return u->segments[segment];
    }
    return NULL;
}

status url_integer(const url *u, const char *name, int64_t min, int64_t max, int64_t *out,
                   problem *p)
{
    const char *text = url_segment(u, name);
    char *end;
    *out = strtoll(text, &end, 10); /* Saturates, so the bounds catch an overflow. */
    if (end == text || *end || text[0] == ' ' || *out < min || *out > max)
        return refuse(p, STATUS_INVALID,
                      "%s is \"%.40s\", but must be a whole number from %" PRId64 " to %" PRId64,
                      name, text, min, max);
    return STATUS_OK;
}

status url_read_query(const url *u, const schema *s, void *value, pool *memory, digest *fingerprint,
                      problem *p)
{
    static const schema no_parameters = {0};
    reader r = {{memory, .problem = p}, .from_text = true, .key_noun = "parameter"};
    TRY(reader_read(&r, s ? s : &no_parameters, u->query, value));
    *fingerprint = r.fingerprint;
    return STATUS_OK;
}
