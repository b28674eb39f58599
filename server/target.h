/* server/target.h: a request's path and query, decoded. */
#pragma once
#include <jansson.h>

#include "core/base/status.h"

#define TARGET_MAX_SIZE 1024
#define TARGET_MAX_SEGMENTS 12

typedef struct {
    char *segments[TARGET_MAX_SEGMENTS]; /* "/" has one, which is empty. */
    int segment_count;
    json_t *query; /* An object of strings, or NULL. */
    char text[TARGET_MAX_SIZE];
} target;

/* Release the target whatever the result. */
status target_parse(target *t, const char *raw, problem *p);
void target_release(target *t);
