#include "core/recipe/export.h"

#include <inttypes.h>
#include <string.h>

#include "core/recipe.h"
#include "core/recipe/recipe_migrate.h"
#include "core/schema/document.h"
#include "core/schema/reader.h"

static const field export_fields[] = {
    {FIELD(export_header, format, INTEGER), .fallback = EXPORT_FORMAT, .min = 1,
     .max = EXPORT_FORMAT, .help = "The format in which the world was stored"},
    {FIELD(export_header, batches, INTEGER), .max = 1e15, .help = "How many lines of edits follow"},
    {FIELD(export_header, recipe_revision, INTEGER), .max = 1e15,
     .help = "The revision that last changed the recipe. Earlier batches may no longer apply"},
};

static status check_header(void *value, builder *b)
{
    const export_header *h = value;
    if (h->recipe_revision <= h->batches)
        return STATUS_OK;
    return refuse(b->problem, STATUS_INVALID, "recipe_revision must be at most batches");
}

static const schema export_schema = {SCHEMA(export_header, export_fields), .finish = check_header};

static const field recipe_forms[] = {
    {FIELD(world_request, recipe, OPTIONAL), .schema = &recipe_schema, .raw = true},
    {FIELD(world_request, recipe_name, TEXT)},
};

static const field request_fields[] = {
    {.name = "recipe",
     .type = FIELD_EITHER,
     .item = recipe_forms,
     .required = true,
     .help = "A recipe, or the name of one. The world keeps its own copy"},
    {FIELD(world_request, seed, NAME), .help = "Random if it is left out"},
    {FIELD(world_request, export, OBJECT), .schema = &export_schema,
     .help = "What the first line of an export says of it"},
};

const schema world_request_schema = {SCHEMA(world_request, request_fields)};
const schema recipe_change_schema = {
    .size = sizeof(world_request), .fields = request_fields, .field_count = 1};

status export_upgrade_recipe(int format, json_t *stored, bool *changed, problem *p)
{
    *changed = false;
    return format < 2 ? recipe_migrate(stored, changed, p) : STATUS_OK;
}

status world_request_read(json_t *json, int format, world_request *out, problem *p)
{
    *out = (world_request){0};
    TRY(reader_read(&(reader){{.problem = p}}, &world_request_schema, json, out));
    if (json_object_get(json, "export"))
        format = out->export.format;
    return out->recipe ? export_upgrade_recipe(format, (json_t *)out->recipe, &(bool){0}, p)
                       : STATUS_OK;
}

/* It counts the batches, so that a file which was cut between two lines is not taken for whole. */
void export_write_start(buffer *out, export_header header, const char *seed,
                        const char *recipe_text)
{
    buffer_printf(out, "{\"export\":{\"format\":%d,\"batches\":%" PRId64, header.format,
                  header.batches);
    if (header.recipe_revision)
        buffer_printf(out, ",\"recipe_revision\":%" PRId64, header.recipe_revision);
    buffer_printf(out, "},\"seed\":\"%s\",\"recipe\":", seed);
    buffer_text(out, recipe_text);
    buffer_text(out, "}\n");
}

/* Seventeen digits, which is the default, give every number back to the bit. */
char *export_batch_text(const json_t *batch)
{
    return json_dumps(batch, JSON_COMPACT | JSON_SORT_KEYS);
}

static bool is_blank(const char *line, size_t size)
{
    while (size && strchr(" \t\r\n", line[size - 1]))
        size--;
    return size == 0;
}

/* Sets *out to NULL at the end. */
static status read_json_line(export_reader *r, json_t **out, problem *p)
{
    const char *line;
    size_t size;
    json_decref(*out);
    *out = NULL;
    do {
        TRY(r->read_line(r, &line, &size, p));
        if (size == 0)
            return STATUS_OK;
        r->line_number++;
    } while (is_blank(line, size));

    status st = document_parse((const uint8_t *)line, size, out, p);
    if (st != STATUS_INVALID)
        return st;

    /* Each line is parsed alone, so the parser's own count of lines would mislead. */
    problem cause = *p;
    const char *text = cause.detail;
    if (strncmp(text, "line ", 5) == 0)
        text += 5 + strspn(text + 5, "0123456789,: ");
    return refuse(p, st, "%.500s%s", text,
                  line[size - 1] == '\n' ? ""
                                         : "; this last line has no end, so it may be cut short");
}

status export_read_start(export_reader *r, problem *p)
{
    TRY(read_json_line(r, &r->start_json, p));
    if (!r->start_json)
        return refuse(p, STATUS_INVALID, "is empty, but must start with a recipe and a seed");

    /* Exports of the first format did not say which they were. */
    return world_request_read(r->start_json, 1, &r->start, p);
}

status export_read_batch(export_reader *r, problem *p)
{
    TRY(read_json_line(r, &r->batch, p));
    r->batches += r->batch != NULL;
    if (r->batch || r->batches >= r->start.export.batches)
        return STATUS_OK;
    return refuse(p, STATUS_INVALID,
                  "the file is cut short: it ends after %" PRId64 " of the %" PRId64
                  " batches that its first line counts. If you removed some, lower that count",
                  r->batches, r->start.export.batches);
}

void export_locate(const export_reader *r, problem *p)
{
    problem cause = *p;
    refuse(p, STATUS_INVALID, "line %zu: %.600s", MAX(1, r->line_number), cause.detail);
}

void export_reader_release(export_reader *r)
{
    json_decref(r->start_json);
    json_decref(r->batch);
}
