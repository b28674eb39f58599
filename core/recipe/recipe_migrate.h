/* core/recipe/recipe_migrate.h: brings a stored recipe up to today's rules. */
#pragma once
#include <jansson.h>
#include <stdbool.h>

#include "core/base/status.h"

/* Amends, in place, a recipe that 0.1.0 stored or exported, so that it is still accepted and keeps
 * its ground and its fingerprint. Any other JSON is left as it is, for compiling to judge, so this
 * fails only for want of memory. It decodes only a PNG that may have colour or transparency. */
status recipe_migrate(json_t *json, bool *changed, problem *p);
