/* core/layers/landscape/landscape_layer.c: the `landscape` layer. */
#include "core/layers/drainage/courses.h"
#include "core/layers/drainage/relief.h"
#include "core/layers/landscape/landscape_laws.h"
#include "core/layers/landscape/painting.h"
#include "core/layers/stack.h"
#include "core/vector/planes.h"

#define NUMBER(member, fallback_value, least, most)                                       \
    FIELD_AT(#member, landscape_params, network.member, NUMBER), .fallback = (fallback_value), .min = (least), \
                                            .max = (most)

static const field landscape_fields[] = {
    {NUMBER(continent_size, 200000, 500, 1e7), .help = "The size of continents and seas, in metres"},
    {NUMBER(land, 0.65, 0.02, 0.98), .help = "The share of the world that is land"},
    {NUMBER(sea_depth, 200, 1, 1e4), .help = "The depth of the open sea, in metres"},
    {NUMBER(range_size, 60000, 500, 1e7), .help = "The size of mountain ranges and plains, in metres"},
    {NUMBER(mountains, 0.45, 0, 1), .help = "The share of the land that is mountains"},
    {NUMBER(height, 4600, 10, 2e4), .help = "No peak reaches this many metres above the sea"},
    {NUMBER(mountain_slope, 33, 2, 70), .help = "The slope of mountainsides, in degrees"},
    {NUMBER(plain_slope, 4, 0.2, 45), .help = "The slope of the low hills between them"},
    {NUMBER(cliff_height, 30, 0, 500), .help = "Of the cliffs where steep land meets the sea, in metres"},
    {NUMBER(valley_spacing, 4096, 64, 65536), .help = "Metres between main valleys"},
    {NUMBER(valley_width, 600, 0, 1e4), .help = "The flood plain of a river 20 km long, in metres"},
    {NUMBER(spring, 1500, 10, 1e6), .help = "How many metres down its valley a stream begins"},
    {NUMBER(river_width, 18, 0.5, 500), .help = "The width of a river 20 km long, in metres"},
    {NUMBER(meanders, 1, 0, 1), .help = "How much rivers wind on level ground"},
    {NUMBER(lakes, 0.3, 0, 1), .help = "How common lakes are"},
    {FIELD(landscape_params, glaciers, NUMBER), .fallback = 0.5, .max = 1, .help = "How much ice"},
    {FIELD(landscape_params, winding, NUMBER), .max = 1, .help = "How much ice"},
    {FIELD(landscape_params, land_map, NAME), .help = "How much ice"},
    {FIELD(landscape_params, mountain_map, NAME), .help = "How much ice"},
};

static status finish_landscape(void *value, builder *b)
{
    landscape_params *p = value;
    p->land_index = p->mountain_index = -1;
    if (*p->land_map)
        TRY(painted_map_find(b, p->land_map, &p->land_index));
    if (*p->mountain_map)
        TRY(painted_map_find(b, p->mountain_map, &p->mountain_index));
    return STATUS_OK;
}

static interval landscape_bounds(const void *params, const recipe *r, interval below)
{
    const drainage_params *p = params;
    (void)below;
    float spare = (p->height + p->sea_depth) / 32 + 2;
    return (interval){r->sea_level - p->sea_depth - spare, r->sea_level + p->height + spare};
}

static drainage prepare(const landscape_params *p, layer_stack self)
{
    drainage d = drainage_prepare(&p->network, self.world, stack_seed(self));
    d.laws = &landscape_laws;
    d.finest_level = (int)T(finest,3);
    d.max_drift = 0.9f;
    d.hillside_m = T(hillside,0.14f) * d.trunk_m;
    d.winding = p->winding;
    d.least_meander_m = d.trunk_m * (1.0f / 32 + T(wind_l,0.3f) * p->winding);
    if (p->land_index >= 0)
        painting_fit(&d);
    return d;
}

static status fill_landscape(const void *params, layer_stack self, work *w, land *out)
{
    drainage d = prepare(params, self);
    if (out->gullies)
        plane_set(out->area, out->gullies, 0);
    return relief_fill(&d, w, out);
}

static status find_waters(const void *params, layer_stack self, work *w, rect area, water_list *out)
{
    drainage d = prepare(params, self);
    TRY(courses_find(&d, w, area, least_river_radius(world_spacing(self.world, area.lod)), out));
    waters_contain(out);
    return STATUS_OK;
}

const layer_type landscape_layer = {
    {"landscape", "Continents", SCHEMA(landscape_params, landscape_fields), finish_landscape},
    .makes_rivers = true,
    .bounds = landscape_bounds,
    .fill = fill_landscape,
    .waters = find_waters,
};
