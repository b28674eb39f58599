/* core/schema/url.h: a request's path and query, decoded. */
#pragma once
#include <jansson.h>

#include "core/base/digest.h"
#include "core/schema/field.h"

#define URL_MAX_SIZE 1024
#define URL_MAX_SEGMENTS 12

typedef struct {
    char *segments[URL_MAX_SEGMENTS]; /* "/" has one, which is empty. */
    int segment_count;
    json_t *query; /* An object of strings, or NULL. */
    const char *pattern;
    char text[URL_MAX_SIZE];
} url;

/* The first slash may be left out. Release it whatever the result. */
status url_parse(url *u, const char *raw, problem *p);
void url_release(url *u);

/* A pattern is a path in which {name} stands for any text, such as /map/{layer}.json. */
bool url_matches(const url *u, const char *pattern);

/* Names the segments after a pattern that matches. Call it once. */
void url_bind(url *u, const char *pattern);

/* What stands where the pattern has {name}, or NULL if it has none. */
const char *url_segment(const url *u, const char *name);
status url_integer(const url *u, const char *name, int64_t min, int64_t max, int64_t *out,
                   problem *p);

/* Reads the query into a zeroed struct of that schema. NULL allows no parameter. */
status url_read_query(const url *u, const schema *s, void *value, pool *memory, digest *fingerprint,
                      problem *p);
