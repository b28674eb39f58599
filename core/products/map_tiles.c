/* core/products/map_tiles.c: web map tiles. */
#include "core/products/map_tiles.h"

#include <string.h>

#include "core/products/request.h"
#include "core/schema/describe.h"

typedef struct {
    map_layer layer;
    map_tile tile;
} map_plan;

const char *const map_layer_names[] = {[MAP_TERRARIUM] = "terrarium", [MAP_COLOR] = "color"};

status map_layer_of(const url *t, map_layer *out, problem *p)
{
    const char *name = url_segment(t, "layer");
    for (*out = 0; *out < MAP_LAYER_COUNT; ++*out)
        if (strcmp(map_layer_names[*out], name) == 0)
            return STATUS_OK;

    suggestion guess = {.wrong = name};
    for (int layer = 0; layer < MAP_LAYER_COUNT; layer++)
        suggestion_add(&guess, map_layer_names[layer]);
    return suggestion_refuse(&guess, p, STATUS_NOT_FOUND, name, "map layer");
}

static status plan_map_tile(product_request *r)
{
    map_plan *plan = PLAN_OF(r, map_plan);
    int64_t zoom, column, row;
    TRY(request_read_query(r, NULL, plan));
    TRY(map_layer_of(r->url, &plan->layer, r->problem));
    TRY(request_integer(r, "z", map_min_zoom(r->world), MAP_DEEPEST_ZOOM, &zoom));
    TRY(request_integer(r, "x", 0, (1 << zoom) - 1, &column));
    TRY(request_integer(r, "y", 0, (1 << zoom) - 1, &row));
    plan->tile = map_tile_at(r->world, (int)zoom, column, row);

    int64_t identity[] = {plan->layer, zoom, column, row};
    request_identify(r, identity, sizeof identity);
    r->reach = reach_of_area(r->world->recipe, plan->tile.area);
    return STATUS_OK;
}

static status produce_map_tile(product_request *r, work *w, buffer *out)
{
    const map_plan *plan = PLAN_OF(r, map_plan);
    surface image = {{.width = MAP_TILE_SIZE, .height = MAP_TILE_SIZE}};
    SCRATCH(w, image.color, rect_size(image.area));
    TRY(map_paint(r->world, w, &plan->tile, plan->layer, image.color));

    raster_writer png = raster_begin(RASTER_COLOR_PNG, MAP_TILE_SIZE, MAP_TILE_SIZE, (interval){0});
    return raster_write_band(&png, w, &image, out);
}

const endpoint map_tile_endpoint = {
    {"GET", "/map/{layer}/{z}/{x}/{y}.png", "One web map tile", .media_type = PNG_TYPE},
    plan_map_tile,
    produce_map_tile,
    WORK_RASTER};
