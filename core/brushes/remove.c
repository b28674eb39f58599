/* core/brushes/remove.c: the `remove` brush. */
#include <stdlib.h>

#include "core/brushes/removal.h"
#include "core/objects/keys.h"
#include "core/objects/placed.h"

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
    bool is_placed = *text == 'p', has_key = is_placed || *text == 'k';
    text += has_key;
    for (int count = 0; count < 4 && (!end || *end == ':'); count++, text = end + 1) {
        parts[count] = strtoll(text, &end, 10);
        if (end == text || (!*end && count < 2))
            return false;
    }
    for (int kind = 0; kind < (int)r->objects.count; kind++) {
        *out = is_placed ? placed_id(r, kind, parts[1], parts[2])
                         : (object_id){kind, (int)parts[3], parts[1], parts[2],
                                       r->objects.items[kind].key_hash};
        if (has_key == (out->key != 0) && parts[0] == (has_key ? (int64_t)out->key : kind))
            return !*end &&
                   (is_placed ? parts[3] == -1 : out->attempt == parts[3] && parts[3] != PLACED);
    }
    return false;
}

/* Among the objects of the unedited ground, so that removing one twice is no error. */
static status find_generated(const canvas *c, object_id id, const object **out)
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
    *out = object_list_find(&list, id);
    return STATUS_OK;
}

/* A placed object leaves no trace, so any id that one could have is no error. */
static status remove_placed(canvas *c, object o)
{
    change *out;
    object_list there;
    TRY(objects_reach(c, object_sample(&c->world, &o), &out));
    TRY(placed_list(&c->world, c->work, out->samples.area, &there));
    return objects_take(c, &(object_list){&o, object_list_find(&there, o.id) != NULL}, out);
}

static status remove_generated(canvas *c, object o)
{
    change *out;
    TRY(canvas_reach(c, TARGET_OBJECTS, box_of(object_sample(&c->world, &o)), &out));
    out->heights = (interval){o.y, o.y};
    return objects_take(c, &(object_list){&o, 1}, out);
}

static status remove_object(const void *params, canvas *c)
{
    const char *text = ((const remove_params *)params)->object;
    const object *found = NULL;
    object_id id;
    bool is_id = parse_id(text, c->world.recipe, &id);
    if (is_id && id.attempt == PLACED) {
        object o = placed_at(id);
        if (world_holds_place(&c->world, o.x, o.z))
            return remove_placed(c, o);
    } else if (is_id) {
        TRY(find_generated(c, id, &found));
    }
    if (found)
        return remove_generated(c, *found);
    return refuse(c->problem, STATUS_INVALID,
                  "object is \"%.80s\", but must be the id of one of this world's objects", text);
}

const brush_type remove_brush = {
    {"remove", "Takes an object away for good", SCHEMA(remove_params, remove_fields)},
    remove_object};
