/* config/settings.h: what an operator can set, with its defaults and limits. */
#pragma once

#include "core/schema/field.h"

#define CONFIG_MAX_BYTES ((size_t)1 << 20) /* Of a file that holds settings or a secret. */
#define MAX_THREADS 256

/* Limits in bytes, worked out from the memory that the process may use: for bodies and replies on
 * their way, for compiled recipes, and for the writes that wait for cache.db. */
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
