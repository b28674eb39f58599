/* core/schema/json_mistakes.h: why text that was meant as JSON is not, in its author's terms. */
#pragma once
#include <jansson.h>

/* The cause of jansson's error and its cure, or NULL if it is none of the usual ones. */
const char *json_mistake(const char *text, size_t size, const json_error_t *error);
