/* server/commands/bake/records.h: lists of things that have a place, as JSON in a tool's axes and
 * units, or as GeoJSON.
 *
 * Records are put in a buffer, on any thread, and the buffer is then added to a list. Callers give
 * places, lengths and angles as the world has them. */
#pragma once
#include "server/commands/bake/bake.h"

typedef struct {
    char text[24];
} record_id;

record_id record_number_id(uint64_t number);

/* A record of one point, or of a line through several. Its id is the only one in its list. */
void record_begin(buffer *out, const bake *b, const char *id, const vec3 *points, size_t count);
void record_end(buffer *out, const bake *b);

/* The text needs no escapes. */
void record_text(buffer *out, const char *key, const char *text);
void record_number(buffer *out, const char *key, double value);
void record_length(buffer *out, const bake *b, const char *key, double metres);
void record_lengths(buffer *out, const bake *b, const char *key, const float *metres, size_t count);
void record_yaw(buffer *out, const bake *b, double radians);

typedef struct {
    const bake *bake;
    bake_file file;
    bool has_records;
} record_list;

void record_list_open(record_list *list, const bake *b, const char *name);
status record_list_add(record_list *list, const buffer *records);

/* Returns st, unless the writing failed. */
status record_list_close(record_list *list, status st);

/* All three of those. */
status record_list_write(const bake *b, const char *name, const buffer *records);
