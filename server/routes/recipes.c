/* server/routes/recipes.c: the recipes that seed worlds can name. */
#include "server/failure.h"
#include "server/routes/route.h"

/* A file with a mistake is listed with it, so that it does not hide the others. */
static json_t *describe_recipe(app *a, const char *name)
{
    loaded_recipe *r;
    problem p = {0};
    status st = recipe_book_find(a->recipes, name, true, &r, &p);
    if (st != STATUS_OK)
        return json_pack("{s:s, s:b, s:o}", "name", name, "built_in", false, "error",
                         failure_json(st, &p));

    json_t *entry = json_pack("{s:s, s:b, s:s*}", "name", name, "built_in", r->built_in,
                              "description", r->recipe.description);
    recipe_release(r);
    return entry;
}

static status produce_list(exchange *x, work *w, buffer *out)
{
    json_t *names = recipe_book_names(x->app->recipes), *list = json_array(), *name;
    size_t i;
    (void)w;
    json_array_foreach (names, i, name)
        json_array_append_new(list, describe_recipe(x->app, json_string_value(name)));
    json_decref(names);
    return write_json(out, json_pack("{s:o}", "recipes", list));
}

static status produce_recipe(exchange *x, work *w, buffer *out)
{
    loaded_recipe *r;
    (void)w;
    TRY(recipe_book_find(x->app->recipes, exchange_segment(x, "name"), true, &r, &x->problem));
    status st = write_json(out, json_deep_copy(r->json));
    recipe_release(r);
    return st;
}

const route recipe_list_route = {"GET", "/v1/recipes", "List the recipes", plan_json, produce_list};
const route recipe_route = {"GET", "/v1/recipes/{name}", "One recipe", plan_json, produce_recipe};
