/* core/recipe.c: the keys of a recipe, and the checks that span several of them. */
#include "core/recipe.h"

#include <string.h>

#include "core/features/layout_build.h"
#include "core/world.h"

static const field height = {ITEM(float, NUMBER), .fallback = NAN, .min = -1e5, .max = 1e5};
static const field layer = {ITEM(variant, VARIANT), .tag = "type", .variants = layer_schemas};
static const field kind = {ITEM(object_kind, OBJECT), .schema = &object_kind_schema};

static const field recipe_fields[] = {
    {FIELD_AT("$schema", recipe, schema_url, TEXT), .cosmetic = true,
     .help = "Where an editor finds the JSON Schema of recipes; terraind does not read it"},
    {FIELD(recipe, description, TEXT), .cosmetic = true, .help = "A line for people to read"},
    {FIELD(recipe, tile_size, INTEGER), .fallback = 256, .min = 16, .max = MAX_TILE_SIZE,
     .help = "Cells along a tile's side; a power of two"},
    {FIELD(recipe, spacing, NUMBER), .fallback = 1, .min = 0.05, .max = 1000,
     .help = "Metres between the samples of lod 0"},
    {FIELD(recipe, sea_level, NUMBER), .min = -1e5, .max = 1e5,
     .help = "Ground below this height is under water"},
    {FIELD(recipe, range, TUPLE), .item = &height,
     .help = "The lowest and highest height of the whole world; by default, what the layers can "
             "reach and room for edits. Heights ease into the ends of a smaller one"},
    {FIELD(recipe, maps, TABLE), .item = &painted_map_item, .max = MAX_MAPS,
     .help = "Painted fields from 0 to 1, for masks, the climate and zones to read"},
    {FIELD(recipe, biomes, LIST), .item = &biome_item, .max = MAX_BIOMES,
     .help = "Kinds of country. The first lies everywhere, and the others cover it"},
    {FIELD(recipe, layers, LIST), .item = &layer, .max = MAX_LAYERS,
     .help = "What shapes the ground, from the bottom up"},
    {FIELD(recipe, climate, OBJECT), .schema = &climate_schema,
     .help = "Temperature and moisture, for materials and objects to depend on"},
    {FIELD(recipe, palette, INCLUDE), .schema = &palette_schema},
    {FIELD(recipe, volume, INCLUDE), .schema = &volume_params_schema},
    {FIELD(recipe, objects, LIST), .item = &kind, .max = MAX_OBJECT_KINDS,
     .help = "Trees, rocks and whatever else stands on the ground"},
    {FIELD(recipe, features, LIST), .item = &feature_item, .max = MAX_FEATURES,
     .help = "Pads and paths at fixed places"},
    {FIELD(recipe, spawn, LIST), COORDINATES,
     .help = "Where a newcomer starts: [x, y, z], or [x, z] on the ground. By default, a place "
             "with a view"},
};

/* The default range for layers that can reach these heights: round figures, with room to dig and to
 * build. */
static interval range_around(interval reach)
{
    float room = MAX(64, (reach.max - reach.min) / 16);
    return (interval){floorf((reach.min - room) / 32) * 32, ceilf((reach.max + room) / 32) * 32};
}

static status check_objects(const recipe *r, problem *p)
{
    double side_m = r->tile_size * r->spacing, per_tile = 0;

    for (size_t i = 0; i < r->objects.count; i++) {
        const object_kind *k = &r->objects.items[i];
        per_tile += k->per_hectare * side_m * side_m / 1e4 + k->per_tile[1];
        if (k->largest_radius > side_m / 4)
            return refuse(p, STATUS_INVALID,
                          "objects[%zu] reaches a radius of %g m, but at most a quarter of a "
                          "tile's side is allowed, which is %g m",
                          i, k->largest_radius, side_m / 4);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(k->kind, r->objects.items[earlier].kind) == 0)
                return refuse(p, STATUS_INVALID,
                              "objects[%zu].kind is \"%s\" like objects[%zu], but must be unique",
                              i, k->kind, earlier);
            else if (k->key_hash && k->key_hash == r->objects.items[earlier].key_hash)
                return refuse(
                    p, STATUS_INVALID,
                    "objects[%zu].key is \"%s\", but must differ from that of objects[%zu]", i,
                    k->key, earlier);
    }
    if (per_tile > MAX_OBJECTS_PER_TILE)
        return refuse(p, STATUS_INVALID,
                      "objects come to %.0f on a tile %g m wide, but at most %d are allowed: lower "
                      "per_hectare, tile_size or spacing",
                      per_tile, side_m, MAX_OBJECTS_PER_TILE);
    return STATUS_OK;
}

