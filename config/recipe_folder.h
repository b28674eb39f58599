/* config/recipe_folder.h: which files of a folder are recipes, and under what names.
 *
 * The recipe NAME is the file NAME.json, or failing that NAME.JSON. */
#pragma once
#include <limits.h>

#include "core/schema/field.h"

#define RECIPE_EXTENSION ".json"
#define RECIPE_EXTENSION_LENGTH (sizeof RECIPE_EXTENSION - 1)

/* Whether there is a file for the recipe of this name, and if so, its path. */
bool recipe_folder_find(const char *folder, const char *name, char path[PATH_MAX]);

/* STATUS_INVALID, with what to do, unless some name leads to the file at this path. */
status recipe_folder_check_name(const char *path, problem *p);

/* The files that look like recipes, whether or not they can be served. */
typedef struct {
    struct dirent **entries;
    size_t count;
} recipe_files;

/* They are sorted by what stands before the extension. A NULL folder has none. */
status recipe_files_list(recipe_files *out, const char *folder, problem *p);
void recipe_files_release(recipe_files *files);

const char *recipe_files_at(const recipe_files *files, size_t index);
bool recipe_files_include(const recipe_files *files, const char *file);
