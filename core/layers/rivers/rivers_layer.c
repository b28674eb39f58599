/* core/layers/rivers/rivers_layer.c: the `rivers` layer, which finds the rivers and lakes of the
 * images below it.
 *
 * One solution serves every seed, so it is made from the "plain" layers, which ignore the seed.
 * What the others add is detail, which fades out beside the water as that of later layers does. */
#include "core/layers/image_layer.h"
#include "core/layers/rivers/carving.h"
#include "core/layers/rivers/nearby.h"
#include "core/layers/rivers/solve.h"
#include "core/layers/stack.h"
#include "core/vector/planes.h"
#include "core/water/channels.h"

#define SAMPLES_PER_POINT 3 /* Along a river. */

/* A valley is opened for one and a half cells to each side, within these. */
#define NARROWEST_VALLEY_M 12
#define WIDEST_VALLEY_M 150

typedef struct {
    rivers_options options;
    digest name; /* Covers all that the solution depends on. */
    const recipe *plain;
    const river_map *map;
} rivers_params;

#define OPTION(member) FIELD_AT(#member, rivers_params, options.member, NUMBER)

static const field rivers_fields[] = {
    {OPTION(spring), .fallback = NAN, .min = 10, .max = 1e6,
     .help = "How many metres down its valley a stream begins. By default 1500, or a fifth of the "
             "image's longer side if that is less, but at least 24 pixels"},
    {OPTION(river_width), .fallback = 18, .min = 0.5, .max = 500,
     .help = "The width of a river 20 km long, in metres"},
    {OPTION(lakes), .fallback = 0.3, .max = 1,
     .help = "How readily hollows and flat surfaces become lakes. Rivers cut through the others"},
};

static status finish_rivers(void *value, builder *b)
{
    ((rivers_params *)value)->name = digest_text(*b->fingerprint, "rivers");
    return STATUS_OK;
}

static status check_images(const recipe *r, size_t index, problem *p)
{
    bool has_image = false, has_plain_image = false;
    for (const variant *layer = r->layers.items; layer < r->layers.items + index; layer++) {
        if (layer_type_of(layer)->makes_rivers)
            return refuse(
                p, STATUS_INVALID,
                "\"rivers\" lies over \"%s\", which has rivers already: remove one of them",
                layer->schema->name);
        has_image |= image_of_layer(layer) != NULL;
        has_plain_image |= image_of_layer(layer) && layer_ignores_seed(layer);
    }
    if (has_plain_image)
        return STATUS_OK;
    if (has_image)
        return refuse(p, STATUS_INVALID,
                      "\"rivers\" finds the same rivers for every seed, so an image below it must "
                      "have neither \"offset\": \"seed\" nor a mask by noise or biome");
    return refuse(p, STATUS_INVALID,
                  "\"rivers\" finds the rivers of an \"image\" layer, but there is none below it: "
                  "put the image first, or use \"landscape\" for rivers with no image");
}

/* The recipe with only those layers below `index` that ignore the seed. Or NULL. */
static const recipe *plain_recipe(const recipe *r, size_t index, pool *memory)
{
    recipe *plain = pool_alloc(memory, sizeof *plain);
    variant *layers = pool_alloc(memory, index * sizeof *layers);
    if (!plain || !layers)
        return NULL;
    *plain = (recipe){
        .spacing = r->spacing, .sea_level = r->sea_level, .maps = r->maps, .layers = {layers}};
    for (const variant *layer = r->layers.items; layer < r->layers.items + index; layer++) {
        if (!layer_ignores_seed(layer))
            continue;
        layers[plain->layers.count++] = *layer;
        plain->layer_bounds = layer_type_of(layer)->bounds(layer->value, r, plain->layer_bounds);
    }
    return plain;
}

static status make_map(const void *params, pool *memory, void **out)
{
    const rivers_params *p = params;
    *out = pool_alloc(memory, sizeof(river_map));
    return *out ? river_map_solve(*out, p->plain, p->options, memory) : STATUS_NO_MEMORY;
}

