#include "tests/unit/support.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "core/base/hash.h"
#include "core/surface/packs.h"

static struct test_state {
    work *work;
    uint64_t draws;
} * current;

static void end_state(void *state)
{
    work_destroy(current->work);
    free(state);
    current = NULL;
}

static struct test_state *test_state(void)
{
    if (!current)
        current = until_test_ends(calloc(1, sizeof *current), end_state);
    return current;
}

work *test_work(void)
{
    struct test_state *state = test_state();
    if (!state->work)
        state->work = work_create(isa_best());
    assert_non_null(state->work);
    return state->work;
}

int64_t random_between(int64_t low, int64_t high)
{
    return low + (int64_t)(hash_with(1, test_state()->draws++) % (uint64_t)(high - low + 1));
}

rect random_square(int lod, int side)
{
    int64_t x = random_between(-1000000, 1000000), z = random_between(-1000000, 1000000);
    return (rect){lod, x >> lod, z >> lod, side, side};
}

static char *replace(char *text, char from, char to)
{
    for (char *c = text; (c = strchr(c, from));)
        *c = to;
    return text;
}

static void release_recipe(void *r)
{
    recipe_release(r);
}

/* NULL if it is refused. */
static const loaded_recipe *load(const void *text, size_t size, problem *p)
{
    loaded_recipe *r;
    status st = recipe_from_text(text, size, &r, p);
    if (st == STATUS_INVALID)
        return NULL;
    assert_ok(st);
    return until_test_ends(r, release_recipe);
}

__attribute__((format(printf, 1, 0))) static const loaded_recipe *
load_formatted(const char *format, va_list arguments, problem *p)
{
    char *text;
    assert_that(vasprintf(&text, format, arguments) >= 0, "out of memory");
    until_test_ends(replace(text, '\'', '"'), free);
    return load(text, strlen(text), p);
}

static const loaded_recipe *accepted(const loaded_recipe *r, const problem *p)
{
    assert_that(r, "the recipe is refused: %s", p->detail);
    return r;
}

static const world *new_world(const recipe *r, uint64_t seed)
{
    world *wd = test_memory(1, sizeof *wd);
    *wd = (world){.recipe = r, .seed = hash_with(0, seed)};
    return wd;
}

const loaded_recipe *recipe_of(const char *json, ...)
{
    problem p = {0};
    va_list arguments;
    va_start(arguments, json);
    const loaded_recipe *r = load_formatted(json, arguments, &p);
    va_end(arguments);
    return accepted(r, &p);
}

const world *world_of(const char *json, ...)
{
    problem p = {0};
    va_list arguments;
    va_start(arguments, json);
    const loaded_recipe *r = load_formatted(json, arguments, &p);
    va_end(arguments);
    return new_world(&accepted(r, &p)->recipe, 0);
}

const char *refusal_of(const char *json, ...)
{
    problem *p = test_memory(1, sizeof *p);
    va_list arguments;
    va_start(arguments, json);
    const loaded_recipe *r = load_formatted(json, arguments, p);
    va_end(arguments);
    assert_that(!r, "the recipe is accepted");
    return replace(p->detail, '"', '\'');
}

void assert_refused(const char *json, const char *words)
{
    const char *message = refusal_of("%s", json);
    assert_that(strstr(message, words), "\"%s\" lacks \"%s\"", message, words);
}

const world *built_in_world(const char *name)
{
    size_t length = strcspn(name, ".");
    const embedded_file *file = built_in_recipes;
    while (file->name && (strncmp(file->name, name, length) != 0 || file->name[length] != '.'))
        file++;
    assert_that(file->name, "%s is not built in", name);

    problem p = {0};
    return new_world(&accepted(load(file->start, embedded_size(file), &p), &p)->recipe, 0);
}

const world *world_from_file(const char *path)
{
    loaded_recipe *r;
    problem p = {0};
    assert_that(recipe_from_file(path, &r, &p) == STATUS_OK, "%s: %s", path, p.detail);
    until_test_ends(r, release_recipe);
    return new_world(&r->recipe, 0);
}

const world *with_seed(const world *wd, uint64_t seed)
{
    return new_world(wd->recipe, seed);
}

surface fill(const world *wd, rect area, surface_stage last)
{
    surface s;
    test_work()->budget = WORK_BUDGET; /* Each fill stands for a request. */
    assert_ok(surface_fill(wd, test_work(), area, last, &s));
    if (last >= SURFACE_WEIGHTS)
        assert_ok(surface_pack_weights(test_work(), &s));
    return s;
}

float height_at(const world *wd, int lod, int64_t i, int64_t j)
{
    size_t saved = scratch_save(test_work());
    float height = fill(wd, (rect){lod, i, j, 1, 1}, SURFACE_HEIGHT).height[0];
    scratch_restore(test_work(), saved);
    return height;
}

/* For planes of four bytes a sample. */
static void assert_planes_agree(const char *name, rect a, const void *in_a, rect b,
                                const void *in_b)
{
    int64_t west = MAX(a.x, b.x), east = MIN(a.x + a.width, b.x + b.width);
    int64_t north = MAX(a.z, b.z), south = MIN(a.z + a.height, b.z + b.height);
    assert_that(a.lod == b.lod && west < east && north < south, "the areas do not overlap");

    for (int64_t j = north; in_a && in_b && j < south; j++)
        assert_that(
            memcmp((const char *)in_a + 4 * rect_index(a, west, j),
                   (const char *)in_b + 4 * rect_index(b, west, j), 4 * (size_t)(east - west)) == 0,
            "%s differ at lod %d in row %" PRId64 ", east of %" PRId64, name, a.lod, j, west);
}

void assert_surfaces_agree(const surface *a, const surface *b)
{
    assert_planes_agree("heights", a->area, a->height, b->area, b->height);
    assert_planes_agree("water levels", a->area, a->water, b->area, b->water);
    for (int axis = 0; axis < 3; axis++)
        assert_planes_agree("normals", a->area, a->normal[axis], b->area, b->normal[axis]);
    for (int t = 0; t < TRAIT_COUNT; t++)
        assert_planes_agree("traits", a->area, a->traits[t], b->area, b->traits[t]);
    for (int m = 0; m < a->material_count; m++)
        assert_planes_agree("weights", a->area, a->weights[m], b->area, b->weights[m]);
    for (int k = 0; k < MAX_PACKS && a->packed_weights[k]; k++)
        assert_planes_agree("packed weights", a->area, a->packed_weights[k], b->area,
                            b->packed_weights[k]);
    assert_planes_agree("colours", a->area, a->color, b->area, b->color);
}

place land_place(const world *wd, int number)
{
    static const double starts[][2] = {{0, 0}, {-700000, -300000}, {1e9, -1e9}};
    place p = {with_seed(wd, (uint64_t)number + 1), starts[number % 3][0], starts[number % 3][1]};
    float inland_m = wd->recipe->layer_bounds.max / 25;

    while (height_at(p.world, 8, (int64_t)(p.x_m / world_spacing(wd, 8)),
                     (int64_t)(p.z_m / world_spacing(wd, 8))) < inland_m)
        p.x_m -= 1000;
    return p;
}
