/* core/layers/drainage/drainage_layer.c: the `drainage` layer: land that rivers have shaped. */
#include "core/layers/drainage/courses.h"
#include "core/layers/drainage/drainage_laws.h"
#include "core/layers/drainage/relief.h"
#include "core/layers/stack.h"
#include "core/vector/planes.h"

#define NUMBER(member, fallback_value, least, most)                                       \
    FIELD(drainage_params, member, NUMBER), .fallback = (fallback_value), .min = (least), \
                                            .max = (most)

static const field drainage_fields[] = {
    {NUMBER(continent_size, 160000, 500, 1e7),
     .help = "The size of continents and seas, in metres"},
    {NUMBER(land, 0.65, 0.02, 0.98), .help = "The share of the world that is land"},
    {NUMBER(sea_depth, 200, 1, 1e4), .help = "The depth of the open sea, in metres"},
    {NUMBER(range_size, 60000, 500, 1e7),
     .help = "The size of mountain ranges and plains, in metres"},
    {NUMBER(mountains, 0.4, 0, 1), .help = "The share of the land that is mountains"},
    {NUMBER(height, 3500, 10, 2e4),
     .help =
         "No peak reaches this many metres above the sea; most get about two thirds of the way"},
    {NUMBER(mountain_slope, 40, 2, 70), .help = "The slope of mountainsides, in degrees"},
    {NUMBER(plain_slope, 10, 0.2, 45), .help = "The steepest slope of the low hills between them"},
    {NUMBER(cliff_height, 30, 0, 500),
     .help = "Of the cliffs where steep land meets the sea, in metres"},
    {NUMBER(valley_spacing, 4096, 64, 65536),
     .help = "Metres between main valleys, rounded to the recipe's spacing times a power of two, "
             "from 128 to 65536. The smallest side valleys are 16 times closer"},
    {NUMBER(valley_width, 600, 0, 1e4), .help = "The flood plain of a river 20 km long, in metres"},
    {NUMBER(spring, 1500, 10, 1e6), .help = "How many metres down its valley a stream begins"},
    {NUMBER(river_width, 18, 0.5, 500), .help = "The width of a river 20 km long, in metres"},
    {NUMBER(meanders, 1, 0, 1), .help = "How much rivers wind on level ground"},
    {NUMBER(lakes, 0.3, 0, 1), .help = "How common lakes are"},
};

static interval drainage_bounds(const void *params, const recipe *r, interval below)
{
    const drainage_params *p = params;
    (void)below;

    /* Interpolation overshoots a little. */
    float spare = (p->height + p->sea_depth) / 32 + 2;
    return (interval){r->sea_level - p->sea_depth - spare,
                      r->sea_level + MAX(p->height, 6 * p->cliff_height) + spare};
}

static drainage prepare(const drainage_params *p, layer_stack self)
{
    drainage d = drainage_prepare(p, self.world, stack_seed(self));
    d.laws = &drainage_laws;
    d.finest_level = DRAINAGE_FINEST_LEVEL;
    d.max_drift = DRAINAGE_MAX_DRIFT;
    return d;
}

static status fill_drainage(const void *params, layer_stack self, work *w, land *out)
{
    drainage d = prepare(params, self);
    if (out->gullies)
        plane_set(out->area, out->gullies, 0);
    return relief_fill(&d, w, out);
}

static status find_waters(const void *params, layer_stack self, work *w, rect area, water_list *out)
{
    drainage d = prepare(params, self);
    return courses_find(&d, w, area, least_shown_radius(self.world, area.lod), out);
}

const layer_type drainage_layer = {
    {"drainage",
     "Continents, with rivers that reach the sea and the mountains around them. It must be the "
     "first layer",
     SCHEMA(drainage_params, drainage_fields)},
    .makes_rivers = true,
    .bounds = drainage_bounds,
    .fill = fill_drainage,
    .waters = find_waters,
};
