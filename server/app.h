/* server/app.h: what all requests share. */
#pragma once
#include "cache/disk_cache.h"
#include "cache/memory_cache.h"
#include "config/recipe_book.h"
#include "config/settings.h"
#include "server/jobs/budget.h"
#include "server/jobs/coalescer.h"
#include "server/jobs/long_polls.h"
#include "server/jobs/workers.h"
#include "server/monitoring/metrics.h"
#include "server/store/store.h"

/* Loading a recipe and writing a batch can take seconds and cannot pause. They have threads of
 * their own, so that they never keep a tile from being generated. */
typedef enum { GENERATORS, LOADERS, WRITERS, THREAD_KINDS } thread_kind;

#define LOADER_THREADS 4
#define WRITER_THREADS 4

typedef enum {
    APP_VISITOR,  /* Writes nothing and starts no thread, so it can run beside a daemon. */
    APP_OWNER,    /* Holds the data folder, with caches and workers. */
    APP_WARMER,   /* An owner with no memory cache, whose writes wait for the disk. */
    APP_IMPORTER, /* Holds the folder of worlds.db, with no cache and no worker. */
} app_role;

typedef struct {
    const settings *settings;
    digest build;
    const struct route *routes; /* Ends with a zeroed one. */
    pool pool;
    recipe_book *recipes;
    memo *memo; /* For all threads, so that a new place is paid for once. */
    memory_cache *memory;
    disk_cache *disk;               /* NULL when it is off. */
    workers *threads[THREAD_KINDS]; /* NULL where the role needs none. */
    store *store;
    token_hash token; /* The server's. */
    bool trusts_all;  /* Whoever runs a command can read the files anyway. */
    coalescer coalescer;
    budget budget;
    long_polls polls;
    metrics metrics;
    atomic_bool is_stopping;  /* No new request may wait, but those that have begun go on. */
    atomic_bool has_given_up; /* All work fails at once. */
    int folder_locks[2];
} app;

/* Borrows the settings. Destroy *out whatever the result. */
status app_create(app **out, const settings *s, app_role role, problem *p);
void app_destroy(app *a);

/* Call it several times a second. It ends the waits that are overdue, and looks after the store. */
void app_tick(app *a);

/* The two stages of stopping. The first answers the long polls, and the second refuses all else. */
void app_begin_stopping(app *a);
void app_give_up(app *a);
