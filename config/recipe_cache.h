/* config/recipe_cache.h: compiled recipes by key, within a budget of memory. Thread-safe. */
#pragma once
#include <pthread.h>

#include "config/recipe_loading.h"
#include "core/base/lru.h"

#define MAX_CACHED_RECIPES 256

typedef struct {
    size_t max_bytes;
    pthread_mutex_t lock; /* Guards the list. */
    lru_list entries;
} recipe_cache;

/* An image that recipes share counts once. The most recent recipe stays, whatever its size, and an
 * eighth of the budget is always left for others: those that share its image cost next to nothing.
 */
void recipe_cache_init(recipe_cache *cache, size_t max_bytes);
void recipe_cache_release(recipe_cache *cache);

/* A new reference, or NULL. */
loaded_recipe *recipe_cache_get(recipe_cache *cache, const char *key);

/* Takes its own reference, and replaces any recipe with that key. */
void recipe_cache_put(recipe_cache *cache, const char *key, loaded_recipe *r);
