#include "server/commands/warnings.h"

#include <string.h>

#include "core/layers/image_layer.h"
#include "core/layers/landscape/landscape.h"
#include "core/recipe/recipe_compile.h"
#include "server/monitoring/log.h"

/* A layer that fades out beside rivers is tall if it can add more than a quarter of their land's
 * relief, taken as between these. */
#define ALWAYS_LOW_M 5
#define ALWAYS_TALL_M 50

/* Everest, in metres. As a grey, it is under a seventh of white. */
#define HIGHEST_GROUND 8849

/* A dark picture with no keys is valid, but is more likely to hold metres than to be meant so flat.
 */
static void warn_of_dark_pictures(const char *path, const loaded_recipe *r)
{
    for (const recipe_image *used = r->images; used; used = used->next) {
        const json_t *layer = recipe_image_layer(r->json, used->layer);
        float highest = used->map->highest;
        if (!used->map_name && used->map->picture.greys && highest > 0 &&
            highest <= HIGHEST_GROUND && !json_object_get(layer, "encoding") &&
            !json_object_get(layer, "max"))
            log_warning("%s: layers[%zu]: the brightest pixel is %g of 65535, so the ground is at "
                        "most %.2f m high; if the pixels are metres, add \"encoding\": \"metres\"",
                        path, used->layer, highest, highest * 100 / WHITE);
    }
}

/* The most that a layer raises or lowers any ground, if it pays no heed to that ground. */
static float added_height(const recipe *r, const variant *layer)
{
    const layer_type *type = layer_type_of(layer);
    interval own =
        type->adds_heights ? type->bounds(layer->value, r, (interval){0}) : (interval){0};
    return MAX(-own.min, own.max);
}

/* Of the ground that the rivers of layers[source] were made for. */
static float relief_of_rivers(const recipe *r, size_t source)
{
    interval bounds = {0};
    for (const variant *layer = r->layers.items; layer <= r->layers.items + source; layer++)
        if (source == 0 || layer_ignores_seed(layer))
            bounds = layer_type_of(layer)->bounds(layer->value, r, bounds);
    return bounds.max - bounds.min;
}

static const char *remedy_for(const variant *layer, size_t index, size_t source)
{
    if (index < source)
        return "they follow only the layers that are the same for every seed, so lower it";
    if (source > 0)
        return image_of_layer(layer) ? "put it before \"rivers\""
                                     : "lower it, or use \"runoff\" for detail";
    return image_of_layer(layer)
               ? "to shape the land by a painting, use \"landscape\" with \"land_map\" and "
                 "\"mountain_map\"; for real heights, put the image first and then \"rivers\""
               : "lower it, and get taller land from the first layer's \"height\" and "
                 "\"mountains\", or from \"landscape\" with a \"mountain_map\"";
}

/* Rivers keep their levels whatever other layers do, and those fade out beside them. */
static void warn_of_tall_layers(const char *path, const recipe *r)
{
    const variant *layers = r->layers.items;
    size_t source = 0;
    while (!layer_type_of(&layers[source])->makes_rivers)
        source++;
    float tall_m = clamp(relief_of_rivers(r, source) / 4, ALWAYS_LOW_M, ALWAYS_TALL_M);

    for (size_t k = 0; k < r->layers.count; k++) {
        bool is_followed = k < source && layer_ignores_seed(&layers[k]);
        if (!is_followed && added_height(r, &layers[k]) > tall_m)
            log_warning(
                "%s: layers[%zu]: this \"%s\" moves the ground by up to %.0f m, but not the "
                "rivers of \"%s\", which will run in trenches or on walls; %s",
                path, k, layers[k].schema->name, added_height(r, &layers[k]),
                layers[source].schema->name, remedy_for(&layers[k], k, source));
    }
}

/* The coast is the land map with its contrast raised, so what is still grey there is in doubt.
 * Returns whether it has any land. */
static bool warn_of_coast(const char *path, const landscape_params *p)
{
    picture coast = p->coast.pyramid.levels[0];
    size_t white = 0, grey = 0, border = 0, border_land = 0;
    for (int j = 0; j < coast.height; j++)
        for (int i = 0; i < coast.width; i++) {
            int level = coast.greys[(size_t)j * coast.width + i];
            bool is_border = i == 0 || j == 0 || i == coast.width - 1 || j == coast.height - 1;
            white += level > WHITE / 2;
            grey += level > WHITE / 4 && level < WHITE * 3 / 4;
            border += is_border;
            border_land += is_border && level > WHITE / 2;
        }

    const char *doubt = white == 0                      ? "is all sea"
                        : 10 * border_land > 9 * border ? "is land all round, as on white paper"
                        : 4 * grey > white              ? "is largely halfway between land and sea"
                                                        : NULL;
    if (doubt)
        log_warning("%s: layers[0]: the land_map \"%s\" %s; land must be fully bright in its "
                    "channel, and the sea black",
                    path, p->land_map, doubt);
    return white > 0;
}

/* Looks at the mountains of a painting on a coarse grid. */
static void warn_of_painting(const char *path, const recipe *r, const landscape_params *p)
{
    if (!warn_of_coast(path, p) || p->mountain_index < 0)
        return;

    const int across = 128;
    layer_extent map = placed_image_extent(&p->coast, 0);
    int mountains = 0, drowned = 0;
    double step_m = map.side_m / across;
    for (int j = -across / 2; j < across / 2; j++)
        for (int i = -across / 2; i < across / 2; i++) {
            double at[2] = {map.x_m + i * step_m, map.z_m + j * step_m};
            bool is_mountain =
                placed_image_at(&r->maps.items[p->mountain_index].image, at, step_m) > 0.5f;
            mountains += is_mountain;
            drowned += is_mountain && placed_image_at(&p->coast, at, step_m) < 0.5f;
        }
    if (2 * drowned > mountains)
        log_warning("%s: layers[0]: most of the mountain_map lies in the sea; if red is mountains "
                    "and green is land, paint mountains in yellow, which is both",
                    path);
}

static void warn_of_idle_parts(const char *path, const recipe *r)
{
    for (const painted_map *m = r->maps.items; m < r->maps.items + r->maps.count; m++)
        if (!m->is_read)
            log_warning("%s: maps.%s: nothing reads this map; name it in a land_map, a "
                        "mountain_map, a mask, the climate or a zone",
                        path, m->name);
    if (r->layers.count && strcmp(r->layers.items[0].schema->name, "runoff") == 0)
        log_warning("%s: layers[0]: \"runoff\" has only a plane to erode; put it after the layers "
                    "that make the land",
                    path);
}

void warn_of_mistakes(const char *path, const loaded_recipe *r)
{
    warn_of_dark_pictures(path, r);
    warn_of_idle_parts(path, &r->recipe);
    const variant *first = r->recipe.layers.items;
    if (r->recipe.layers.count && strcmp(first->schema->name, "landscape") == 0 &&
        ((const landscape_params *)first->value)->land_index >= 0)
        warn_of_painting(path, &r->recipe, first->value);
    if (r->recipe.has_rivers)
        warn_of_tall_layers(path, &r->recipe);
}
