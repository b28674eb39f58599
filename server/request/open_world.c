#include "server/request/open_world.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "core/schema/scalar.h"

static status open_seed_world(open_world *out, app *a, const char *name, bool may_wait, problem *p)
{
    const char *colon = strchr(name, ':');
    TRY(seed_check(colon + 1, p));

    char recipe_name[NAME_SIZE + 1] = {0}; /* One too long, so that a cut name matches nothing. */
    memcpy(recipe_name, name, MIN((size_t)(colon - name), NAME_SIZE));
    memcpy(out->seed, colon + 1, strlen(colon));
    return recipe_book_find(a->recipes, recipe_name, may_wait, &out->loaded, p);
}

static status open_saved_world(open_world *out, app *a, const char *name, bool may_wait, problem *p)
{
    snapshot opened;
    TRY(snapshot_open(&opened, a->store, name, may_wait, p));
    out->store = a->store;
    out->saved = opened;
    out->loaded = opened.recipe;
    out->recipe_revision = opened.world.edition.recipe_revision;
    memcpy(out->seed, out->saved.world.seed, sizeof out->seed);
    return STATUS_OK;
}

status world_open(open_world *out, app *a, const char *name, bool may_wait, problem *p)
{
    TRY((names_seed_world(name) ? open_seed_world : open_saved_world)(out, a, name, may_wait, p));
    out->view = recipe_world(out->loaded, out->seed);
    out->fingerprint = recipe_fingerprint(out->loaded, out->seed);
    return STATUS_OK;
}

void world_close(open_world *o)
{
    world_detach(o, STATUS_OK, &(problem){0});
    block_copy_release(&o->copy);
    recipe_release(o->loaded);
    o->loaded = NULL;
}

status world_attach(open_world *o, problem *p)
{
    if (!world_is_saved(o) || world_is_pinned(o))
        return STATUS_OK;
    TRY(snapshot_attach(&o->saved, o->store, p));
    o->view.edits = snapshot_edits(&o->saved);
    return STATUS_OK;
}

status world_detach(open_world *o, status st, problem *p)
{
    return snapshot_detach(&o->saved, o->store, st, p);
}

void world_pause(open_world *o)
{
    snapshot_pause(&o->saved, o->store);
}

status world_pin(open_world *o, block_range blocks, const char *folder, problem *p)
{
    TRY(block_copy_create(&o->copy, o->view.edits, blocks, folder, p));
    o->view.edits = &o->copy.source;
    return world_detach(o, STATUS_OK, p);
}

/* A saved world's history is mixed in, so that its version says nothing of its seed. */
version_text world_version(const open_world *o, const app *a)
{
    digest parts[] = {o->fingerprint, {(uint64_t)o->saved.world.history}};
    version_text version;
    snprintf(version.text, sizeof version.text, "%016" PRIx64,
             digest_bytes(a->build, parts, sizeof parts).high);
    return version;
}
