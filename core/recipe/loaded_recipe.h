/* core/recipe/loaded_recipe.h: a recipe that was read and compiled, with its images. */
#pragma once
#include <jansson.h>
#include <stdatomic.h>

#include "core/base/digest.h"
#include "core/layers/height_map.h"
#include "core/recipe/shared_item.h"
#include "core/world.h"

#define RECIPE_MAX_BYTES ((size_t)256 << 20) /* Of its JSON, and of each image's file. */

/* The image of a map, or else of a layer. */
typedef struct recipe_image {
    struct recipe_image *next;
    const char *map_name;
    size_t layer;
    const height_map *map;
    bool is_png;
} recipe_image;

/* A reference to something that other recipes may hold too. */
typedef struct recipe_share {
    struct recipe_share *next;
    shared_item *item;
} recipe_share;

/* Immutable and reference-counted; threads may share one. */
typedef struct {
    recipe recipe;
    json_t *json;    /* As it was written. */
    digest spelling; /* Of that, which the recipe's fingerprint does not cover. */
    size_t bytes;    /* The memory that it holds, apart from its shares. */
    bool built_in;
    recipe_image *images;
    recipe_share *shares; /* Its images, their data: URIs, and what is derived from them. */

    atomic_int references;
    pool pool;

    /* For a program that read it from files. Otherwise they are NULL. */
    char *path;
    struct file_stamp *sources;
    void (*release_sources)(struct file_stamp *);
} loaded_recipe;

/* The unedited world of a seed. It borrows the recipe. */
world recipe_world(const loaded_recipe *r, const char *seed);

/* Names the recipe and the seed together. */
digest recipe_fingerprint(const loaded_recipe *r, const char *seed);

loaded_recipe *recipe_retain(loaded_recipe *r);
void recipe_release(loaded_recipe *r); /* Accepts NULL. */
