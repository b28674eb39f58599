/* server/request/open_world.h: from a world's name in a URL to a view of it. */
#pragma once
#include <string.h>

#include "core/world.h"
#include "server/app.h"
#include "server/store/block_copy.h"

typedef struct {
    world view;
    loaded_recipe *loaded; /* NULL until it is open. */
    char seed[NAME_SIZE];
    digest fingerprint; /* Of the recipe and the seed. */

    /* Zeroed for a seed world. */
    store *store;
    snapshot saved;
    int64_t recipe_revision; /* That `loaded` is from. */
    block_copy copy;         /* Stands in for the snapshot, once there is one. */
} open_world;

typedef struct {
    char text[17];
} version_text;

/* RECIPE:SEED. A saved world's name has no colon. */
static inline bool names_seed_world(const char *name)
{
    return strchr(name, ':');
}

static inline bool world_is_saved(const open_world *o)
{
    return o->saved.world.id;
}

/* Its edits are then a copy, which any thread may read. */
static inline bool world_is_pinned(const open_world *o)
{
    return o->view.edits == &o->copy.source;
}

/* Whether it was attached to a revision that has another recipe than it was opened with. */
static inline bool world_is_outdated(const open_world *o)
{
    return o->saved.world.edition.recipe_revision != o->recipe_revision;
}

/* Unless may_wait, it is STATUS_WOULD_BLOCK where a recipe must be read. */
status world_open(open_world *out, app *a, const char *name, bool may_wait, problem *p);
void world_close(open_world *o);

/* A saved world can be generated from only while it is attached. These are as for a snapshot. */
status world_attach(open_world *o, problem *p);
status world_detach(open_world *o, status st, problem *p);
void world_pause(open_world *o);

/* Keeps an attached world's present surface in that area readable, without worlds.db. */
status world_pin(open_world *o, block_range blocks, const char *folder, problem *p);

/* Differs between any two worlds or builds whose unedited replies might. */
version_text world_version(const open_world *o, const app *a);
