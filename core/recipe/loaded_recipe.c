#include "core/recipe/loaded_recipe.h"

#include <stdlib.h>

#include "core/base/hash.h"

world recipe_world(const loaded_recipe *r, const char *seed)
{
    return (world){&r->recipe, hash_text(0, seed)};
}

digest recipe_fingerprint(const loaded_recipe *r, const char *seed)
{
    return digest_text(r->recipe.fingerprint, seed);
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
        share->item->release(share->item);
    if (r->sources)
        r->release_sources(r->sources);
    json_decref(r->json);
    pool_release(&r->pool);
    free(r->path);
    free(r);
}