static status prepare_rivers(void *params, const recipe *r, size_t index, builder *b)
{
    rivers_params *p = params;
    TRY(check_images(r, index, b->problem));
    if (!(p->plain = plain_recipe(r, index, b->pool)))
        return STATUS_NO_MEMORY;
    const void *map = NULL;
    TRY(b->derive(b, p->name, make_map, p, &map));
    p->map = map;
    return STATUS_OK;
}

static interval rivers_bounds(const void *params, const recipe *r, interval below)
{
    const rivers_params *p = params;
    interval plain = p->plain->layer_bounds;
    float digging_m = p->map && p->map->has_flat_water ? DEEPEST_DREDGING_M : 0;
    (void)r;
    return (interval){MIN(below.min, plain.min) - digging_m, MAX(below.max, plain.max)};
}

static status find_shores(const river_map *map, work *w, rect area, carving *c)
{
    float valley_m = clamp(1.5f * map->cell_m, NARROWEST_VALLEY_M, WIDEST_VALLEY_M);
    water_reach river = {valley_m, 1, 1}, lake = {valley_m, 0, 1};
    water_request request = {
        area, c->spacing_m, water_reach_m(river, map->widest_river_m, c->spacing_m),
        least_river_radius(c->spacing_m), MAX(SAMPLES_PER_POINT * c->spacing_m, valley_m / 6)};
    water_list waters;
    TRY(nearby_waters(map, w, &request, &waters));
    TRY(shores_find(&c->rivers, w, area, c->spacing_m, &waters, WATER_FLOWS, river));
    return shores_find(&c->lakes, w, area, c->spacing_m, &waters, WATER_LAKE, lake);
}

static status fill_rivers(const void *params, layer_stack self, work *w, land *out)
{
    const rivers_params *p = params;
    const river_map *map = p->map;
    double spacing_m = world_spacing(self.world, out->area.lod);
    float sea_level = self.world->recipe->sea_level, *table, *offshore = NULL;
    TRY(stack_fill(stack_below(self), w, out));

    land plain = {out->area, out->height};
    if (p->plain->layers.count < stack_below(self).count) {
        SCRATCH(w, plain.height, rect_size(out->area));
        TRY(stack_fill((layer_stack){&(world){p->plain}, p->plain->layers.count}, w, &plain));
    }
    TRY(work_spend(w, 20 * rect_size(out->area)));
    if (out->water_table) {
        TRY(placed_image_sample(&map->water_table, 0, spacing_m, w, out->area, &table));
        plane_copy(out->area, out->water_table, out->area, table);
    }
    if (map->has_flat_water)
        TRY(placed_image_sample(&map->offshore, 0, spacing_m, w, out->area, &offshore));

    carving c = {.plain = plain.height,
                 .offshore = offshore,
                 .flat_sea = map->has_flat_sea ? sea_level : -INFINITY,
                 .sea_level = sea_level,
                 .height_step = map->height_step,
                 .spacing_m = (float)spacing_m};
    TRY(find_shores(map, w, out->area, &c));
    DISPATCH(w->isa, carving_apply)(&c, out);
    return STATUS_OK;
}

static status find_waters(const void *params, layer_stack self, work *w, rect area, water_list *out)
{
    const river_map *map = ((const rivers_params *)params)->map;
    double spacing_m = world_spacing(self.world, area.lod);
    float spacing = (float)spacing_m;
    float reach_m = MAX(water_reach_m(BANK_REACH, map->widest_river_m, spacing),
                        water_reach_m(CONTAINED_RIM_REACH, map->longest_extent_m, spacing));
    water_request request = {area, spacing_m, reach_m, least_shown_radius(self.world, area.lod),
                             SAMPLES_PER_POINT * spacing};
    return nearby_waters(map, w, &request, out);
}

const layer_type rivers_layer = {
    {"rivers", "Finds the rivers and lakes of the image layers below it, and cuts their beds",
     SCHEMA(rivers_params, rivers_fields), finish_rivers},
    .makes_rivers = true,
    .prepare = prepare_rivers,
    .bounds = rivers_bounds,
    .fill = fill_rivers,
    .waters = find_waters,
    .seeps = true,
};
