/* core/recipe/built_in.h: the recipes that the build puts inside. */
#pragma once
#include "core/recipe/loaded_recipe.h"

/* A new one, each time. */
status built_in_recipe(const char *name, loaded_recipe **out, problem *p);
