/* core/schema/describe.h: fields in words, for messages, --help and the reference. */
#pragma once
#include <jansson.h>

#include "core/base/buffer.h"
#include "core/schema/field.h"

/* Appends what a field allows, such as `a whole number from 1 to 16`. */
void describe_allowed(buffer *out, const field *f);

/* Appends a field's default, and returns whether it has one that is worth telling. */
bool describe_default(buffer *out, const field *f);

/* Appends a value as its author might recognise it, cut short if it is long. */
void describe_value(buffer *out, const json_t *value);

/* Collects the names that were possible, to answer one that was not. */
typedef struct {
    const char *wrong, *nearest;
    size_t distance;
    buffer all;
} suggestion;

void suggestion_add(suggestion *s, const char *name);

/* Says that `place` is not a known `noun`, and what might be meant. Releases the suggestion. */
status suggestion_refuse(suggestion *s, problem *p, status st, const char *place, const char *noun);

/* Finds one of a recipe's things by its name. `noun` is its singular, as in "map". */
status name_find(const char *const *names, size_t count, const char *name, const char *noun,
                 int *index, problem *p);

/* Calls `visit` for each key of a schema, those that it includes too. */
void schema_each_field(const schema *s, void (*visit)(const field *f, void *context),
                       void *context);
