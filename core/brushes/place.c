/* core/brushes/place.c: the `place` brush. */
#include "core/brushes/brush.h"
#include "core/features/feature.h"
#include "core/objects/keys.h"
#include "core/objects/placed.h"
#include "core/objects/settle.h"
#include "core/objects/site.h"

typedef struct {
    char kind[NAME_SIZE], variant[NAME_SIZE];
    coordinates position;
    double yaw;
    float scale;
} place_params;

static const field place_fields[] = {
    {FIELD(place_params, kind, NAME), .required = true, .help = "One of the recipe's objects"},
    {FIELD(place_params, position, LIST), COORDINATES, .required = true,
     .help = "[x, z] in metres, or [x, y, z]. It stands on the ground, whatever y is"},
    {FIELD(place_params, variant, NAME), .help = "One of the kind's; by default, any"},
    {FIELD(place_params, yaw, NUMBER), .fallback = NAN, .min = -1000, .max = 1000,
     .help = "Radians about +Y; by default, any"},
    {FIELD(place_params, scale, NUMBER), .fallback = NAN, .min = 0.01, .max = 100,
     .help = "By default, any of the kind's"},
};

/* What the stroke leaves open follows from the seed and the id, as for a generated object. */
static status choose_looks(const place_params *p, const canvas *c, object *o)
{
    const object_kind *kind = &c->world.recipe->objects.items[o->id.kind];
    site_choose_looks(&(site){kind}, hash_with(c->world.seed, (uint64_t)object_name(o->id)), o);
    if (!isnan(p->yaw))
        o->yaw = (float)(p->yaw - 2 * PI * floor(p->yaw / (2 * PI)));
    if (!isnan(p->scale))
        o->scale = p->scale;
    return *p->variant ? kind_find_variant(kind, p->variant, &o->variant, c->problem) : STATUS_OK;
}

static status check_water(const canvas *c, const object *o)
{
    const object_kind *kind = &c->world.recipe->objects.items[o->id.kind];
    rect cell = object_sample(&c->world, o);
    surface ground;
    cell.width = cell.height = 2;
    TRY(surface_fill(&c->world, c->work, cell, SURFACE_WATER, &ground));
    if (water_suits(kind->under_water, &ground, 0, 0))
        return STATUS_OK;
    bool needs_water = kind->under_water == WATER_ONLY;
    return refuse(c->problem, STATUS_INVALID, "position is %s, but \"%s\" %s stands under water",
                  needs_water ? "on land" : "in or at the water", kind->kind,
                  needs_water ? "only" : "never");
}

/* Stands it on the ground, or refuses a place where it would not show. */
static status seat(const canvas *c, object *o)
{
    object_list one = {o, 1};
    TRY(objects_seat(&c->world, c->work, rect_grown(object_sample(&c->world, o), 1), &one));
    if (one.count)
        return STATUS_OK;
    TRY(check_water(c, o));
    return refuse(c->problem, STATUS_INVALID,
                  "position is where a cave, an overhang or a stroke in the volume breaks the "
                  "ground, but an object needs whole ground");
}

static status check_room(const canvas *c, const object *o)
{
    rect plot = rect_blocks(object_sample(&c->world, o), PLOT_SAMPLES);
    object_list there;
    plot = (rect){0, plot.x * PLOT_SAMPLES, plot.z * PLOT_SAMPLES, PLOT_SAMPLES, PLOT_SAMPLES};
    TRY(placed_list(&c->world, c->work, plot, &there));
    if (there.count < MAX_PLACED_PER_PLOT || object_list_find(&there, o->id))
        return STATUS_OK;
    return refuse(c->problem, STATUS_INVALID,
                  "position is in a square of %g m that has %d placed objects, which is the most "
                  "allowed; remove one",
                  PLOT_SAMPLES * c->world.recipe->spacing, MAX_PLACED_PER_PLOT);
}

static status place_object(const void *params, canvas *c)
{
    const place_params *p = params;
    const recipe *r = c->world.recipe;
    point2 at = coordinates_place(p->position);
    int kind;
    TRY(kind_find(r->objects.items, r->objects.count, p->kind, &kind, c->problem));
    TRY(world_check_place(&c->world, at.x, at.z, c->problem));
    object o =
        placed_at(placed_id(r, kind, (int64_t)round(at.x * 1000), (int64_t)round(at.z * 1000)));
    TRY(choose_looks(p, c, &o));

    change *out;
    TRY(canvas_reach(c, TARGET_OBJECTS, box_of(object_sample(&c->world, &o)), &out));
    TRY(seat(c, &o));
    TRY(check_room(c, &o));

    int32_t cells[OBJECT_CELLS];
    size_t writes = c->draft->writes;
    placed_encode(&o, cells);
    TRY(draft_write_object(c->draft, placed_key(&c->world, &o), cells));
    out->heights = (interval){o.y, o.y};
    out->adds_objects = c->draft->writes != writes;
    out->placed = o.id;
    return STATUS_OK;
}

const brush_type place_brush = {{"place", "Plants one object", SCHEMA(place_params, place_fields)},
                                place_object};
