/* tests/bench/objects.c: placing and printing a wood, against jansson printing it alone. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/products/formats/objects_json.h"
#include "tests/bench/race.h"
#include "tests/bench/rows.h"
#include "tests/bench/scene.h"

/* About 2,000 objects a tile. */
static const char wood[] =
    "{\"layers\": [{\"type\": \"noise\", \"amplitude\": 30, \"base\": 100}], \"objects\": ["
    " {\"kind\": \"oak\", \"radius\": 2, \"per_hectare\": 80, \"slope\": {\"max\": 30}},"
    " {\"kind\": \"pine\", \"radius\": 1.2, \"per_hectare\": 330, \"slope\": {\"max\": 30}}]}";

typedef struct {
    scene scene;
    rect tile;
    surface ground;
    object_list placed;
} plot;

static object_list place(plot *p)
{
    object_list list;
    REQUIRE(objects_place(&p->scene.world, p->scene.work, p->tile, &p->ground, &list) == STATUS_OK);
    return list;
}

static size_t with_terraind(void *context)
{
    scene *s = &((plot *)context)->scene;
    size_t saved = scratch_save(s->work);
    object_list list = place(context);
    s->out.size = 0;
    REQUIRE(objects_json_write(&s->out, s->world.recipe, &list, -1) == STATUS_OK);
    scratch_restore(s->work, saved);
    return s->out.size;
}

static size_t with_jansson(void *context)
{
    const plot *p = context;
    const object_list *list = &p->placed;
    json_t *objects = json_array();

    for (const object *o = list->items; o < list->items + list->count; o++)
        json_array_append_new(
            objects, json_pack("{s:o, s:s, s:[fff], s:f, s:f, s:f}", "id",
                               json_sprintf("%d:%d:%d", o->id.kind, (int)o->id.x, (int)o->id.z),
                               "kind", p->scene.world.recipe->objects.items[o->id.kind].kind,
                               "position", o->x - list->origin_x, o->y, o->z - list->origin_z,
                               "yaw", o->yaw, "scale", o->scale, "radius", o->radius));

    char *text = json_dumps(objects, JSON_COMPACT | JSON_REAL_PRECISION(6));
    REQUIRE(text);
    size_t size = strlen(text);
    free(text);
    json_decref(objects);
    return size;
}

void bench_objects(void)
{
    plot p = {.scene = scene_open(wood)};
    const world *wd = &p.scene.world;
    p.tile = scene_next_tile(&p.scene);
    REQUIRE(surface_fill(wd, p.scene.work, objects_ground(wd, p.tile), SURFACE_TRAITS, &p.ground) ==
            STATUS_OK);
    p.placed = place(&p);

    char title[80];
    snprintf(title, sizeof title, "objects: %zu of them, on ground that is given", p.placed.count);
    race_run(
        &(race){title, .contenders = {
                           {"terraind, placing and printing", with_terraind, .context = &p},
                           {"jansson, only printing", with_jansson, .context = &p, .target = 4},
                       }});
    scene_close(&p.scene);
}
