/* server/routes/recipes.c: the recipes that seed worlds can name. */
#include "server/request/failure.h"
#include "server/request/route.h"

/* A file's name, and so a message about it, may be in any encoding. */
static json_t *any_text(const char *text)
{
    problem p;
    return failure_json(refuse(&p, STATUS_INVALID, "%s", text), &p);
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

static status produce_recipe(exchange *x, work *w, buffer *out)
{
    loaded_recipe *r;
    (void)w;
    TRY(recipe_book_find(x->app->recipes, exchange_segment(x, "name"), true, &r, &x->problem));
    status st = document_write(out, json_incref(r->json));
    recipe_release(r);
    return st;
}

const route recipe_list_route = {
    {"GET", "/v1/recipes", "List the recipes"}, plan_json, produce_list, .threads = LOADERS};
const route recipe_route = {
    {"GET", "/v1/recipes/{name}", "One recipe"}, plan_json, produce_recipe, .threads = LOADERS};
