#include "config/recipe_cache.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    lru_link by_use; /* Comes first. */
    char key[NAME_SIZE];
    loaded_recipe *recipe;
} entry;

void recipe_cache_init(recipe_cache *cache, size_t max_bytes)
{
    *cache = (recipe_cache){max_bytes, .lock = PTHREAD_MUTEX_INITIALIZER};
    lru_init(&cache->entries);
}

static void remove_entry(entry *e)
{
    lru_remove(&e->by_use);
    recipe_release(e->recipe);
    free(e);
}

/* Removes an entry, which may be NULL, and all that are older. */
static void remove_from(recipe_cache *cache, entry *e)
{
    for (entry *older; e; e = older) {
        older = lru_older(&cache->entries, &e->by_use);
        remove_entry(e);
    }
}

void recipe_cache_release(recipe_cache *cache)
{
    remove_from(cache, lru_newest(&cache->entries));
    pthread_mutex_destroy(&cache->lock);
}

static entry *find(const recipe_cache *cache, const char *key)
{
    FOR_EACH_BY_USE (entry, e, &cache->entries)
        if (strcmp(e->key, key) == 0)
            return e;
    return NULL;
}

loaded_recipe *recipe_cache_get(recipe_cache *cache, const char *key)
{
    pthread_mutex_lock(&cache->lock);
    entry *e = find(cache, key);
    loaded_recipe *found = e ? recipe_retain(e->recipe) : NULL;
    if (e) {
        lru_remove(&e->by_use);
        lru_add_newest(&cache->entries, &e->by_use);
    }
    pthread_mutex_unlock(&cache->lock);
    return found;
}

/* The first share of an item, from the newest recipe on. The item's memory is counted there. */
static const recipe_share *first_share_of(const recipe_cache *cache, const shared_item *item)
{
    FOR_EACH_BY_USE (const entry, e, &cache->entries)
        for (const recipe_share *share = e->recipe->shares; share; share = share->next)
            if (share->item == item)
                return share;
    return NULL;
}

/* The memory that a recipe adds to the newer ones. */
static size_t bytes_added(const recipe_cache *cache, const loaded_recipe *r)
{
    size_t bytes = r->bytes;
    for (const recipe_share *share = r->shares; share; share = share->next)
        bytes += first_share_of(cache, share->item) == share ? shared_bytes(share->item) : 0;
    return bytes;
}

/* The newest entry for which there is no room, or NULL. */
static entry *first_to_evict(const recipe_cache *cache)
{
    size_t count = 0, bytes = 0, allowed = 0;
    FOR_EACH_BY_USE (entry, e, &cache->entries) {
        bytes += bytes_added(cache, e->recipe);
        if (++count == 1)
            allowed = MAX(cache->max_bytes, bytes + cache->max_bytes / 8);
        if (count > MAX_CACHED_RECIPES || bytes > allowed)
            return e;
    }
    return NULL;
}

void recipe_cache_put(recipe_cache *cache, const char *key, loaded_recipe *r)
{
    entry *added = malloc(sizeof *added);
    if (!added)
        return;
    added->recipe = recipe_retain(r);
    snprintf(added->key, sizeof added->key, "%s", key);

    pthread_mutex_lock(&cache->lock);
    entry *replaced = find(cache, key);
    lru_add_newest(&cache->entries, &added->by_use);
    if (replaced)
        remove_entry(replaced);
    remove_from(cache, first_to_evict(cache));
    pthread_mutex_unlock(&cache->lock);
}
