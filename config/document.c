#include "config/document.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "config/json_mistakes.h"

#define MAX_DEPTH 32
#define MAX_VALUES 400000
#define READ_STEP ((size_t)1 << 16)

status document_refuse_unreadable(problem *p)
{
    switch (errno) {
    case EMFILE:
    case ENFILE:
        return refuse(p, STATUS_BUSY, "the server has too many files open; try again shortly");
    case ENOMEM:
        return STATUS_NO_MEMORY;
    case EIO:
    case ESTALE:
        return refuse(p, STATUS_FAILED, "a file cannot be read: %s", strerror(errno));
    default:
        return refuse(p, errno == ENOENT ? STATUS_NOT_FOUND : STATUS_INVALID, "cannot be read: %s",
                      strerror(errno));
    }
}

static status read_all(FILE *file, size_t max_size, buffer *out, struct stat *seen, problem *p)
{
    if (fstat(fileno(file), seen) != 0)
        return document_refuse_unreadable(p);

    while ((size_t)seen->st_size <= max_size && out->size <= max_size) {
        uint8_t *end = buffer_reserve(out, READ_STEP);
        if (!end)
            return STATUS_NO_MEMORY;
        out->size += fread(end, 1, READ_STEP, file);
        if (ferror(file))
            return document_refuse_unreadable(p);
        if (feof(file))
            return STATUS_OK;
    }
    return refuse(p, STATUS_INVALID, "is larger than the %zu MB that are allowed", max_size >> 20);
}

status document_read_file(const char *path, size_t max_size, buffer *out, struct stat *seen,
                          problem *p)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return document_refuse_unreadable(p);
    status st = read_all(file, max_size, out, seen ? seen : &(struct stat){0}, p);
    fclose(file);
    return st;
}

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

    json_error_t error;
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

status document_load(const char *path, size_t max_size, json_t **out, struct stat *seen, problem *p)
{
    buffer text = {0};
    status st = document_read_file(path, max_size, &text, seen, p);
    if (st == STATUS_OK)
        st = document_parse(text.bytes, text.size, out, p);
    buffer_release(&text);
    return st;
}
