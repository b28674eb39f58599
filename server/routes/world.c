/* server/routes/world.c: a world's description. */
#include <string.h>

#include "core/products/description.h"
#include "server/request/access.h"
#include "server/request/route.h"
#include "server/store/history.h"

static status plan_world(exchange *x)
{
    const char *public_url = x->app->settings->public_url;
    digest identity = digest_text(x->world.loaded->spelling, exchange_segment(x, "world"));
    identity = digest_text(identity, public_url ? public_url : "");
    TRY(plan_json(x));
    if (world_is_saved(&x->world))
        TRY(access_require(x, ACCESS_ANYONE)); /* Clients check a token here. */
    if (!world_is_saved(&x->world) || !access_sees_seed(x))
        exchange_key(x, &identity, sizeof identity);
    return STATUS_OK;
}

/* The routes below this world's own, by the word that follows the world. Of those that share a
 * word, the shortest is the way in: a TileJSON or a tileset, which leads to the others. */
static json_t *describe_urls(const exchange *x)
{
    const char *base = x->app->settings->public_url ? x->app->settings->public_url : "";
    size_t own_length = strlen(x->route->signature.pattern);
    json_t *urls = json_object();

    for (const route *r = x->app->routes; r->plan; r++) {
        const char *rest = r->signature.pattern + own_length;
        if (strncmp(r->signature.pattern, x->route->signature.pattern, own_length) != 0 ||
            *rest != '/')
            continue;
        size_t word_length = strcspn(rest + 1, "/");
        json_t *path = json_sprintf("%s/v1/worlds/%s%s", base, exchange_segment(x, "world"), rest);
        const json_t *rival = json_object_getn(urls, rest + 1, word_length);
        if (!rival || json_string_length(path) < json_string_length(rival))
            json_object_setn(urls, rest + 1, word_length, path);
        json_decref(path);
    }
    return urls;
}

static status produce_world(exchange *x, work *w, buffer *out)
{
    const open_world *o = &x->world;
    char cursor[CURSOR_SIZE];
    cursor_print(o->saved.world.head, cursor);
    json_t *description = json_pack(
        "{s:s, s:s, s:I, s:s, s:o}", "name", exchange_segment(x, "world"), "version",
        world_version(o, x->app).text, "revision", (json_int_t)o->saved.world.head.revision,
        "cursor", cursor, "urls", describe_urls(x));

    /* Whoever knows the seed can compute a saved world's caves, and so it needs a token. */
    bool is_open = !world_is_saved(o) || access_sees_seed(x);
    status st = description_add(description, o->loaded, is_open ? o->seed : NULL, &o->view, w);
    if (st == STATUS_OK)
        return document_write(out, description);
    json_decref(description);
    return st;
}

const route world_route = {
    {"GET", "/v1/worlds/{world}", "Describe a world"}, plan_world, produce_world};
