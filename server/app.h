/* server/app.h: what all requests share. */
#pragma once
#include "cache/disk_cache.h"
#include "cache/memory_cache.h"
#include "config/recipe_book.h"
#include "config/settings.h"
#include "server/flights.h"
#include "server/in_flight.h"
#include "server/metrics.h"
#include "server/store/store.h"
#include "server/waiters.h"

typedef enum {
    APP_VISITOR,  /* Writes nothing and starts no thread, so it can run beside a daemon. */
    APP_OWNER,    /* Holds the data folder, with caches and workers. */
    APP_WARMER,   /* An owner with no memory cache, whose writes wait for the disk. */
    APP_IMPORTER, /* Holds the data folder, with no cache and no worker. */
} app_role;

typedef struct {
    const settings *settings;
    digest build;
    recipe_book *recipes;
    memory_cache *memory;
    disk_cache *disk; /* NULL when it is off. */
    workers *workers; /* NULL for a visitor. */
    waiters *waiters; /* Likewise. */
    store *store;
    digest token;
    bool trusts_all; /* Whoever runs a command can read the files anyway. */
    flights flights;
    in_flight in_flight;
    metrics metrics;
    atomic_bool stopping;
    int folder_locks[2];
} app;

/* Borrows the settings. Destroy *out whatever the result. */
status app_create(app **out, const settings *s, app_role role, problem *p);
void app_destroy(app *a);

/* Ends what waits, and cuts short what would take long. */
void app_begin_stopping(app *a);
