/* config/recipe_loading.h: the daemon's ways to load a recipe, which read every format of image. */
#pragma once
#include "core/recipe/loaded_recipe.h"

/* A recipe that is not itself a file cannot name image files. The result may keep references to
 * parts of json. */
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
