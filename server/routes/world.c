/* server/routes/world.c: what a client needs to know of a world before it asks for tiles. */
#include <string.h>

#include "core/surface/spawn.h"
#include "server/routes/route.h"
#include "server/store/history.h"

static status plan_world(exchange *x)
{
    const char *public_url = x->app->settings->public_url;
    digest identity = digest_text(x->world.loaded->spelling, exchange_segment(x, "world"));
    identity = digest_text(identity, public_url ? public_url : "");
    TRY(plan_json(x));
    if (!world_is_saved(&x->world) || x->credential == CREDENTIAL_NONE)
        exchange_key(x, &identity, sizeof identity);
    else if (x->credential == CREDENTIAL_WRONG)
        return STATUS_UNAUTHORIZED;
    return STATUS_OK;
}

static json_t *describe_materials(const palette *p)
{
    json_t *list = json_array();
    for (const material *m = p->materials; m < p->materials + MATERIAL_COUNT; m++)
        json_array_append_new(
            list, json_pack("{s:s, s:o}", "name", m->name, "color",
                            json_sprintf("#%02lx%02lx%02lx", lrintf(m->color[0] * 255),
                                         lrintf(m->color[1] * 255), lrintf(m->color[2] * 255))));
    return list;
}

static json_t *describe_kinds(const recipe *r)
{
    json_t *list = json_array();
    for (const object_kind *k = r->objects.items; k < r->objects.items + r->objects.count; k++) {
        json_t *variants = json_array();
        for (size_t i = 0; i < k->variants.count; i++)
            json_array_append_new(variants, json_string(k->variants.items[i].name));
        json_array_append_new(list, json_pack("{s:s, s:o, s:o}", "kind", k->kind, "radius",
                                              json_float(k->radius), "variants", variants));
    }
    return list;
}

/* Every route below this world's own, by the word that follows the world. */
static json_t *describe_urls(const exchange *x)
{
    const char *base = x->app->settings->public_url ? x->app->settings->public_url : "";
    size_t own_length = strlen(x->route->pattern);
    json_t *urls = json_object();

    for (const route *const *r = routes; *r; r++) {
        const char *rest = (*r)->pattern + own_length;
        if (strncmp((*r)->pattern, x->route->pattern, own_length) != 0 || *rest != '/')
            continue;
        size_t word_length = strcspn(rest + 1, "/");
        if (!json_object_getn(urls, rest + 1, word_length))
            json_object_setn_new(
                urls, rest + 1, word_length,
                json_sprintf("%s/v1/worlds/%s%s", base, exchange_segment(x, "world"), rest));
    }
    return urls;
}

static status produce_world(exchange *x, work *w, buffer *out)
{
    const open_world *o = &x->world;
    const recipe *r = o->view.recipe;
    bool is_open = !world_is_saved(o) || x->credential == CREDENTIAL_VALID;
    char fingerprint[DIGEST_TEXT_SIZE], cursor[CURSOR_SIZE];
    cursor_print(o->saved.world.head, cursor);
    spawn_point spawn;
    TRY(spawn_find(&o->view, w, &spawn));
    digest_print(o->fingerprint, fingerprint);

    const struct {
        const char *key;
        json_t *value;
    } members[] = {
        {"name", json_string(exchange_segment(x, "world"))},
        {"version", json_string(world_version(o, x->app).text)},
        {"tile_size", json_integer(r->tile_size)},
        {"spacing", json_real(r->spacing)},
        {"max_lod", json_integer(MAX_LOD)},
        {"range", json_pack("[oo]", json_float(r->range.min), json_float(r->range.max))},
        {"sea_level", json_float(r->sea_level)},
        {"materials", describe_materials(&r->palette)},
        {"objects", describe_kinds(r)},
        {"spawn", json_pack("[fof]", spawn.position[0], json_float((float)spawn.position[1]),
                            spawn.position[2])},
        {"spawn_facing",
         json_pack("[oo]", json_float(spawn.facing[0]), json_float(spawn.facing[1]))},
        {"revision", json_integer(o->saved.world.head.revision)},
        {"cursor", json_string(cursor)},
        {"urls", describe_urls(x)},
    };
    json_t *description = json_object();
    for (size_t i = 0; i < COUNT_OF(members); i++)
        out->failed |= json_object_set_new(description, members[i].key, members[i].value) != 0;

    /* Whoever knows these can compute a saved world's caves, and so they need the token. */
    if (is_open)
        out->failed |=
            json_object_update_new(description, json_pack("{s:s, s:s, s:o}", "seed", o->seed,
                                                          "fingerprint", fingerprint, "recipe",
                                                          json_incref(o->loaded->json))) != 0;
    return write_json(out, description);
}

const route world_route = {"GET", "/v1/worlds/{world}", "Describe a world", plan_world,
                           produce_world};
