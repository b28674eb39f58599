#include "config/recipe_shelf.h"

#include <stdio.h>
#include <string.h>

void recipe_shelf_init(recipe_shelf *shelf, size_t max_bytes)
{
    pthread_mutex_init(&shelf->lock, NULL);
    shelf->count = 0;
    shelf->max_bytes = max_bytes;
}

void recipe_shelf_release(recipe_shelf *shelf)
{
    while (shelf->count)
        recipe_release(shelf->slots[--shelf->count].recipe);
    pthread_mutex_destroy(&shelf->lock);
}

static size_t slot_of(const recipe_shelf *shelf, const char *key)
{
    size_t i = 0;
    while (i < shelf->count && strcmp(shelf->slots[i].key, key) != 0)
        i++;
    return i;
}

static void move_to_front(recipe_shelf *shelf, size_t slot)
{
    struct shelved moved = shelf->slots[slot];
    memmove(shelf->slots + 1, shelf->slots, slot * sizeof moved);
    shelf->slots[0] = moved;
}

loaded_recipe *recipe_shelf_get(recipe_shelf *shelf, const char *key)
{
    loaded_recipe *found = NULL;
    pthread_mutex_lock(&shelf->lock);
    size_t slot = slot_of(shelf, key);
    if (slot < shelf->count) {
        found = recipe_retain(shelf->slots[slot].recipe);
        move_to_front(shelf, slot);
    }
    pthread_mutex_unlock(&shelf->lock);
    return found;
}

/* Whether a recipe in an earlier slot, or an earlier share of this slot's, holds the same item. */
static bool is_counted(const recipe_shelf *shelf, size_t slot, const recipe_share *share)
{
    for (size_t i = 0; i <= slot; i++)
        for (const recipe_share *s = shelf->slots[i].recipe->shares; s && s != share; s = s->next)
            if (s->item == share->item)
                return true;
    return false;
}

/* The memory that a slot adds to those before it. */
static size_t bytes_added(const recipe_shelf *shelf, size_t slot)
{
    const loaded_recipe *r = shelf->slots[slot].recipe;
    size_t bytes = r->bytes;
    for (const recipe_share *share = r->shares; share; share = share->next)
        bytes += is_counted(shelf, slot, share) ? 0 : shared_bytes(share->item);
    return bytes;
}

void recipe_shelf_put(recipe_shelf *shelf, const char *key, loaded_recipe *r)
{
    pthread_mutex_lock(&shelf->lock);
    size_t slot = MIN(slot_of(shelf, key), SHELF_SLOTS - 1);
    if (slot < shelf->count)
        recipe_release(shelf->slots[slot].recipe);
    else
        shelf->count++;
    snprintf(shelf->slots[slot].key, NAME_SIZE, "%s", key);
    shelf->slots[slot].recipe = recipe_retain(r);
    move_to_front(shelf, slot);

    size_t kept = 1, bytes = bytes_added(shelf, 0);
    size_t allowed = MAX(shelf->max_bytes, bytes + shelf->max_bytes / 8);
    while (kept < shelf->count && (bytes += bytes_added(shelf, kept)) <= allowed)
        kept++;
    while (shelf->count > kept)
        recipe_release(shelf->slots[--shelf->count].recipe);
    pthread_mutex_unlock(&shelf->lock);
}
