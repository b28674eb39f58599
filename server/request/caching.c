#include "server/request/caching.h"

#include <stdio.h>
#include <string.h>

#include "server/request/route.h"

void caching_take_parameters(exchange *x)
{
    json_t *query = x->url.query;
    if (!query || strcmp(x->route->signature.method, "GET") != 0)
        return;
    const char *version = json_string_value(json_object_get(query, "v"));
    if (version && strlen(version) < sizeof x->asked_version.text)
        snprintf(x->asked_version.text, sizeof x->asked_version.text, "%s", version);
    json_object_del(query, "v");
    json_object_del(query, "_");
}

static bool names_its_version(const exchange *x)
{
    return x->asked_version.text[0] && x->world.loaded && !world_is_saved(&x->world) &&
           strcmp(x->asked_version.text, world_version(&x->world, x->app).text) == 0;
}

void caching_choose_policy(exchange *x)
{
    if (!x->reply.cache_control)
        x->reply.cache_control = names_its_version(x)    ? "public, max-age=31536000, immutable"
                                 : x->reply.is_cacheable ? "no-cache"
                                                         : "no-store";
}

bool caching_client_has_it(const exchange *x)
{
    const char *held = x->request.if_none_match;
    if (!held)
        return false;
    char tag[DIGEST_TEXT_SIZE];
    digest_print(x->reply.key, tag);
    return strstr(held, tag) || strcmp(held, "*") == 0;
}
