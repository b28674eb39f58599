#include "server/open_world.h"

#include <string.h>

#include "config/scalar.h"

status world_open(open_world *out, app *a, const char *name, bool may_wait, problem *p)
{
    const char *colon = strchr(name, ':');
    if (!colon)
        return refuse(p, STATUS_NOT_FOUND,
                      "there is no world \"%.64s\"; a seed world is RECIPE:SEED, such as hills:42",
                      name);
    if (!is_name(colon + 1))
        return refuse(p, STATUS_INVALID,
                      "the seed is \"%.80s\", but must be 1 to 64 of A-Z a-z 0-9 _ -", colon + 1);

    char recipe_name[NAME_SIZE + 1] = {0}; /* One too long, so that a cut name matches nothing. */
    memcpy(recipe_name, name, MIN((size_t)(colon - name), NAME_SIZE));
    TRY(recipe_book_find(a->recipes, recipe_name, may_wait, &out->loaded, p));

    memcpy(out->seed, colon + 1, strlen(colon));
    out->view = recipe_world(out->loaded, out->seed);
    out->fingerprint = digest_text(out->loaded->recipe.fingerprint, out->seed);
    return STATUS_OK;
}

void world_close(open_world *o)
{
    recipe_release(o->loaded);
    o->loaded = NULL;
}

const char *world_cache_control(const open_world *o)
{
    return o->loaded->built_in ? "public, max-age=86400" : "no-cache";
}
