#include "server/open_world.h"

#include <string.h>

#include "config/scalar.h"

static status open_seed_world(open_world *out, app *a, const char *name, bool may_wait, problem *p)
{
    const char *colon = strchr(name, ':');
    if (!is_name(colon + 1))
        return refuse(p, STATUS_INVALID,
                      "the seed is \"%.80s\", but must be 1 to 64 of A-Z a-z 0-9 _ -", colon + 1);

    char recipe_name[NAME_SIZE + 1] = {0}; /* One too long, so that a cut name matches nothing. */
    memcpy(recipe_name, name, MIN((size_t)(colon - name), NAME_SIZE));
    memcpy(out->seed, colon + 1, strlen(colon));
    return recipe_book_find(a->recipes, recipe_name, may_wait, &out->loaded, p);
}

static status open_saved_world(open_world *out, app *a, const char *name, bool may_wait, problem *p)
{
    out->store = a->store;
    TRY(snapshot_open(&out->saved, a->store, name, may_wait, p));
    out->loaded = out->saved.recipe;
    memcpy(out->seed, out->saved.world.seed, sizeof out->seed);
    return STATUS_OK;
}

status world_open(open_world *out, app *a, const char *name, bool may_wait, problem *p)
{
    TRY((strchr(name, ':') ? open_seed_world : open_saved_world)(out, a, name, may_wait, p));
    out->view = recipe_world(out->loaded, out->seed);
    if (out->saved.db) {
        out->saved.db->blocks.state = (uint64_t)out->saved.world.head.id;
        out->view.edits = &out->saved.db->blocks;
    }
    out->fingerprint = digest_text(out->loaded->recipe.fingerprint, out->seed);
    return STATUS_OK;
}

void world_detach(open_world *o, status st, problem *p)
{
    snapshot_detach(&o->saved, o->store, st, p);
    o->view.edits = NULL;
}

void world_close(open_world *o)
{
    if (!o->store && !o->loaded)
        return;
    world_detach(o, STATUS_OK, &(problem){0});
    recipe_release(o->loaded);
    *o = (open_world){0};
}

const char *world_cache_control(const open_world *o)
{
    return o->loaded->built_in ? "public, max-age=86400" : "no-cache";
}
