/* core/schema/json_schema.h: tables of fields as JSON Schema 2020-12.
 *
 * It says what single fields allow, and nothing of what a `finish` checks. Both functions give a
 * new reference. */
#pragma once
#include <jansson.h>

#include "core/schema/field.h"

json_t *json_schema_of(const schema *s);
json_t *json_schema_of_field(const field *f);
