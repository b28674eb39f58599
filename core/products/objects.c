/* core/products/objects.c: objects.json. */
#include <string.h>

#include "core/objects/settle.h"
#include "core/products/formats/objects_json.h"
#include "core/products/request.h"
#include "core/schema/describe.h"

typedef struct {
    char kind[NAME_SIZE];
    int kind_index;
} object_options;

static const field option_fields[] = {
    {FIELD(object_options, kind, NAME), .help = "Only objects of this kind"},
};

static const schema options_schema = {SCHEMA(object_options, option_fields)};

static status prepare_objects(product_request *r, int lod)
{
    const recipe *made = r->world->recipe;
    object_options *o = (object_options *)r->options;
    if (lod > OBJECTS_MAX_LOD)
        return refuse(r->problem, STATUS_INVALID, "lod is %d, but must be from 0 to %d for objects",
                      lod, OBJECTS_MAX_LOD);

    o->kind_index = -1;
    for (size_t k = 0; k < made->objects.count; k++)
        if (strcmp(made->objects.items[k].kind, o->kind) == 0)
            o->kind_index = (int)k;
    if (o->kind_index >= 0 || !o->kind[0])
        return STATUS_OK;

    suggestion guess = {.wrong = o->kind};
    for (size_t k = 0; k < made->objects.count; k++)
        suggestion_add(&guess, made->objects.items[k].kind);
    return suggestion_refuse(&guess, r->problem, STATUS_INVALID, o->kind, "kind");
}

static status make_objects(const product_request *r, const world *wd, work *w, rect tile,
                           buffer *out)
{
    object_list list;
    TRY(objects_of_tile(wd, w, tile, &list));
    TRY(objects_settle(wd, w, tile, &list));
    return objects_json_write(out, wd->recipe, &list, ((object_options *)r->options)->kind_index);
}

const product objects_json = {"objects.json",
                              JSON_TYPE,
                              "Trees, rocks and other objects",
                              .compresses = true,
                              .kind = WORK_OBJECTS,
                              .reads = READS(SURFACE) | READS(VOLUME) | READS(OBJECTS),
                              .options = &options_schema,
                              .prepare = prepare_objects,
                              .make_tile = make_objects};
