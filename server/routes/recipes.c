/* server/routes/recipes.c: the recipes that seed worlds can name. */
#include "server/request/access.h"
#include "server/request/failure.h"
#include "server/request/route.h"

/* A file's name, and so a message about it, may be in any encoding. */
static json_t *any_text(const char *text)
{
    problem p;
    return json_of_problem(&p, refuse(&p, STATUS_INVALID, "%s", text));
}

/* A file with a mistake is listed with it, so that it does not hide the others. */
static status add_to_list(const recipe_summary *r, void *list)
{
    json_t *entry =
        json_pack("{s:o, s:b, s:s*, s:o*}", "name", any_text(r->name), "built_in", r->built_in,
                  "description", r->description, "error", r->error ? any_text(r->error) : NULL);
    return json_array_append_new(list, entry) == 0 ? STATUS_OK : STATUS_NO_MEMORY;
}

static status produce_list(exchange *x, work *w, buffer *out)
{
    json_t *list = json_array();
    (void)w;
    status st = recipe_book_list(x->app->recipes, add_to_list, list, &x->problem);
    if (st == STATUS_OK)
        st = document_write(out, json_pack("{s:O}", "recipes", list));
    json_decref(list);
    return st;
}

typedef struct {
    int images;
} recipe_options;

enum { IMAGES_NAMED, IMAGES_INSIDE };

static const field recipe_fields[] = {
    {FIELD(recipe_options, images, CHOICE), CHOICES("named", "inside"),
     .help = "inside makes each image a PNG in a data: URI, for the library. It needs the server's "
             "token"},
};

static const schema recipe_query = {SCHEMA(recipe_options, recipe_fields)};

static status plan_recipe(exchange *x)
{
    recipe_options *options = PLAN_OF(x, recipe_options);
    reply_type(x, JSON_TYPE, true);
    TRY(exchange_query(x, &recipe_query, options));
    return options->images == IMAGES_INSIDE ? access_require(x, ACCESS_SERVER) : STATUS_OK;
}

static status produce_recipe(exchange *x, work *w, buffer *out)
{
    loaded_recipe *named, *whole = NULL;
    (void)w;
    TRY(recipe_book_find(x->app->recipes, exchange_segment(x, "name"), true, &named, &x->problem));
    status st = PLAN_OF(x, recipe_options)->images == IMAGES_INSIDE
                    ? recipe_with_images_inside(named, &whole, &x->problem)
                    : STATUS_OK;
    if (st == STATUS_OK)
        st = document_write(out, json_incref((whole ? whole : named)->json));
    recipe_release(named);
    recipe_release(whole);
    return st;
}

const route recipe_list_route = {
    {"GET", "/v1/recipes", "List the recipes"}, plan_json, produce_list, .threads = LOADERS};
const route recipe_route = {{"GET", "/v1/recipes/{name}", "One recipe", .query = &recipe_query},
                            plan_recipe,
                            produce_recipe,
                            .threads = LOADERS};
