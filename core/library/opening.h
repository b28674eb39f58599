/* core/library/opening.h: from a recipe, however it is given, to a world. */
#pragma once
#include "core/library/handle.h"

/* The recipe is JSON or, if that is NULL, the name of a built-in one. */
status handle_open(terraind_world **out, json_t *json, const char *name, const char *seed,
                   const terraind_options *options, problem *p);
