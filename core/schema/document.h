/* core/schema/document.h: JSON as people save it, and as we write it. */
#pragma once
#include <jansson.h>

#include "core/base/buffer.h"

/* Allows a byte-order mark, and refuses a key that is given twice. A refusal names the usual
 * mistakes, such as a comment, with their cure. */
status document_parse(const uint8_t *bytes, size_t size, json_t **out, problem *p);

/* The same for the body of a request. */
status document_parse_body(const buffer *body, json_t **out, problem *p);

/* Appends json, with every number exact, and drops the reference to it. NULL counts as out of
 * memory. */
void document_append(buffer *out, json_t *json);

/* The same, as a whole line. */
status document_write(buffer *out, json_t *json);

/* The shortest number that reads back as this float. */
json_t *json_float(float value);

/* A string of what problem_text says. */
json_t *json_of_problem(const problem *p, status st);
