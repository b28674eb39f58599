/* core/schema/reader.h: the one walker that fills a struct from JSON by its table of fields. */
#pragma once
#include <jansson.h>

#include "core/base/digest.h"
#include "core/schema/field.h"

/* Set `builder` and the options, and zero the rest. */
typedef struct {
    builder builder; /* Comes first, so that its callbacks can find the reader. */

    bool from_text;       /* Numbers and flags may be strings, as in a query or a variable. */
    const char *key_noun; /* What messages call a key, if not "key". */
    const json_t *labels; /* Optional: what messages call each top-level key. */
    bool no_fingerprint;

    /* Of every value that differs from its default, so spelling and order do not count, and a field
     * that is added later changes no fingerprint. */
    digest fingerprint;

    /* The path to the value that is being read, such as layers[2].mask, for messages. */
    char place[200];
    int defaulting; /* Above 0 while a field's default is read, which adds to no fingerprint. */
} reader;

/* Fills a zeroed value, then runs the schema's `finish`. NULL json gives the defaults. Texts point
 * into json, and lists into the builder's pool. */
status reader_read(reader *r, const schema *s, const json_t *json, void *value);
