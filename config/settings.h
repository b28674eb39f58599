/* config/settings.h: settings from flags, TERRAIND_* variables and a JSON file, in that order. */
#pragma once
#include <jansson.h>

#include "core/base/buffer.h"
#include "core/schema/field.h"

#define MAX_OPERANDS 256
#define MAX_THREADS 256

/* What may be kept in memory beside the memory cache. It follows from the memory that there is. */
typedef struct {
    size_t in_flight, recipes, disk_queue;
} memory_shares;

typedef struct {
    const char *listen, *data, *cache_dir, *recipes, *public_url, *token_file, *config;
    const char *database, *database_file; /* The first is set from the second. NULL for SQLite. */
    int64_t cache_size, memory_cache;
    int threads, max_connections, database_connections;
    double client_timeout, queue_timeout;
    int simd; /* isa */
    bool access_log;
    memory_shares memory;
} settings;

extern const schema settings_schema;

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
void settings_describe(buffer *out, const schema *s);
