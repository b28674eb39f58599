/* server/routes/openapi.c: the tables of routes and products as an OpenAPI 3.1 document. */
#include <ctype.h>
#include <string.h>

#include "config/describe.h"
#include "config/json_schema.h"
#include "server/routes/route.h"
#include "server/version.h"

#define PRODUCT_SLOT "{product}"
#define INDEX .type = FIELD_INTEGER, .min = -WORLD_REACH, .max = WORLD_REACH

/* What stands for each {name} of a pattern. The default is shown as an example. */
static const field path_fields[] = {
    {"world", .type = FIELD_TEXT, .fallback_text = "hills:42",
     .help = "A seed world, RECIPE:SEED, or the name of a saved world"},
    {"lod", .type = FIELD_INTEGER, .max = MAX_LOD, .help = "The level of detail; 0 is the finest"},
    {"x", INDEX, .help = "The index from west to east"},
    {"y", INDEX, .help = "The index upwards; on a web map, from north to south"},
    {"z", INDEX, .fallback = 4, .help = "The index from north to south; on a web map, the zoom"},
    {"layer", .type = FIELD_CHOICE, CHOICES("terrarium", "color"), .help = "What a web map shows"},
    {"name", .type = FIELD_TEXT, .fallback_text = "hills", .help = "A recipe's name"},
    {"file", .type = FIELD_TEXT, .fallback_text = "main.js", .help = "A file of the viewer"},
};

static const char frame[] =
    "{\"openapi\": \"3.1.0\","
    " \"info\": {\"title\": \"terraind\", \"version\": \"" TERRAIND_VERSION "\","
    "  \"description\": \"Endless terrain, computed from a recipe and a seed.\"},"
    " \"paths\": {},"
    " \"components\": {"
    "  \"securitySchemes\": {\"token\": {\"type\": \"http\", \"scheme\": \"bearer\"}},"
    "  \"responses\": {\"Problem\": {\"description\": \"What went wrong, after RFC 9457\","
    "   \"content\": {\"application/problem+json\":"
    "    {\"schema\": {\"$ref\": \"#/components/schemas/Problem\"}}}}},"
    "  \"schemas\": {\"Problem\": {\"type\": \"object\","
    "   \"required\": [\"type\", \"title\", \"status\", \"detail\"],"
    "   \"properties\": {\"type\": {\"type\": \"string\"}, \"title\": {\"type\": \"string\"},"
    "    \"status\": {\"type\": \"integer\"}, \"detail\": {\"type\": \"string\"}}}}}}";

static json_t *describe_parameter(const field *f, const char *place, bool required)
{
    json_t *allowed = json_schema_of_field(f);
    json_object_del(allowed, "description");
    return json_pack("{s:s, s:s, s:s*, s:b, s:o}", "name", f->name, "in", place, "description",
                     f->help, "required", required, "schema", allowed);
}

/* One that the table lacks is any text. */
static json_t *describe_path_parameter(const char *name)
{
    field found = {name, .type = FIELD_TEXT};
    for (size_t i = 0; i < COUNT_OF(path_fields); i++)
        if (strcmp(path_fields[i].name, name) == 0)
            found = path_fields[i];

    json_t *parameter = describe_parameter(&found, "path", true);
    json_t *allowed = json_object_get(parameter, "schema");
    json_object_set(parameter, "example", json_object_get(allowed, "default"));
    json_object_del(allowed, "default");
    return parameter;
}

static void add_query_parameter(const field *f, void *list)
{
    json_array_append_new(list, describe_parameter(f, "query", f->required));
}

static json_t *describe_parameters(const char *path, const route *r, const product *p)
{
    json_t *list = json_array();
    for (const char *brace = strchr(path, '{'); brace; brace = strchr(brace + 1, '{')) {
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(brace + 1, "}"), brace + 1);
        json_array_append_new(list, describe_path_parameter(name));
    }
    if (r->query)
        schema_each_field(r->query, add_query_parameter, list);
    if (p && p->options)
        schema_each_field(p->options, add_query_parameter, list);
    return list;
}

