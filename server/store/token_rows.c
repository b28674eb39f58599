#include "server/store/token_rows.h"

#include <stdio.h>
#include <string.h>

#include "core/schema/document.h"
#include "core/schema/reader.h"

/* A number that was not given is NAN. */
typedef struct {
    const char *author;
    const map_area *area;
    double max_radius, edits_per_minute, expires_in;
    bool sees_seed;
} token_request;

static const field coordinate = {ITEM(double, NUMBER), .min = -1e13, .max = 1e13};

static const field area_fields[] = {
    {FIELD(map_area, min, TUPLE), .item = &coordinate, .required = true,
     .help = "[x, z] of the north-west corner, in metres"},
    {FIELD(map_area, max, TUPLE), .item = &coordinate, .required = true,
     .help = "[x, z] of the south-east corner"},
};

static status finish_area(void *value, builder *b)
{
    const map_area *area = value;
    if (area->min[0] < area->max[0] && area->min[1] < area->max[1])
        return STATUS_OK;
    return refuse(b->problem, STATUS_INVALID, "min must be less than max, in both x and z");
}

static const schema area_schema = {SCHEMA(map_area, area_fields), .finish = finish_area};

static const field request_fields[] = {
    {FIELD(token_request, author, TEXT), .required = true,
     .help = "The name that its batches bear, in 1 to 100 bytes"},
    {FIELD(token_request, area, OPTIONAL), .schema = &area_schema,
     .help = "Its edits must lie wholly within this rectangle"},
    {FIELD(token_request, max_radius, NUMBER), .fallback = NAN, .min = 0.01, .max = 1e9,
     .help = "In metres. A shape that is not round may span twice this along each axis"},
    {FIELD(token_request, edits_per_minute, NUMBER), .fallback = NAN, .min = 1, .max = 1e9,
     .help = "Each edit of a batch counts, and an undo counts as one"},
    {FIELD(token_request, expires_in, NUMBER), .fallback = NAN, .min = 0.001, .max = 1e10,
     .help = "Seconds from now"},
    {FIELD(token_request, sees_seed, FLAG),
     .help = "Whether it gets the seed and the recipe, and so the blocks and the export"},
};

static status finish_request(void *value, builder *b)
{
    return author_check(((token_request *)value)->author, b->problem);
}

const schema token_request_schema = {SCHEMA(token_request, request_fields),
                                     .finish = finish_request};

status token_read_terms(world_token *t, const json_t *json, problem *p)
{
    static const map_area everywhere = {{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};
    token_request asked = {0};
    pool memory = {0};
    status st = reader_read(&(reader){{&memory, .problem = p}, .no_fingerprint = true},
                            &token_request_schema, json, &asked);
    if (st == STATUS_OK) {
        snprintf(t->author, sizeof t->author, "%s", asked.author);
        t->sees_seed = asked.sees_seed;
        t->limits.area = asked.area ? *asked.area : everywhere;
        t->limits.max_radius = isnan(asked.max_radius) ? INFINITY : asked.max_radius;
        t->edits_per_minute = isnan(asked.edits_per_minute) ? INFINITY : asked.edits_per_minute;
        t->expires_ms =
            isnan(asked.expires_in) ? NEVER : t->created_ms + llround(1000 * asked.expires_in);
    }
    pool_release(&memory);
    return st;
}

bool token_hash_from_row(sql_row *row, token_hash *out)
{
    sql_value stored = column_value(row, 0, SQL_BYTES);
    if (stored.size != sizeof *out)
        return false;
    memcpy(out, stored.bytes, sizeof *out);
    return true;
}

status token_from_row(sql_row *row, world_token *out)
{
    *out = (world_token){.created_ms = column_integer(row, 2), .world_id = column_integer(row, 4)};
    snprintf(out->id, sizeof out->id, "%s", column_text(row, 1));
    snprintf(out->world, sizeof out->world, "%s", column_text(row, 5));

    const char *text = column_text(row, 3);
    json_t *terms = NULL;
    problem ignored;
    status st = document_parse((const uint8_t *)text, strlen(text), &terms, &ignored);
    if (st == STATUS_OK)
        st = token_hash_from_row(row, &out->hash) ? token_read_terms(out, terms, &ignored)
                                                  : STATUS_INVALID;
    json_decref(terms);
    return st;
}