/* Checks a feature's place, or the spawn. If the recipe gave no range, the default one grows to
 * hold the place. */
static status admit_place(recipe *r, bool has_range, coordinates c, problem *p)
{
    point2 place = coordinates_place(c);
    float y = coordinates_height(c);
    TRY(world_check_place(&(world){r}, place.x, place.z, p));
    if (isnan(y) || (y >= r->range.min && y <= r->range.max))
        return STATUS_OK;

    interval allowed = has_range ? r->range : (interval){(float)height.min, (float)height.max};
    if (y < allowed.min || y > allowed.max)
        return refuse(p, STATUS_INVALID,
                      "y is %g, but must be within the range [%g, %g]. A place is [x, y, z] with y "
                      "up, or [x, z]",
                      y, allowed.min, allowed.max);
    interval room = range_around((interval){y, y});
    r->range = (interval){MIN(r->range.min, room.min), MAX(r->range.max, room.max)};
    return STATUS_OK;
}

static status prepare_feature(recipe *r, bool has_range, feature *f, problem *p)
{
    const coordinates *places;
    for (size_t k = 0, count = feature_places(f, &places); k < count; k++)
        TRY(admit_place(r, has_range, places[k], p));
    f->material_index = NO_MATERIAL;
    return f->material[0] ? palette_find(&r->palette, f->material, &f->material_index, p)
                          : STATUS_OK;
}

static status prepare_features(recipe *r, bool has_range, builder *b)
{
    for (size_t i = 0; i < r->features.count; i++)
        if (prepare_feature(r, has_range, r->features.items[i].value, b->problem) != STATUS_OK) {
            problem_locate_item(b->problem, "features", i);
            return STATUS_INVALID;
        }
    if (r->spawn.count && admit_place(r, has_range, r->spawn, b->problem) != STATUS_OK) {
        problem_locate(b->problem, "spawn");
        return STATUS_INVALID;
    }
    return layout_build(&r->layout, &r->features, r->spacing, b);
}

static status prepare_layer(const recipe *r, size_t index, builder *b)
{
    const variant *prepared = &r->layers.items[index];
    status st = layer_type_of(prepared)->prepare(prepared->value, r, index, b);
    if (st == STATUS_INVALID)
        problem_locate_item(b->problem, "layers", index);
    return st;
}

static status finish_recipe(void *value, builder *b)
{
    recipe *r = value;
    if (r->tile_size & (r->tile_size - 1))
        return refuse(b->problem, STATUS_INVALID,
                      "tile_size is %d, but must be 16, 32, 64, 128, 256 or 512", r->tile_size);

    TRY(bedrock_find(&r->volume, &r->palette, b->problem));
    r->has_runoff = b->has_runoff;
    r->reads_rain = b->reads_rain;
    for (size_t i = 0; i < r->layers.count; i++) {
        const layer_type *type = layer_type_of(&r->layers.items[i]);
        if (type->prepare)
            TRY(prepare_layer(r, i, b));
        else if (type->makes_rivers && i > 0)
            return refuse(b->problem, STATUS_INVALID,
                          "layers[%zu] is \"%s\", which must come first. To give an image rivers, "
                          "put \"rivers\" after it; to shape the land by a painting, use "
                          "\"landscape\" with \"land_map\"",
                          i, type->schema.name);
        r->has_rivers |= type->makes_rivers;
        r->has_seepage |= type->seeps;
        r->has_pools |= type->makes_pools;
        if (type->check)
            TRY(type->check(r->layers.items[i].value, r, b->problem));
        r->layer_bounds = type->bounds(r->layers.items[i].value, r, r->layer_bounds);
    }
    bool has_range = !isnan(r->range.min);
    if (!has_range)
        r->range = range_around(r->layer_bounds);
    if (r->range.max - r->range.min < 1)
        return refuse(b->problem, STATUS_INVALID,
                      "range is [%g, %g], but must rise by at least 1 m", r->range.min,
                      r->range.max);

    /* An image's rivers may leave it far above the sea. */
    bool needs_sea = r->has_rivers && layer_type_of(&r->layers.items[0])->makes_rivers;
    if (needs_sea && (r->sea_level <= r->range.min || r->sea_level >= r->range.max))
        return refuse(b->problem, STATUS_INVALID,
                      "range is [%g, %g], but must hold the sea_level of %g, for rivers to reach",
                      r->range.min, r->range.max, r->sea_level);
    TRY(check_objects(r, b->problem));
    return prepare_features(r, has_range, b);
}

const schema recipe_schema = {"recipe", SCHEMA(recipe, recipe_fields), finish_recipe};
