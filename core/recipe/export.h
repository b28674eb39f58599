/* core/recipe/export.h: a world as JSON Lines: how it was made, and then each revision. */
#pragma once
#include <jansson.h>

#include "core/base/buffer.h"
#include "core/schema/field.h"

#define EXPORT_FORMAT 2

typedef struct {
    int format;
    int64_t batches;
    int64_t recipe_revision; /* That gave the world its recipe. */
} export_header;

/* The first line of an export, which is also how a saved world is asked for. */
typedef struct {
    const json_t *recipe; /* Or NULL, if it gives a name. */
    const char *recipe_name;
    char seed[NAME_SIZE]; /* May be empty. */
    export_header export;
} world_request;

extern const schema world_request_schema;
extern const schema recipe_change_schema; /* The same with only a recipe. */

/* A recipe of an older format is amended in place. `format` is that of JSON which does not say. */
status world_request_read(json_t *json, int format, world_request *out, problem *p);

/* Amends a recipe that was stored or exported in that format, so that it gives the same world under
 * today's rules. */
status export_upgrade_recipe(int format, json_t *stored, bool *changed, problem *p);

void export_write_start(buffer *out, export_header header, const char *seed,
                        const char *recipe_text);

/* A batch as it is stored and exported. NULL when memory runs out; otherwise free it. */
char *export_batch_text(const json_t *batch);

/* Set the first member, and zero the rest. */
typedef struct export_reader {
    /* Gives the next line with its end, which lasts until the next call, or a size of 0. */
    status (*read_line)(struct export_reader *self, const char **line, size_t *size, problem *p);

    world_request start;
    json_t *start_json, *batch;
    size_t line_number;
    int64_t batches;
} export_reader;

status export_read_start(export_reader *r, problem *p);

/* Sets r->batch, which is NULL after the last. */
status export_read_batch(export_reader *r, problem *p);

/* Puts the line that was read last before what p says. */
void export_locate(const export_reader *r, problem *p);
void export_reader_release(export_reader *r);
