/* server/routes/maps.c: the TileJSON that leads a client to the web map tiles. */
#include <string.h>

#include "core/products/map_tiles.h"
#include "server/routes/products.h"

#define DIGITS "0123456789"
#define HOST_LETTERS DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-_"
#define IPV6_LETTERS DIGITS "abcdefABCDEF:."
#define MAX_HOST_LENGTH 255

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
    TRY(map_layer_of(&x->url, PLAN_OF(x, map_layer), &x->problem));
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
    map_layer layer = *PLAN_OF(x, map_layer);
    (void)w;

    json_t *tiles =
        json_sprintf("%s%s/v1/worlds/%s/map/%s/{z}/{x}/{y}.png%s", public_url ? "" : "http://",
                     public_url ? public_url : x->request.host, name, map_layer_names[layer],
                     version_query(x).text);

    /* The schema asks even a raster for vector_layers. The last two members are MapLibre's. */
    return document_write(out, json_pack("{s:s, s:s, s:[o], s:i, s:i, s:[], s:i, s:s*}", "tilejson",
                                         "3.0.0", "name", name, "tiles", tiles, "minzoom",
                                         map_min_zoom(wd), "maxzoom", map_max_zoom(wd),
                                         "vector_layers", "tileSize", MAP_TILE_SIZE, "encoding",
                                         layer == MAP_TERRARIUM ? "terrarium" : NULL));
}

const route tilejson_route = {
    {"GET", "/v1/worlds/{world}/map/{layer}.json", "Describe a web map layer as TileJSON"},
    plan_tilejson,
    produce_tilejson};
