/* server/open_world.h: from a world's name in a URL to a view of it. */
#pragma once
#include "core/world.h"
#include "server/app.h"

typedef struct {
    world view;
    loaded_recipe *loaded; /* NULL until it is open. */
    char seed[NAME_SIZE];
    digest fingerprint; /* Of the recipe and the seed. */
    snapshot saved;     /* Zeroed for a seed world. */
    store *store;
} open_world;

static inline bool world_is_saved(const open_world *o)
{
    return o->saved.world.id;
}

/* Whether it can be generated from: a saved world that was opened without waiting cannot. */
static inline bool world_is_readable(const open_world *o)
{
    return !world_is_saved(o) || o->saved.db;
}

/* Unless may_wait, it is STATUS_WOULD_BLOCK where the disk must be read. */
status world_open(open_world *out, app *a, const char *name, bool may_wait, problem *p);

/* Lets go of worlds.db. If st is a failure that came from there, p is told the cause. */
void world_detach(open_world *o, status st, problem *p);
void world_close(open_world *o);

/* How long others may keep what this world gives. */
const char *world_cache_control(const open_world *o);
