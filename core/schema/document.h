/* core/schema/document.h: JSON as people save it, and as we write it. */
#pragma once
#include <jansson.h>

#include "core/base/buffer.h"

/* Allows a byte-order mark, and refuses a key that is given twice. A refusal names the usual
 * mistakes, such as a comment, with their cure. */
status document_parse(const uint8_t *bytes, size_t size, json_t **out, problem *p);

/* The same for the body of a request, whose bytes it releases. */
status document_parse_body(buffer *body, json_t **out, problem *p);

/* Appends json, with every number exact, and drops the reference to it. NULL counts as out of
 * memory. */
status document_write(buffer *out, json_t *json);

/* The shortest number that reads back as this float. */
json_t *json_float(float value);
