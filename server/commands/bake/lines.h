/* server/commands/bake/lines.h: rivers and roads, cut off at the edges of a bake. */
#pragma once
#include "server/commands/bake/bake.h"

typedef struct {
    vec3 place;
    float width;
} line_point;

/* Set the first five members, and zero the rest. */
typedef struct {
    const bake *bake;

    /* Adds its own members to the record of a stretch. `is_cut` if the line goes on past it. */
    void (*describe)(void *context, buffer *record, bool is_cut);
    void *context;
    bool has_widths; /* Whether records list them. */
    buffer *pieces;  /* Gets two vec3 for each straight piece. */

    buffer records;
    size_t record_count;
    buffer places, widths; /* Of the stretch that is being drawn. */
} line_writer;

/* Goes on with the line. Each stretch of it that lies in the bake becomes a record. */
void line_add_piece(line_writer *l, line_point from, line_point to);
void line_end(line_writer *l);

/* Writes the list if st is STATUS_OK, and releases the writer. */
status line_writer_finish(line_writer *l, const char *name, status st);