static json_t *describe_body(const schema *body)
{
    return json_pack("{s:b, s:{s:{s:o}}}", "required", true, "content", JSON_TYPE, "schema",
                     json_schema_of(body));
}

static json_t *describe_responses(const route *r, const product *p)
{
    const char *media_type = p ? p->media_type : r->media_type ? r->media_type : JSON_TYPE;
    const char *success = strcmp(r->method, "GET") == 0 ? "200" : "2XX";
    return json_pack("{s:{s:s, s:{s:{}}}, s:{s:s}}", success, "description",
                     p ? p->help : r->summary, "content", media_type, "default", "$ref",
                     "#/components/responses/Problem");
}

/* `p` is NULL for a route without a product. */
static json_t *describe_operation(const char *path, const route *r, const product *p)
{
    json_t *summary = p ? json_sprintf("%s: %s", r->summary, p->name) : json_string(r->summary);
    return json_pack("{s:o, s:s*, s:o, s:o*, s:o, s:o*}", "summary", summary, "description",
                     p ? p->help : NULL, "parameters", describe_parameters(path, r, p),
                     "requestBody", r->body ? describe_body(r->body) : NULL, "responses",
                     describe_responses(r, p), "security",
                     r->needs_token ? json_pack("[{s:[]}]", "token") : NULL);
}

static void add_operation(json_t *paths, const char *path, const route *r, const product *p,
                          buffer *out)
{
    char method[sizeof "options"] = "";
    for (size_t i = 0; r->method[i]; i++)
        method[i] = (char)tolower((unsigned char)r->method[i]);

    if (!json_object_get(paths, path))
        json_object_set_new(paths, path, json_object());
    json_t *operation = describe_operation(path, r, p);
    out->failed |= json_object_set_new(json_object_get(paths, path), method, operation) != 0;
}

/* Products differ in their parameters and media types, so each gets a path of its own. */
static void add_route(json_t *paths, const route *r, buffer *out)
{
    const char *slot = strstr(r->pattern, PRODUCT_SLOT);
    if (!slot) {
        add_operation(paths, r->pattern, r, NULL, out);
        return;
    }
    for (const product *const *p = products; *p; p++) {
        if (r->serves && !r->serves(*p))
            continue;
        char path[TARGET_MAX_SIZE];
        snprintf(path, sizeof path, "%.*s%s%s", (int)(slot - r->pattern), r->pattern, (*p)->name,
                 slot + strlen(PRODUCT_SLOT));
        add_operation(paths, path, r, *p, out);
    }
}

/* Without a public URL it is relative to the document, which is right behind any proxy. */
static json_t *describe_servers(const char *public_url)
{
    const char *url = public_url ? public_url : ".";
    size_t length = strlen(url);
    return json_pack("[{s:s%}]", "url", url, length - (url[length - 1] == '/'));
}

static status plan_openapi(exchange *x)
{
    const char *public_url = x->app->settings->public_url ? x->app->settings->public_url : "";
    TRY(plan_json(x));
    exchange_key(x, public_url, strlen(public_url));
    return STATUS_OK;
}

static status produce_openapi(exchange *x, work *w, buffer *out)
{
    json_t *document = json_loads(frame, 0, NULL);
    json_t *schemas = json_object_get(json_object_get(document, "components"), "schemas");
    (void)w;

    for (const route *const *r = routes; *r; r++)
        add_route(json_object_get(document, "paths"), *r, out);
    out->failed |= json_object_set_new(schemas, "Recipe", json_schema_of(&recipe_schema)) != 0;
    out->failed |= json_object_set_new(document, "servers",
                                       describe_servers(x->app->settings->public_url)) != 0;
    return write_json(out, document);
}

const route openapi_route = {"GET", "/openapi.json", "This API as OpenAPI 3.1", plan_openapi,
                             produce_openapi};
