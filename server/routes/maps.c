/* server/routes/maps.c: web map tiles, and the TileJSON that leads a client to them. */
#include <string.h>

#include "config/describe.h"
#include "core/formats/raster.h"
#include "core/surface/map.h"
#include "server/routes/route.h"

#define DIGITS "0123456789"
#define HOST_LETTERS DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-_"
#define IPV6_LETTERS DIGITS "abcdefABCDEF:."
#define MAX_HOST_LENGTH 255

typedef struct {
    map_layer layer;
    map_tile tile;
} map_plan;

static const char *const layer_names[] = {[MAP_TERRARIUM] = "terrarium", [MAP_COLOR] = "color"};

static status find_layer(exchange *x, map_layer *out)
{
    const char *name = exchange_segment(x, "layer");
    for (*out = 0; *out < MAP_LAYER_COUNT; ++*out)
        if (strcmp(layer_names[*out], name) == 0)
            return STATUS_OK;

    suggestion guess = {.wrong = name};
    for (int layer = 0; layer < MAP_LAYER_COUNT; layer++)
        suggestion_add(&guess, layer_names[layer]);
    return suggestion_refuse(&guess, &x->problem, STATUS_NOT_FOUND, name, "map layer");
}

static status plan_map_tile(exchange *x)
{
    map_plan *plan = PLAN_OF(x, map_plan);
    int64_t zoom, column, row;
    TRY(exchange_query(x, NULL, plan));
    TRY(find_layer(x, &plan->layer));
    TRY(exchange_integer(x, "z", map_min_zoom(&x->world.view), MAP_DEEPEST_ZOOM, &zoom));
    TRY(exchange_integer(x, "x", 0, (1 << zoom) - 1, &column));
    TRY(exchange_integer(x, "y", 0, (1 << zoom) - 1, &row));
    plan->tile = map_tile_at(&x->world.view, (int)zoom, column, row);

    int64_t identity[] = {plan->layer, zoom, column, row};
    reply_type(x, x->route->media_type, false);
    exchange_key(x, identity, sizeof identity);
    x->reach = reach_of_area(x->world.view.recipe, plan->tile.area);
    return STATUS_OK;
}

static status produce_map_tile(exchange *x, work *w, buffer *out)
{
    const map_plan *plan = PLAN_OF(x, map_plan);
    surface image = {{.width = MAP_TILE_SIZE, .height = MAP_TILE_SIZE}};
    SCRATCH(w, image.color, rect_size(image.area));
    TRY(map_paint(&x->world.view, w, &plan->tile, plan->layer, image.color));

    raster_writer png = raster_begin(RASTER_COLOR_PNG, MAP_TILE_SIZE, MAP_TILE_SIZE, (interval){0});
    return raster_write_band(&png, w, &image, out);
}

/* A name or an address, perhaps a port, and nothing else that could steer a URL. */
static bool is_host(const char *text)
{
    bool bracketed = text[0] == '[';
    size_t length = strspn(text + bracketed, bracketed ? IPV6_LETTERS : HOST_LETTERS);
    const char *rest = text + bracketed + length;
    if (length == 0 || length > MAX_HOST_LENGTH || (bracketed && *rest++ != ']'))
        return false;
    if (*rest != ':')
        return *rest == '\0';
    size_t digits = strspn(++rest, DIGITS);
    return digits >= 1 && digits <= 5 && rest[digits] == '\0';
}

/* A reply that repeats the client's Host gets no key, and nobody may store it. */
static status plan_tilejson(exchange *x)
{
    const char *host = x->request.host ? x->request.host : "";
    TRY(plan_json(x));
    x->reply.cache_control = x->app->settings->public_url ? NULL : "no-store";
    TRY(find_layer(x, &PLAN_OF(x, map_plan)->layer));
    if (!x->app->settings->public_url && !is_host(host))
        return refuse(&x->problem, STATUS_INVALID,
                      "the Host header is \"%.80s\", but must be like example.com:8080, unless "
                      "the server has a --public-url",
                      host);
    return STATUS_OK;
}

static status produce_tilejson(exchange *x, work *w, buffer *out)
{
    const char *public_url = x->app->settings->public_url, *name = exchange_segment(x, "world");
    const world *wd = &x->world.view;
    map_layer layer = PLAN_OF(x, map_plan)->layer;
    (void)w;

    json_t *tiles = json_sprintf(
        "%s%s/v1/worlds/%s/map/%s/{z}/{x}/{y}.png%s", public_url ? "" : "http://",
        public_url ? public_url : x->request.host, name, layer_names[layer], version_query(x).text);

    /* The schema asks even a raster for vector_layers. The last two members are MapLibre's. */
    return write_json(out, json_pack("{s:s, s:s, s:[o], s:i, s:i, s:[], s:i, s:s*}", "tilejson",
                                     "3.0.0", "name", name, "tiles", tiles, "minzoom",
                                     map_min_zoom(wd), "maxzoom", map_max_zoom(wd), "vector_layers",
                                     "tileSize", MAP_TILE_SIZE, "encoding",
                                     layer == MAP_TERRARIUM ? "terrarium" : NULL));
}

const route tilejson_route = {"GET", "/v1/worlds/{world}/map/{layer}.json",
                              "Describe a web map layer as TileJSON", plan_tilejson,
                              produce_tilejson};
const route map_tile_route = {"GET",
                              "/v1/worlds/{world}/map/{layer}/{z}/{x}/{y}.png",
                              "One web map tile",
                              plan_map_tile,
                              produce_map_tile,
                              .media_type = "image/png",
                              .lane = LANE_RASTER};
