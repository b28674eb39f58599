/* core/brushes/remove.c: the `remove` brush. */
#include <stdlib.h>

#include "core/brushes/brush.h"
#include "core/objects/keys.h"

typedef struct {
    const char *object;
} remove_params;

static const field remove_fields[] = {
    {FIELD(remove_params, object, TEXT), .required = true, .help = "Its id, from objects.json"},
};

/* Reads what objects.json writes: kind:x:z, and :attempt for a counted kind. */
static bool parse_id(const char *text, const recipe *r, object_id *out)
{
    int64_t parts[4] = {0, 0, 0, -1};
    char *end = NULL;
    bool has_key = *text == 'k';
    text += has_key;
    for (int count = 0; count < 4 && (!end || *end == ':'); count++, text = end + 1) {
        parts[count] = strtoll(text, &end, 10);
        if (end == text || (!*end && count < 2))
            return false;
    }
    for (int kind = 0; kind < (int)r->objects.count; kind++) {
        *out =
            (object_id){kind, (int)parts[3], parts[1], parts[2], r->objects.items[kind].key_hash};
        if (has_key == (out->key != 0) && parts[0] == (has_key ? (int64_t)out->key : kind))
            return !*end && out->attempt == parts[3];
    }
    return false;
}

/* Among the objects of the unedited ground, so that removing one twice is no error. */
static status find_object(const canvas *c, object_id id, const object **out)
{
    const recipe *r = c->world.recipe;
    const object_kind *kind = &r->objects.items[id.kind];
    double side_m = r->tile_size * r->spacing,
           cell_m = kind->cell_m > 0 ? kind_finest_cell_m(kind) : side_m;
    double west = (double)id.x * cell_m, north = (double)id.z * cell_m;
    world unedited = world_unedited(&c->world);
    *out = NULL;
    if (world_check_place(&c->world, west, north, c->problem) != STATUS_OK)
        return STATUS_OK;

    object_list list;
    TRY(objects_of_tile(&unedited, c->work, object_tile(&unedited, id), &list));
    for (const object *o = list.items; o < list.items + list.count; o++)
        if (o->id.kind == id.kind && o->id.attempt == id.attempt && o->id.x == id.x &&
            o->id.z == id.z)
            *out = o;
    return STATUS_OK;
}

static status remove_object(const void *params, canvas *c)
{
    const char *text = ((const remove_params *)params)->object;
    const object *found = NULL;
    object_id id;
    if (parse_id(text, c->world.recipe, &id))
        TRY(find_object(c, id, &found));
    if (!found)
        return refuse(c->problem, STATUS_INVALID,
                      "object is \"%.80s\", but must be the id of one of this world's objects",
                      text);

    change *out;
    size_t writes = c->draft->writes;
    TRY(canvas_reach(c, TARGET_OBJECTS, box_of(object_sample(&c->world, found)), &out));
    TRY(draft_write_object(c->draft, object_removal_key(&c->world, found),
                           (int32_t[OBJECT_CELLS]){1}));
    out->heights = (interval){found->y, found->y};
    if (!(out->removed.items = pool_alloc(&c->result->pool, sizeof id)))
        return STATUS_NO_MEMORY;
    out->removed.items[0] = id;
    out->removed.count = c->draft->writes != writes;
    return STATUS_OK;
}

const brush_type remove_brush = {
    {"remove", "Takes an object away for good", SCHEMA(remove_params, remove_fields)},
    remove_object};
