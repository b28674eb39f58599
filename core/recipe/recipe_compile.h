/* core/recipe/recipe_compile.h: from JSON and its images to a loaded recipe. It does no I/O, and
 * knows only the formats of the decoder that it is given. */
#pragma once
#include "core/base/buffer.h"
#include "core/recipe/loaded_recipe.h"

typedef struct image_source image_source;

struct image_source {
    /* If NULL, images are neither read nor decoded. The rest of the recipe is still checked, but
     * the result is good only for its description. */
    image_decoder *decode;

    /* If NULL, a recipe can name no file. Otherwise it appends the file to `bytes`, and may set
     * file->name. If `bytes` is NULL, it only checks that the file is there. */
    status (*read_file)(image_source *self, const char *name, buffer *bytes, image_file *file,
                        problem *p);

    /* Optional. Lets recipes share their images. */
    shared_getter *get_shared;
};

status recipe_compile(json_t *json, image_source *images, loaded_recipe **out, problem *p);

/* A copy whose layers' and maps' keys can be set, and which shares all else with the original. Or
 * NULL. */
json_t *recipe_json_copy(json_t *json);

/* The layer at this index if its type is "image", or else NULL. */
json_t *recipe_image_layer(const json_t *json, size_t index);

/* The layer or map whose key "image" gave this. */
json_t *recipe_image_owner(const json_t *json, const recipe_image *used);
