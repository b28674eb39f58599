/* core/products/find.c: the nearest places of a kind. */
#include "core/queries/find/find.h"

#include "core/products/formats/places_json.h"
#include "core/products/request.h"
#include "core/queries/rays.h"

#define MAX_RADIUS_M 100000
#define MAX_FLAT_SAMPLES 512 /* Across a site. */
#define USUAL_PROMINENCE_M 30
#define USUAL_SIZE_M 60
#define USUAL_SLOPE 5
#define LEAST_WIDTH_M 1

typedef struct {
    find_query query;
    char name[NAME_SIZE];
    place_search *search;
} find_plan;

#define OPTION(member, type) FIELD_AT(#member, find_plan, query.member, type)

static const char *const kind_names[] = {"peak",  "flat",  "river_mouth", "lake",
                                         "coast", "biome", "object",      NULL};

static const field find_fields[] = {
    {OPTION(kind, CHOICE), .required = true, .choices = kind_names, .help = "What to look for"},
    {OPTION(x, NUMBER), COORDINATE, .help = "Where to look from, in metres east"},
    {OPTION(z, NUMBER), COORDINATE, .help = "The same, in metres south"},
    {OPTION(radius, NUMBER), .fallback = 20000, .min = 1, .max = MAX_RADIUS_M,
     .help = "How far to look, in metres"},
    {OPTION(count, INTEGER), .fallback = 10, .min = 1, .max = MAX_PLACES,
     .help = "The most places to give"},
    {OPTION(separation, NUMBER), .fallback = NAN, .min = 1, .max = MAX_RADIUS_M,
     .help = "The least metres between two places; by default it depends on the kind"},
    {OPTION(prominence, NUMBER), .fallback = USUAL_PROMINENCE_M, .min = 1, .max = 10000,
     .help = "Of a peak: how many metres every way to higher ground must drop"},
    {OPTION(size, NUMBER), .fallback = USUAL_SIZE_M, .min = 1, .max = 10000,
     .help = "Of a flat site: its diameter in metres"},
    {OPTION(max_slope, NUMBER), .fallback = USUAL_SLOPE, .min = 0.1, .max = 45,
     .help = "Of a flat site: the steepest ground in it, in degrees"},
    {OPTION(min_width, NUMBER), .fallback = LEAST_WIDTH_M, .min = LEAST_WIDTH_M, .max = 10000,
     .help = "Of a river's mouth, in metres"},
    {FIELD(find_plan, name, NAME), .help = "Of the biome, or of the kind of object"},
    {OPTION(under_water, FLAG), .help = "Of a biome: look under water, and not on dry ground"},
};

static const schema find_schema = {SCHEMA(find_plan, find_fields)};

#define KIND(name) (1u << PLACE_##name)

/* An option of another kind may only have its default, as a client made from OpenAPI sends that. */
static status check_options(product_request *r, const find_plan *plan)
{
    const find_query *q = &plan->query;
    const struct {
        const char *name;
        bool is_set;
        unsigned kinds;
    } options[] = {
        {"separation", !isnan(q->separation), ~KIND(OBJECT)},
        {"prominence", q->prominence != USUAL_PROMINENCE_M, KIND(PEAK)},
        {"size", q->size != USUAL_SIZE_M, KIND(FLAT)},
        {"max_slope", q->max_slope != USUAL_SLOPE, KIND(FLAT)},
        {"min_width", q->min_width != LEAST_WIDTH_M, KIND(RIVER_MOUTH)},
        {"name", plan->name[0], KIND(BIOME) | KIND(OBJECT)},
        {"under_water", q->under_water, KIND(BIOME)},
    };
    for (size_t k = 0; k < COUNT_OF(options); k++)
        if (options[k].is_set && !(options[k].kinds >> q->kind & 1))
            return refuse(r->problem, STATUS_INVALID, "%s is given, but kind=%s does not take it",
                          options[k].name, kind_names[q->kind]);

    double widest_m = MAX_FLAT_SAMPLES * r->world->recipe->spacing;
    if (q->kind == PLACE_FLAT && q->size > widest_m)
        return refuse(r->problem, STATUS_INVALID,
                      "size is %g, but must be at most %g, which is %d samples", q->size, widest_m,
                      MAX_FLAT_SAMPLES);
    return world_check_place(r->world, q->x, q->z, r->problem);
}

static status find_name(product_request *r, find_plan *plan)
{
    const recipe *made = r->world->recipe;
    find_query *q = &plan->query;
    if (!plan->name[0])
        return refuse(r->problem, STATUS_INVALID, "name is missing, but kind=%s needs it",
                      kind_names[q->kind]);
    if (q->kind == PLACE_BIOME)
        return biome_find(&made->biomes, plan->name, &q->index, r->problem);

    return kind_find(made->objects.items, made->objects.count, plan->name, &q->index, r->problem);
}

static status plan_find(product_request *r)
{
    find_plan *plan = PLAN_OF(r, find_plan);
    TRY(request_read_query(r, &find_schema, plan));
    TRY(check_options(r, plan));
    if (plan->query.kind == PLACE_BIOME || plan->query.kind == PLACE_OBJECT)
        TRY(find_name(r, plan));
    r->compresses = true;
    request_identify(r, "", 0);
    return STATUS_OK;
}

static status produce_find(product_request *r, work *w, buffer *out)
{
    find_plan *plan = PLAN_OF(r, find_plan);
    if (request_world_has_moved_on(r) || !plan->search) {
        request_release(r);
        TRY(find_begin(&plan->query, r->world, &r->pool, &plan->search));
    }
    do
        TRY(find_step(plan->search, r->world, w));
    while (!plan->search->is_done && !request_pauses(r));
    return plan->search->is_done ? places_json_write(out, plan->search) : STATUS_OK;
}

const endpoint places_endpoint = {
    {"GET", "/find", "The nearest places of a kind", .query = &find_schema},
    plan_find,
    produce_find,
    WORK_QUERY};
