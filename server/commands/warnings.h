/* server/commands/warnings.h: what is said of a recipe that is valid, but looks mistaken. */
#pragma once
#include "core/recipe/loaded_recipe.h"

/* Logs each doubt. */
void warn_of_mistakes(const char *path, const loaded_recipe *r);
