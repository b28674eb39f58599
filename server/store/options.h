/* server/store/options.h: where a store keeps its worlds, and whom it tells of them. */
#pragma once
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

typedef struct store store;

typedef enum { STORE_READS, STORE_WRITES, STORE_SERVES } store_use;

/* All is borrowed. What follows `recipe_bytes` is optional. */
typedef struct {
    store_use use;
    const char *folder;
    const char *database; /* A URL, or NULL for the folder's worlds.db. */
    int connections;      /* The most to PostgreSQL. */
    size_t recipe_bytes;
    const atomic_bool *is_cancelled;

    /* Frees disk space that the server can do without. */
    void (*make_room)(void *context);

    /* Is told that a watched world may have changed on another node, or with 0, that any may. */
    void (*on_change)(void *context, int64_t history);
    void *context;
} store_options;
