/* The life of a loaded recipe. recipe_loading.c has the ways to get one. */
#include "config/loaded_recipe.h"

#include <stdlib.h>

#include "core/base/hash.h"

bool recipe_is_current(const loaded_recipe *r)
{
    return file_stamps_are_current(r->sources);
}

world recipe_world(const loaded_recipe *r, const char *seed)
{
    return (world){&r->recipe, hash_text(0, seed)};
}

loaded_recipe *recipe_retain(loaded_recipe *r)
{
    atomic_fetch_add(&r->references, 1);
    return r;
}

void recipe_release(loaded_recipe *r)
{
    if (!r || atomic_fetch_sub(&r->references, 1) > 1)
        return;
    /* The newest first, so that no pyramid outlives the height map whose pixels it borrows. */
    for (recipe_share *share = r->shares; share; share = share->next)
        shared_release(share->item);
    file_stamps_release(r->sources);
    json_decref(r->json);
    pool_release(&r->pool);
    free(r->path);
    free(r);
}
