/* server/commands/output.h: where a command's result goes. A file is whole, or else removed. */
#pragma once
#include <stdbool.h>
#include <stdio.h>

#include "core/base/status.h"

typedef struct {
    const char *path; /* NULL for standard output. */
    FILE *file;
    int error; /* The first errno. */
} output;

/* `error` is an errno. */
status refuse_unwritable(const char *path, int error, problem *p);

output output_open(const char *path);

/* False if this or anything before it failed. */
bool output_write(output *o, const void *bytes, size_t size);

/* `st` says how the making of the bytes went. Returns that, unless the writing failed. */
status output_close(output *o, status st, problem *p);
