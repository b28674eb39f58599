/* What holds for every recipe. They are drawn from the tables of fields, so a new layer type or key
 * is covered as soon as it has its row. RECIPES=5000 in the environment makes a longer search. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>

#include "core/schema/describe.h"
#include "tests/unit/random_json.h"
#include "tests/unit/support.h"

#define USUAL_RECIPES 400
#define TRIES 20
#define MAX_LAYER_TYPES 32

static bool is_valid(json_t *json)
{
    loaded_recipe *r = NULL;
    status st = recipe_from_json(json, &r, &(problem){0});
    assert_true(st == STATUS_OK || st == STATUS_INVALID);
    if (st == STATUS_OK)
        recipe_release(r);
    return st == STATUS_OK;
}

static json_t *random_layer(const field *item, const char *type)
{
    const schema *only[] = {layer_schemas[0], NULL};
    for (size_t k = 0; strcmp(only[0]->name, type) != 0; k++)
        only[0] = layer_schemas[k];
    field narrowed = *item;
    narrowed.variants = only;
    return random_json(&narrowed);
}

/* A refused layer is drawn again as the same type, or those with strict rules would be rare. One
 * that studies the layers below it is given an image. */
static void add_item(const field *item, json_t *list, json_t *json)
{
    const schema *only[] = {item->variants ? random_schema(item->variants) : NULL, NULL};
    field narrowed = *item;
    narrowed.variants = only;
    bool studies = item->variants == layer_schemas && ((const layer_type *)only[0])->prepare;
    size_t before = json_array_size(list);

    for (int n = 0; n < TRIES; n++) {
        if (studies)
            json_array_append_new(list, random_layer(item, "image"));
        json_array_append_new(list, random_json(&narrowed));
        if (is_valid(json))
            return;
        while (json_array_size(list) > before)
            json_array_remove(list, before);
    }
}

/* Piece by piece, since few whole recipes would pass all the rules that tie keys together. */
static void add_key(const field *f, void *json)
{
    if (f->type == FIELD_LIST && f->min <= 1) {
        json_t *list = json_array();
        json_object_set_new(json, f->name, list);
        for (int64_t count = random_between(1, f->min > 0 ? (int64_t)f->max : 5); count > 0;
             count--)
            add_item(f->item, list, json);
        if (!is_valid(json))
            json_object_del(json, f->name);
    } else if (random_between(0, 1)) {
        json_object_set_new(json, f->name, random_json(f));
        if (!is_valid(json))
            json_object_del(json, f->name);
    }
}

static loaded_recipe *random_recipe(void)
{
    json_t *json = json_object();
    loaded_recipe *r;
    schema_each_field(&recipe_schema, add_key, json);
    assert_ok(recipe_from_json(json, &r, &(problem){0}));
    json_decref(json);
    return r;
}

static void check_values(const recipe *r, const surface *s)
{
    FOR_EACH_SAMPLE (at, s->area) {
        double x = s->normal[0][at], y = s->normal[1][at], z = s->normal[2][at], weight = 0;
        for (int m = 0; m < s->material_count; m++)
            weight += s->weights[m][at];
        assert_between(s->height[at], r->range.min, r->range.max);
        assert_false(isinf(s->water[at]));
        assert_near(x * x + y * y + z * z, 1, 1e-4);
        assert_near(weight, 1, 1e-4);
    }
}

/* A square, the neighbours that share its edges, and one across it. False if they cost too much. */
static bool check_around(const world *wd, int64_t furthest)
{
    int lod = (int)random_between(0, random_between(0, MAX_LOD));
    int64_t reach = MIN(furthest, (WORLD_REACH >> lod) - 40);
    int64_t x = random_between(-reach, reach), z = random_between(-reach, reach);
    const rect areas[] = {{lod, x, z, 17, 17},
                          {lod, x + 16, z, 17, 17},
                          {lod, x, z + 16, 17, 17},
                          {lod, x - 3, z + 5, 35, 2}};

    surface parts[COUNT_OF(areas)];
    work_reset(test_work());
    test_work()->budget = WORK_BUDGET / 50;
    for (size_t i = 0; i < COUNT_OF(areas); i++) {
        status st = surface_fill(wd, test_work(), areas[i], SURFACE_COLOR, &parts[i]);
        if (st == STATUS_TOO_COSTLY)
            return false;
        assert_ok(st);
        check_values(wd->recipe, &parts[i]);
        assert_surfaces_agree(&parts[0], &parts[i]);
    }
    return true;
}

/* A sanitizer's report cannot name the recipe, so the one in hand is kept in a file. */
static void note_recipe(const loaded_recipe *r)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s.json", program_invocation_name);
    assert_int_equal(json_dump_file(r->json, path, JSON_COMPACT), 0);
}

static void count_layers(const recipe *r, int *counts)
{
    for (size_t i = 0; i < r->layers.count; i++)
        for (int type = 0; layer_schemas[type]; type++)
            counts[type] += r->layers.items[i].schema == layer_schemas[type];
}

TEST(random_recipes_are_finite_within_their_range_and_seamless)
{
    const char *asked = getenv("RECIPES");
    long total = asked ? strtol(asked, NULL, 10) : USUAL_RECIPES, checked = 0;
    int layers_checked[MAX_LAYER_TYPES] = {0};

    for (long n = 0; n < total; n++) {
        loaded_recipe *r = random_recipe();
        note_recipe(r);
        world wd = recipe_world(r, "1");
        if (check_around(&wd, 100) && check_around(&wd, WORLD_REACH)) {
            count_layers(&r->recipe, layers_checked);
            checked++;
        }
        recipe_release(r);
    }
    assert_between((double)checked / (double)total, 0.9, 1);
    for (int type = 0; layer_schemas[type]; type++)
        assert_that(layers_checked[type] >= total / 20, "only %d recipes have %s",
                    layers_checked[type], layer_schemas[type]->name);
}
