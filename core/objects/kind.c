#include "core/objects/kind.h"

#include "core/base/hash.h"
#include "core/schema/describe.h"

#define MAX_LEVELS 30

static const field variant_fields[] = {
    {FIELD(object_variant, name, NAME), .required = true, .help = "What objects.json calls it"},
    {FIELD(object_variant, weight, NUMBER), .fallback = 1, .min = 0.001, .max = 1000,
     .help = "How common it is beside the others"},
};
static const schema variant_schema = {SCHEMA(object_variant, variant_fields)};
static const field variant_item = {ITEM(object_variant, OBJECT), .schema = &variant_schema};

static const field clump_fields[] = {
    {FIELD(clumping, size, NUMBER), .fallback = 400, .min = 1, .max = 1e6,
     .help = "The size of woods and clearings, in metres. Kinds with one size share their woods"},
    {FIELD(clumping, share, NUMBER), .fallback = 0.5, .max = 1,
     .help = "The share of the world that is wood"},
    {FIELD(clumping, softness, NUMBER), .fallback = 0.2, .min = 0.01, .max = 1,
     .help = "How gradually a wood thins out"},
};
static const schema clump_schema = {SCHEMA(clumping, clump_fields)};

static const field scale_item = {ITEM(float, NUMBER), .min = 0.01, .max = 100};
static const field count_item = {ITEM(int, INTEGER), .max = MAX_COUNTED_PER_TILE};

static const field kind_fields[] = {
    {FIELD(object_kind, kind, NAME), .required = true, .help = "What clients call it"},
    {FIELD(object_kind, key, NAME),
     .help = "Any name of its own. Its ids and places then stay when the kinds are renamed or "
             "reordered, and a change of density only adds or drops some"},
    {FIELD(object_kind, radius, NUMBER), .fallback = 1, .min = 0.01, .max = 1000,
     .help = "Its round footprint at scale 1, in metres. No two footprints overlap"},
    {FIELD(object_kind, scale, TUPLE), .item = &scale_item, .fallback_text = "[0.8, 1.2]",
     .help = "The least and the greatest scale"},
    {FIELD(object_kind, variants, LIST), .item = &variant_item, .max = MAX_VARIANTS,
     .help = "Each object is one of these"},
    {FIELD(object_kind, per_hectare, NUMBER), .fallback = NAN, .max = 1e5,
     .help = "How many stand on 100 by 100 m of suitable ground, where room allows"},
    {FIELD(object_kind, per_tile, TUPLE), .item = &count_item,
     .help = "Or the fewest and the most on one tile of lod 0, where room allows"},
    {FIELD(object_kind, zone, INCLUDE), .schema = &zone_schema},
    {FIELD(object_kind, under_water, CHOICE), CHOICES("never", "allowed", "only"),
     .help = "Whether it stands in the sea, lakes and rivers"},
    {FIELD(object_kind, clumps, OPTIONAL), .schema = &clump_schema,
     .help = "Gathers it into woods, with clearings between"},
};

/* How many other points of a jittered grid lie within u cells of one, on average. */
static double rivals_within(double u)
{
    return u * u * u * (8.0 / 3 - u / 2);
}

/* The share of points that are left when, of any two rivals, the weaker goes (Matérn's second
 * process). */
static double surviving_share(double rivals)
{
    return 1 / (1 + rivals * (0.5 + rivals * 0.11));
}

/* Crowding costs points, so the grid is as much finer as makes up for them. */
static double cell_for(double per_hectare, double diameter_m)
{
    double wanted = per_hectare / 1e4 * diameter_m * diameter_m, low = 0, high = 1;
    for (int i = 0; i < 40; i++) {
        double u = (low + high) / 2;
        *(u * u * surviving_share(rivals_within(u)) < wanted ? &low : &high) = u;
    }
    return diameter_m / high;
}

/* Points for each square of their diameter, of a grid whose cells are 1/u diameters wide. */
static double nested_density(double u, double extra_share)
{
    double rivals = rivals_within(u / 2) + (rivals_within(u) - rivals_within(u / 2)) * extra_share;
    return u * u * (1 + 3 * extra_share) / 4 * surviving_share(rivals);
}

/* Each grid holds the points of the next coarser one, so a greater density only adds points. */
static void choose_nested_grid(object_kind *k, double diameter_m)
{
    double wanted = k->per_hectare / 1e4 * diameter_m * diameter_m, u = 1, low = 0, high = 1;
    for (; k->levels < MAX_LEVELS && nested_density(u, 0) >= wanted; u /= 2)
        k->levels++;
    for (int i = 0; i < 24; i++)
        *(nested_density(u, (low + high) / 2) < wanted ? &low : &high) = (low + high) / 2;
    k->cell_m = diameter_m / u;
    k->extra_share = (float)high;
}

static status finish_kind(void *value, builder *b)
{
    object_kind *k = value;
    bool counted = k->per_tile[1] > 0;

    if (k->scale[0] > k->scale[1])
        return refuse(b->problem, STATUS_INVALID,
                      "scale is [%g, %g], but the least must come first", k->scale[0], k->scale[1]);
    if (k->per_tile[0] > k->per_tile[1])
        return refuse(b->problem, STATUS_INVALID,
                      "per_tile is [%d, %d], but the fewest must come first", k->per_tile[0],
                      k->per_tile[1]);
    if (counted == !isnan(k->per_hectare))
        return refuse(b->problem, STATUS_INVALID,
                      "needs either per_hectare or per_tile, but has %s",
                      counted ? "both" : "neither");

    k->largest_radius = k->radius * k->scale[1];
    if (counted)
        k->per_hectare = 0;
    if (*k->key)
        k->key_hash = (uint32_t)hash_text(0, k->key) | 1;
    double diameter_m = k->radius * (k->scale[0] + k->scale[1]);
    if (k->per_hectare > 0 && k->key_hash)
        choose_nested_grid(k, diameter_m);
    else if (k->per_hectare > 0)
        k->cell_m = cell_for(k->per_hectare, diameter_m);
    return STATUS_OK;
}

const schema object_kind_schema = {"object", SCHEMA(object_kind, kind_fields), finish_kind};

status kind_find(const object_kind *kinds, size_t count, const char *name, int *index, problem *p)
{
    const char *names[MAX_OBJECT_KINDS];
    for (size_t k = 0; k < count; k++)
        names[k] = kinds[k].kind;
    return name_find(names, count, name, "object", index, p);
}

status kind_find_variant(const object_kind *k, const char *name, int *index, problem *p)
{
    const char *names[MAX_VARIANTS];
    if (!k->variants.count)
        return refuse(p, STATUS_INVALID, "variant is \"%s\", but \"%s\" has no variants", name,
                      k->kind);
    for (size_t v = 0; v < k->variants.count; v++)
        names[v] = k->variants.items[v].name;
    return name_find(names, k->variants.count, name, "variant", index, p);
}

float kinds_largest_radius(const object_kind *kinds, size_t count)
{
    float largest = 0;
    for (size_t k = 0; k < count; k++)
        largest = MAX(largest, kinds[k].largest_radius);
    return largest;
}
