#include "server/commands/bake/objects.h"

#include "core/objects/settle.h"
#include "core/products/formats/objects_json.h"
#include "core/surface/ground.h"
#include "core/surface/surface.h"
#include "server/commands/bake/ordered.h"
#include "server/commands/bake/records.h"
#include "server/commands/bake/stages.h"

typedef struct {
    const bake *bake;
    object_printer printer;
    atomic_size_t count;
} printing;

/* The tiles of lod 0 under the bake. */
static rect tiles_of(const bake *b)
{
    const recipe *r = b->world->recipe;
    if (!b->has_objects || !r->objects.count)
        return (rect){0};
    rect samples = rect_at_lod(b->area, 0);
    samples.width--, samples.height--; /* It took in the cell after the last sample. */
    return rect_blocks(samples, r->tile_size);
}

static status stand_on_coarse_ground(const bake *b, work *w, rect tile, const object_list *list)
{
    surface ground;
    TRY(surface_fill(b->world, w, rect_grown(rect_at_lod(tile, b->area.lod), 1), SURFACE_HEIGHT,
                     &ground));
    for (object *o = list->items; o < list->items + list->count; o++)
        o->y = ground_between(ground.area, ground.height,
                              from_first_sample(o->x, 1 / b->spacing_m, ground.area.x),
                              from_first_sample(o->z, 1 / b->spacing_m, ground.area.z));
    return STATUS_OK;
}

static status print_tile(void *context, work *w, int64_t x, int64_t z, buffer *out)
{
    printing *all = context;
    const bake *b = all->bake;
    rect tile = world_tile(b->world, 0, x, z);
    object_list list;
    TRY(objects_of_tile(b->world, w, tile, &list));
    TRY(objects_settle(b->world, w, tile, &list));
    if (b->area.lod && list.count)
        TRY(stand_on_coarse_ground(b, w, tile, &list));

    size_t count = 0;
    for (const object *o = list.items; o < list.items + list.count; o++)
        if (bake_holds(b, o->x, o->z)) {
            char id[OBJECT_ID_SIZE];
            object_id_print(o->id, id);
            all->printer.print(out, b, o, id);
            count++;
        }
    all->count += count;
    return STATUS_OK;
}

static status take_tile(void *context, buffer *text)
{
    const object_printer *printer = &((printing *)context)->printer;
    return printer->take(printer->context, text);
}

size_t objects_count_steps(const bake *b)
{
    return square_count(tiles_of(b));
}

status objects_print(bake *b, object_printer printer)
{
    printing all = {b, printer};
    TRY(ordered_run(b, (ordered_pass){tiles_of(b), print_tile, take_tile, &all}));
    b->object_count = all.count;
    return STATUS_OK;
}

static void print_record(buffer *out, const bake *b, const object *o, const char *id)
{
    const object_kind *kind = &b->world->recipe->objects.items[o->id.kind];
    record_begin(out, b, id, &(vec3){o->x, o->y, o->z}, 1);
    record_text(out, "kind", kind->kind);
    record_text(out, "variant", kind->variants.count ? kind->variants.items[o->variant].name : "");
    record_yaw(out, b, o->yaw);
    record_number(out, "scale", o->scale);
    record_length(out, b, "radius", o->radius);
    record_end(out, b);
}

static status add_records(void *list, const buffer *records)
{
    return record_list_add(list, records);
}

static status write_objects(bake *b)
{
    if (!b->has_objects)
        return STATUS_OK;
    record_list list;
    record_list_open(&list, b, "objects");
    return record_list_close(&list,
                             objects_print(b, (object_printer){print_record, add_records, &list}));
}

const bake_stage objects_stage = {objects_count_steps, write_objects};
