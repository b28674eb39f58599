/* tests/unit/random_json.h: JSON drawn from a table of fields. */
#pragma once
#include <jansson.h>

#include "core/schema/field.h"

/* A new value within the field's bounds. A schema's `finish` may still refuse it. */
json_t *random_json(const field *f);

/* The same, with more of its keys, and half of its numbers at a bound. */
json_t *random_extreme_json(const field *f);

/* One of a list that ends with NULL. */
const schema *random_schema(const schema *const *variants);
