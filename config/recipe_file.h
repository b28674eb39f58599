/* config/recipe_file.h: a recipe on disk, and the image files that it names. */
#pragma once
#include "config/file_stamps.h"
#include "core/recipe/recipe_compile.h"

/* With a NULL decoder it leaves the images unread, as recipe_compile does. On success the recipe
 * holds the stamps of its files. On failure they go to `tried`, if that is given. */
status recipe_file_read(const char *path, image_decoder *decode, loaded_recipe **out,
                        file_stamps **tried, problem *p);

/* Appends the file that the recipe at `recipe_path` means by this name. */
status recipe_file_read_image(const char *recipe_path, const char *name, buffer *out, problem *p);
