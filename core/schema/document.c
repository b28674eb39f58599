#include "core/schema/document.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/schema/json_mistakes.h"

#define MAX_DEPTH 32
#define MAX_VALUES 400000

/* A parsed value takes many times the memory of its text, so they are counted first. */
static status check_shape(const uint8_t *next, const uint8_t *end, problem *p)
{
    int depth = 0, values = 0;
    for (bool quoted = false; next < end; next++) {
        if (*next == '"')
            quoted = !quoted;
        else if (quoted)
            next += *next == '\\' && next + 1 < end;
        else if (*next == ']' || *next == '}')
            depth--;
        else if (*next == ',' || *next == '[' || *next == '{')
            depth += *next != ',', values++;

        if (depth > MAX_DEPTH)
            return refuse(p, STATUS_INVALID,
                          "is nested more than %d deep, which is the most allowed", MAX_DEPTH);
        if (values > MAX_VALUES)
            return refuse(p, STATUS_INVALID, "has more than %d values, which is the most allowed",
                          MAX_VALUES);
    }
    return STATUS_OK;
}

status document_parse(const uint8_t *bytes, size_t size, json_t **out, problem *p)
{
    if (size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0)
        bytes += 3, size -= 3;
    if (size == 0)
        return refuse(p, STATUS_INVALID, "is empty, but must be a JSON object");

    TRY(check_shape(bytes, bytes + size, p));

    /* Unless the program has seeded jansson's hashing, jansson would open /dev/urandom to do so.
     * The system places each stack at random. */
    json_error_t error;
    json_object_seed((uint32_t)((uintptr_t)&error >> 4) | 1);
    *out = json_loadb((const char *)bytes, size, JSON_REJECT_DUPLICATES, &error);
    if (*out)
        return STATUS_OK;
    if (json_error_code(&error) == json_error_invalid_utf8 || memchr(bytes, 0, size))
        return refuse(p, STATUS_INVALID, "line %d: is not UTF-8 text; save it as UTF-8",
                      error.line);
    if (json_error_code(&error) == json_error_out_of_memory)
        return STATUS_NO_MEMORY;
    if (json_error_code(&error) == json_error_numeric_overflow)
        return refuse(
            p, STATUS_INVALID,
            "line %d, column %d: the number is too large, as a whole one must lie between "
            "-2^63 and 2^63; if it is a seed, put it in quotes to make it a string",
            error.line, error.column);
    const char *mistake = json_mistake((const char *)bytes, size, &error);
    return refuse(p, STATUS_INVALID, "line %d, column %d: is not JSON: %s", error.line,
                  error.column, mistake ? mistake : error.text);
}

status document_parse_body(const buffer *body, json_t **out, problem *p)
{
    status st = document_parse(body->bytes, body->size, out, p);
    if (st != STATUS_OK)
        problem_locate(p, "the body");
    return st;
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

void document_append(buffer *out, json_t *json)
{
    if (!json || json_dump_callback(json, append_to_buffer, out,
                                    JSON_COMPACT | JSON_ENCODE_ANY |
                                        JSON_REAL_PRECISION(digits_for(json, 15))) != 0)
        out->failed = true;
    json_decref(json);
}

status document_write(buffer *out, json_t *json)
{
    document_append(out, json);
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

/* A detail that was cut short may end inside a character, which JSON cannot hold. */
json_t *json_of_problem(const problem *p, status st)
{
    const char *text = problem_text(p, st);
    char copy[sizeof(problem)];
    json_t *string = json_string(text);
    if (string)
        return string;
    for (size_t i = 0; (copy[i] = text[i]); i++)
        if (text[i] & 0x80)
            copy[i] = '?';
    return json_string(copy);
}
