/* server/routes/openapi.c: the tables of routes and products as an OpenAPI 3.1 document.
 *
 * What the tables do not say is in openapi.json, beside this file:
 *
 *   frame       The document without its paths. It holds the replies' schemas and headers.
 *   parameters  Those that no table of fields reads, by name.
 *   routes      Notes on a route, by its method and pattern. Each is optional: the `schema` of its
 *               JSON reply, the reply's `headers`, more `parameters`, `examples` of those in its
 *               query, and its `successes` by
 *               status if they are not just 200.
 *   products    Notes on a product, by its name, which add to the route's. */
#include <ctype.h>
#include <string.h>

#include "core/base/embedded.h"
#include "core/schema/describe.h"
#include "core/schema/json_schema.h"
#include "core/version.h"
#include "server/request/route.h"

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
    {"id", .type = FIELD_TEXT, .fallback_text = "5f0c2a9be1d47783", .help = "A token's id"},
    {"file", .type = FIELD_TEXT, .fallback_text = "main.js", .help = "A file of the viewer"},
    {"folder", .type = FIELD_TEXT, .fallback_text = "ui", .help = "A folder of the viewer"},
    {"source", .type = FIELD_TEXT, .fallback_text = "editor.js", .help = "A file in that folder"},
};

extern const embedded_file openapi_files[];

/* A route with one of its products, or with NULL if it has none. */
typedef struct {
    const char *path;
    const route *route;
    const product *product;
    json_t *source;   /* All of openapi.json. */
    json_t *notes[2]; /* On the route and on the product. Either may be NULL. */
} operation;

static json_t *look_up(const json_t *source, const char *section, const char *key)
{
    return json_object_get(json_object_get(source, section), key);
}

static json_t *reference_to(const char *section, const json_t *name)
{
    return json_pack("{s:s+++}", "$ref", "#/components/", section, "/", json_string_value(name));
}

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

static void add_named_parameter(json_t *list, const operation *o, const char *name)
{
    json_array_append(list, look_up(o->source, "parameters", name));
}

static json_t *describe_parameters(const operation *o, bool has_etag)
{
    json_t *list = json_array(), *noted;
    size_t i;
    for (const char *brace = strchr(o->path, '{'); brace; brace = strchr(brace + 1, '{')) {
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(brace + 1, "}"), brace + 1);
        json_array_append_new(list, describe_path_parameter(name));
    }
    if (o->route->signature.query)
        schema_each_field(o->route->signature.query, add_query_parameter, list);
    json_array_foreach (list, i, noted) {
        const char *name = json_string_value(json_object_get(noted, "name"));
        json_object_set(noted, "example", look_up(o->notes[0], "examples", name));
    }
    if (o->product && o->product->options)
        schema_each_field(o->product->options, add_query_parameter, list);

    if (strcmp(o->route->signature.method, "GET") == 0) {
        add_named_parameter(list, o, "v");
        add_named_parameter(list, o, "_");
    }
    if (has_etag)
        add_named_parameter(list, o, "If-None-Match");
    json_array_foreach (json_object_get(o->notes[0], "parameters"), i, noted)
        add_named_parameter(list, o, json_string_value(noted));
    return list;
}

static json_t *describe_body(const schema *body)
{
    return json_pack("{s:b, s:{s:{s:o}}}", "required", true, "content", JSON_TYPE, "schema",
                     json_schema_of(body));
}

static json_t *describe_headers(const operation *o)
{
    json_t *headers =
        json_pack("{s:{s:s}}", "Cache-Control", "$ref", "#/components/headers/Cache-Control");
    json_t *name;
    size_t i;
    for (size_t k = 0; k < COUNT_OF(o->notes); k++)
        json_array_foreach (json_object_get(o->notes[k], "headers"), i, name)
            json_object_set_new(headers, json_string_value(name), reference_to("headers", name));
    return headers;
}

static json_t *describe_content(const operation *o)
{
    const char *media_type = o->product ? o->product->media_type : o->route->signature.media_type;
    const json_t *name = json_object_get(o->notes[o->product != NULL], "schema");
    return json_pack("{s:{s:o*}}", media_type ? media_type : JSON_TYPE, "schema",
                     name ? reference_to("schemas", name) : NULL);
}

static void add_success(json_t *responses, const operation *o, const char *code, const char *help)
{
    json_t *content = strcmp(code, "204") == 0 ? NULL : describe_content(o);
    json_object_set_new(responses, code,
                        json_pack("{s:s, s:o, s:o*}", "description", help, "headers",
                                  describe_headers(o), "content", content));
}

static bool offers_etag(const json_t *responses)
{
    return look_up(json_object_get(responses, "200"), "headers", "ETag");
}

