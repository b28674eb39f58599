/* server/commands/invocation.h: reads a command line. A setting comes from a flag, or else from a
 * TERRAIND_* variable, or else from a JSON file. */
#pragma once
#include <jansson.h>

#include "config/settings.h"
#include "core/base/buffer.h"

#define MAX_OPERANDS 256

/* A command line. It owns the texts of the settings and of the command's own options. */
typedef struct {
    settings settings;
    const char *operands[MAX_OPERANDS];
    int operand_count;

    json_t *values;
    pool pool;
} invocation;

/* `options` is a zeroed struct of own_schema, the command's own flags, which may be NULL. Release
 * the invocation whatever the result. */
status invocation_read(invocation *inv, char *const *arguments, const schema *own_schema,
                       void *options, problem *p);
void invocation_release(invocation *inv);

/* Appends a paragraph of --help for each flag. */
void flags_describe(buffer *out, const schema *s);
