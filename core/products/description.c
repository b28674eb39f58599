#include "core/products/description.h"

#include "core/queries/spawn.h"
#include "core/schema/document.h"

static json_t *describe_materials(const palette *p)
{
    json_t *list = json_array();
    for (const material *m = p->materials.items; m < p->materials.items + p->materials.count; m++)
        json_array_append_new(
            list, json_pack("{s:s, s:o}", "name", m->name, "color",
                            json_sprintf("#%02lx%02lx%02lx", lrintf(m->color[0] * 255),
                                         lrintf(m->color[1] * 255), lrintf(m->color[2] * 255))));
    return list;
}

static json_t *describe_biomes(const biome_list *biomes)
{
    json_t *list = json_array();
    for (size_t k = 0; k < biomes->count; k++)
        json_array_append_new(list, json_pack("{s:s}", "name", biomes->items[k].name));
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

status description_add(json_t *to, const loaded_recipe *loaded, const char *seed, const world *wd,
                       work *w)
{
    const recipe *r = wd->recipe;
    spawn_point spawn;
    TRY(spawn_find(wd, w, &spawn));

    json_t *members =
        json_pack("{s:i, s:f, s:i, s:[oo], s:o, s:o, s:o, s:o, s:[fof], s:[oo]}", "tile_size",
                  r->tile_size, "spacing", r->spacing, "max_lod", MAX_LOD, "range",
                  json_float(r->range.min), json_float(r->range.max), "sea_level",
                  json_float(r->sea_level), "materials", describe_materials(&r->palette), "biomes",
                  describe_biomes(&r->biomes), "objects", describe_kinds(r), "spawn",
                  spawn.position[0], json_float((float)spawn.position[1]), spawn.position[2],
                  "spawn_facing", json_float(spawn.facing[0]), json_float(spawn.facing[1]));
    if (json_object_update_new(to, members) != 0)
        return STATUS_NO_MEMORY;
    if (!seed)
        return STATUS_OK;

    char fingerprint[DIGEST_TEXT_SIZE];
    digest_print(recipe_fingerprint(loaded, seed), fingerprint);
    members = json_pack("{s:s, s:s, s:O}", "seed", seed, "fingerprint", fingerprint, "recipe",
                        loaded->json);
    return json_object_update_new(to, members) == 0 ? STATUS_OK : STATUS_NO_MEMORY;
}
