#include "core/schema/scalar.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/ascii.h"

#define EXACT_INTEGERS 9007199254740992.0

bool is_name(const char *text)
{
    size_t length =
        strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");
    return length > 0 && length < NAME_SIZE && !text[length];
}

status seed_check(const char *seed, problem *p)
{
    return is_name(seed)
               ? STATUS_OK
               : refuse(p, STATUS_INVALID,
                        "the seed is \"%.80s\", but must be 1 to 64 of A-Z a-z 0-9 _ -", seed);
}

/* Reads a decimal number, and points `rest` at what follows it. NAN if there is none. */
static double leading_number(const char *text, const char **rest)
{
    char *end;
    double value = strtod(text, &end);
    *rest = end;
    return end > text && strspn(text, "0123456789+-.eE") >= (size_t)(end - text) ? value : NAN;
}

status pair_parse(const char *name, const char *text, double *x, double *z, problem *p)
{
    const char *rest;
    *x = leading_number(text, &rest);
    *z = *rest == ',' ? leading_number(rest + 1 + (rest[1] == ' '), &rest) : NAN;
    if (!*rest && isfinite(*x) && isfinite(*z))
        return STATUS_OK;
    return refuse(p, STATUS_INVALID,
                  "%s is \"%.60s\", but must be X,Z in metres, such as 1500,-200", name, text);
}

static double number_of(const json_t *json, bool from_text)
{
    if (json_is_number(json))
        return json_number_value(json);
    if (!from_text || !json_is_string(json))
        return NAN;
    const char *rest;
    double value = leading_number(json_string_value(json), &rest);
    return *rest ? NAN : value;
}

static double bytes_of(const json_t *json)
{
    static const struct {
        const char *name;
        double bytes;
    } units[] = {{"", 1},       {"B", 1},        {"kB", 1e3},     {"MB", 1e6},    {"GB", 1e9},
                 {"TB", 1e12},  {"k", 1e3},      {"M", 1e6},      {"G", 1e9},     {"T", 1e12},
                 {"KiB", 1024}, {"MiB", 0x1p20}, {"GiB", 0x1p30}, {"TiB", 0x1p40}};

    if (!json_is_string(json))
        return number_of(json, false);
    const char *unit;
    double value = leading_number(json_string_value(json), &unit);
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (ascii_same(unit + (*unit == ' '), units[i].name, SIZE_MAX))
            return floor(value * units[i].bytes);
    return NAN;
}

static double index_of(const char *const *names, const char *text)
{
    for (int i = 0; text && names[i]; i++)
        if (strcmp(text, names[i]) == 0)
            return i;
    return NAN;
}

static double flag_of(const json_t *json, bool from_text)
{
    static const char *const words[] = {"0", "1", "false", "true", NULL};
    if (json_is_boolean(json))
        return json_is_true(json);
    if (!from_text || !json_is_string(json))
        return number_of(json, false);
    double index = index_of(words, json_string_value(json));
    return index >= 2 ? index - 2 : index;
}

static void put_number(const field *f, double value, void *slot)
{
    value += 0.0; /* -0 becomes 0. */
    if (f->type == FIELD_FLAG)
        *(bool *)slot = value != 0;
    else if (f->type == FIELD_NUMBER && f->size == sizeof(float))
        *(float *)slot = (float)value;
    else if (f->type == FIELD_NUMBER)
        *(double *)slot = value;
    else if (f->size == sizeof(int))
        *(int *)slot = (int)value;
    else
        *(int64_t *)slot = (int64_t)value;
}

static bool store_between(const field *f, double value, double min, double max, void *slot)
{
    if (!(value >= min && value <= max) || (f->type != FIELD_NUMBER && value != floor(value)))
        return false;
    put_number(f, value, slot);
    return true;
}

/* 42, 42.0 and "42" are one name. */
static bool store_name(const json_t *json, char *name)
{
    double real = json_real_value(json);
    if (json_is_integer(json))
        snprintf(name, NAME_SIZE, "%" JSON_INTEGER_FORMAT, json_integer_value(json));
    else if (json_is_real(json) && real == floor(real) && fabs(real) < EXACT_INTEGERS)
        snprintf(name, NAME_SIZE, "%.0f", real);
    else if (json_is_string(json) && is_name(json_string_value(json)))
        snprintf(name, NAME_SIZE, "%s", json_string_value(json));
    return name[0];
}

static bool store_color(const char *text, float rgb[3])
{
    if (!text || text[0] != '#' || strspn(text + 1, "0123456789abcdefABCDEF") != 6 || text[7])
        return false;
    long packed = strtol(text + 1, NULL, 16);
    for (int c = 0; c < 3; c++)
        rgb[c] = (float)(packed >> (16 - 8 * c) & 255) / 255;
    return true;
}

bool scalar_store(const field *f, const json_t *json, bool from_text, void *slot)
{
    const char *text = json_string_value(json);
    switch (f->type) {
    case FIELD_NUMBER:
    case FIELD_INTEGER:
        return store_between(f, number_of(json, from_text), f->min, f->max, slot);
    case FIELD_BYTES:
        return store_between(f, bytes_of(json), 0, EXACT_INTEGERS, slot);
    case FIELD_FLAG:
        return store_between(f, flag_of(json, from_text), 0, 1, slot);
    case FIELD_CHOICE:
        return store_between(f, index_of(f->choices, text), 0, INFINITY, slot);
    case FIELD_NAME:
        return store_name(json, slot);
    case FIELD_COLOR:
        return store_color(text, slot);
    case FIELD_TEXT:
        return (*(const char **)slot = text);
    default:
        return false;
    }
}

void scalar_store_default(const field *f, void *slot)
{
    if (f->type == FIELD_TEXT)
        *(const char **)slot = f->fallback_text;
    else if (f->type != FIELD_NAME && f->type != FIELD_COLOR)
        put_number(f, f->fallback, slot);
}
