/* config/loaded_recipe.h: a recipe that was read and compiled, with its images. */
#pragma once
#include <jansson.h>
#include <stdatomic.h>

#include "config/file_stamps.h"
#include "config/shared.h"
#include "core/base/digest.h"
#include "core/layers/height_map.h"
#include "core/world.h"

#define RECIPE_MAX_BYTES ((size_t)256 << 20) /* Of its JSON, and of each image's file. */

/* An image layer's image. */
typedef struct recipe_image {
    struct recipe_image *next;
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
    recipe_share *shares; /* Its images and their data: URIs. */

    atomic_int references;
    pool pool;
    char *path; /* NULL unless it is a file. */
    file_stamps *sources;
} loaded_recipe;

/* These read every format of image. A recipe that is not a file can name no file. The result may
 * keep references to parts of json. */
status recipe_from_json(json_t *json, loaded_recipe **out, problem *p);
status recipe_from_text(const uint8_t *text, size_t size, loaded_recipe **out, problem *p);

/* Images are found from the file's folder. STATUS_NOT_FOUND if there is no such recipe, and
 * STATUS_BUSY if the process has no file descriptor to spare. */
status recipe_from_file(const char *path, loaded_recipe **out, problem *p);

/* A new reference to the same recipe as a saved world keeps it: each image is a PNG in a data: URI,
 * and it is not built_in. The ground and the fingerprint stay. If it is so already, it is r. */
status recipe_with_images_inside(const loaded_recipe *r, loaded_recipe **out, problem *p);

/* Whether every file that it was read from is still as it was. Costs a stat for each. */
bool recipe_is_current(const loaded_recipe *r);

/* The unedited world of a seed. It borrows the recipe. */
world recipe_world(const loaded_recipe *r, const char *seed);

loaded_recipe *recipe_retain(loaded_recipe *r);
void recipe_release(loaded_recipe *r); /* Accepts NULL. */
