/* config/loaded_recipe.h: a recipe that was read and compiled, with its images. */
#pragma once
#include <jansson.h>
#include <stdatomic.h>

#include "core/base/digest.h"
#include "core/world.h"

#define RECIPE_MAX_BYTES ((size_t)256 << 20) /* Of its JSON, and of each image's file. */

/* Immutable and reference-counted; threads may share one. */
typedef struct {
    recipe recipe;
    json_t *json;    /* As it was written. */
    digest spelling; /* Of that, which the recipe's fingerprint does not cover. */
    size_t bytes;    /* The memory that it holds. */
    bool built_in;

    atomic_int references;
    pool pool;
    struct source_file *sources;
} loaded_recipe;

/* Takes a reference to json. Such a recipe can name no file. */
status recipe_from_json(json_t *json, loaded_recipe **out, problem *p);
status recipe_from_text(const uint8_t *text, size_t size, loaded_recipe **out, problem *p);

/* Images are found from the file's folder. STATUS_NOT_FOUND if there is no such recipe. */
status recipe_from_file(const char *path, loaded_recipe **out, problem *p);

/* The same recipe, with a data: URI in place of each file that it names. */
status recipe_with_images_inside(const loaded_recipe *r, loaded_recipe **out, problem *p);

/* Whether every file that it was read from is still as it was. Costs a stat for each. */
bool recipe_is_current(const loaded_recipe *r);

/* The unedited world of a seed. It borrows the recipe. */
world recipe_world(const loaded_recipe *r, const char *seed);

loaded_recipe *recipe_retain(loaded_recipe *r);
void recipe_release(loaded_recipe *r); /* Accepts NULL. */
