/* core/schema/scalar.h: single values from JSON: numbers, choices, names and colours. */
#pragma once
#include <jansson.h>

#include "core/schema/field.h"

/* Whether this is 1 to 64 of A-Z a-z 0-9 _ -, as seeds and all names are. */
bool is_name(const char *text);

status seed_check(const char *seed, problem *p);

/* Stores the value if the field allows it. With from_text, a number or flag may be a string. */
bool scalar_store(const field *f, const json_t *json, bool from_text, void *slot);

void scalar_store_default(const field *f, void *slot);

/* Reads a place that is written as X,Z. `name` is for the refusal. */
status pair_parse(const char *name, const char *text, double *x, double *z, problem *p);
