/* core/brushes/clear.c: the `clear` brush. */
#include "core/brushes/removal.h"
#include "core/features/feature.h"

typedef char kind_name[NAME_SIZE];

typedef struct {
    coordinates center;
    double radius;
    LIST(kind_name) kinds;
} clear_params;

static const field kind_item = {ITEM(kind_name, NAME), .required = true};

static const field clear_fields[] = {
    {FIELD(clear_params, center, LIST), COORDINATES, .required = true,
     .help = "[x, y, z] in metres, or [x, z]. It clears at any height"},
    {FIELD(clear_params, radius, NUMBER), .required = true, .min = 0.01, .max = 1e6,
     .help = "In metres. An object goes if its centre is within it"},
    {FIELD(clear_params, kinds, LIST), .item = &kind_item, .min = 1, .max = MAX_OBJECT_KINDS,
     .help = "Only objects of these kinds; by default, all"},
};

typedef struct {
    double x, z, radius;
    uint32_t kinds; /* A bit for each. */
} clearing;

static bool is_in_clearing(const void *context, const object *o)
{
    const clearing *in = context;
    return in->kinds >> o->id.kind & 1 && length_2d(o->x - in->x, o->z - in->z) <= in->radius;
}

static status clear_area(const void *params, canvas *c)
{
    const clear_params *p = params;
    const recipe *r = c->world.recipe;
    point2 center = coordinates_place(p->center);
    clearing in = {center.x, center.z, p->radius, p->kinds.count ? 0 : UINT32_MAX};
    for (size_t k = 0; k < p->kinds.count; k++) {
        int kind;
        TRY(kind_find(r->objects.items, r->objects.count, p->kinds.items[k], &kind, c->problem));
        in.kinds |= 1u << kind;
    }
    change *out;
    stroke_shape shape = {.target = TARGET_OBJECTS, .center = {in.x, 0, in.z}, .radius = in.radius};
    TRY(stroke_begin(&shape, c, &out));
    out->samples.area = cells_around(out->samples.area);
    return objects_clear_change(c, out, is_in_clearing, &in);
}

const brush_type clear_brush = {
    {"clear", "Takes away the objects within a circle", SCHEMA(clear_params, clear_fields)},
    clear_area};
