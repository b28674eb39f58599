/* config/recipe_shelf.h: compiled recipes by key, within a budget of memory. Thread-safe. */
#pragma once
#include <pthread.h>

#include "config/recipe_loading.h"

#define SHELF_SLOTS 256

typedef struct {
    pthread_mutex_t lock;
    size_t count, max_bytes;
    struct shelved {
        char key[NAME_SIZE];
        loaded_recipe *recipe;
    } slots[SHELF_SLOTS]; /* The most recently used first. */
} recipe_shelf;

/* An image that recipes share counts once. The most recent recipe stays, whatever its size, and an
 * eighth of the budget is always left for others: those that share its image cost next to nothing.
 */
void recipe_shelf_init(recipe_shelf *shelf, size_t max_bytes);
void recipe_shelf_release(recipe_shelf *shelf);

/* A new reference, or NULL. */
loaded_recipe *recipe_shelf_get(recipe_shelf *shelf, const char *key);

/* Takes its own reference, and replaces any recipe with that key. */
void recipe_shelf_put(recipe_shelf *shelf, const char *key, loaded_recipe *r);