static json_t *describe_responses(const operation *o)
{
    json_t *responses = json_object(), *successes = json_object_get(o->notes[0], "successes");
    const char *code;
    json_t *help;
    json_object_foreach (successes, code, help)
        add_success(responses, o, code, json_string_value(help));
    if (!successes)
        add_success(responses, o, "200",
                    o->product ? o->product->help : o->route->signature.summary);

    if (offers_etag(responses))
        json_object_set_new(responses, "304",
                            json_pack("{s:s}", "$ref", "#/components/responses/NotModified"));
    json_object_set_new(responses, "503",
                        json_pack("{s:s}", "$ref", "#/components/responses/Unavailable"));
    json_object_set_new(responses, "default",
                        json_pack("{s:s}", "$ref", "#/components/responses/Problem"));
    return responses;
}

/* Any one of them will do. */
static json_t *describe_security(access_level level)
{
    if (level == ACCESS_ANYONE)
        return NULL;
    if (level == ACCESS_SERVER)
        return json_pack("[{s:[]}]", "token");
    return json_pack("[{s:[]}, {s:[s*]}]", "token", "worldToken",
                     level == ACCESS_SEED ? "sees_seed" : NULL);
}

static json_t *describe_operation(const operation *o)
{
    const route *r = o->route;
    const product *p = o->product;
    json_t *summary = p ? json_sprintf("%s: %s", r->signature.summary, p->name)
                        : json_string(r->signature.summary);
    json_t *responses = describe_responses(o);
    return json_pack("{s:o, s:s*, s:o, s:o*, s:o, s:o*}", "summary", summary, "description",
                     p ? p->help : NULL, "parameters",
                     describe_parameters(o, offers_etag(responses)), "requestBody",
                     r->signature.body ? describe_body(r->signature.body) : NULL, "responses",
                     responses, "security", describe_security(r->access));
}

static void add_operation(json_t *source, const char *path, const route *r, const product *p,
                          buffer *out)
{
    char key[URL_MAX_SIZE], method[sizeof "options"] = "";
    snprintf(key, sizeof key, "%s %s", r->signature.method, r->signature.pattern);
    for (size_t i = 0; r->signature.method[i]; i++)
        method[i] = (char)tolower((unsigned char)r->signature.method[i]);

    operation o = {path, r, p, source, {look_up(source, "routes", key)}};
    if (p)
        o.notes[1] = look_up(source, "products", p->name);

    json_t *paths = look_up(source, "frame", "paths");
    if (!json_object_get(paths, path))
        json_object_set_new(paths, path, json_object());
    out->failed |=
        json_object_set_new(json_object_get(paths, path), method, describe_operation(&o)) != 0;
}

/* Products differ in their parameters and media types, so each gets a path of its own. */
static void add_route(json_t *source, const route *r, buffer *out)
{
    const char *slot = strstr(r->signature.pattern, PRODUCT_SLOT);
    if (!slot) {
        add_operation(source, r->signature.pattern, r, NULL, out);
        return;
    }
    for (const product *const *p = products; *p; p++) {
        if (r->signature.serves && !r->signature.serves(*p))
            continue;
        char path[URL_MAX_SIZE];
        snprintf(path, sizeof path, "%.*s%s%s", (int)(slot - r->signature.pattern),
                 r->signature.pattern, (*p)->name, slot + strlen(PRODUCT_SLOT));
        add_operation(source, path, r, *p, out);
    }
}

/* Without a public URL it is relative to the document, and so stays correct behind any proxy. */
static json_t *describe_servers(const char *public_url)
{
    const char *base = public_url ? public_url : ".";
    size_t length = strlen(base);
    return json_pack("[{s:s%}]", "url", base, length - (base[length - 1] == '/'));
}

static status produce_openapi(exchange *x, work *w, buffer *out)
{
    json_t *source = json_loadb((const char *)openapi_files->start, embedded_size(openapi_files),
                                JSON_REJECT_DUPLICATES, NULL);
    json_t *document = json_incref(json_object_get(source, "frame"));
    json_t *schemas = look_up(document, "components", "schemas");
    (void)w;

    for (const route *r = x->app->routes; r->plan; r++)
        add_route(source, r, out);
    json_decref(source);

    out->failed |= json_object_set_new(json_object_get(document, "info"), "version",
                                       json_string(TERRAIND_VERSION)) != 0;
    out->failed |= json_object_set_new(schemas, "Recipe", json_schema_of(&recipe_schema)) != 0;
    out->failed |= json_object_set_new(document, "servers",
                                       describe_servers(x->app->settings->public_url)) != 0;
    return document_write(out, document);
}

const route openapi_route = {
    {"GET", "/openapi.json", "This API as OpenAPI 3.1"}, plan_json, produce_openapi};
