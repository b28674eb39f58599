/* core/layers/landscape/landscape_layer.c: the `landscape` layer. */
#include "core/layers/drainage/courses.h"
#include "core/layers/landscape/ground.h"
#include "core/layers/landscape/landscape_laws.h"
#include "core/layers/landscape/painting.h"
#include "core/layers/stack.h"
#include "core/vector/planes.h"

#define VALLEYS_ACROSS_MAP 12 /* At least, unless the recipe says otherwise. */
#define MOST_VALLEYS_ACROSS_MAP 256

#define NUMBER(member, fallback_value, least, most)                                            \
    FIELD_AT(#member, landscape_params, network.member, NUMBER), .fallback = (fallback_value), \
                                                                 .min = (least), .max = (most)

static const field landscape_fields[] = {
    {FIELD(landscape_params, land_map, NAME),
     .help = "One of the recipe's `maps`, in which white is land. Beyond it lies the sea"},
    {FIELD(landscape_params, mountain_map, NAME),
     .help = "One of the recipe's `maps`, in which white is mountains and grey is hills"},
    {NUMBER(valley_spacing, NAN, 64, 65536),
     .help = "Metres between main valleys, rounded to the recipe's spacing times a power of two, "
             "from 128 to 65536. By default 4096, or a twelfth of a smaller `land_map`. The "
             "defaults in metres below are for 4096, and grow and shrink with it"},
    {NUMBER(continent_size, NAN, 500, 1e7),
     .help = "The size of continents and seas without a `land_map`; by default 200000"},
    {NUMBER(land, 0.65, 0.02, 0.98),
     .help = "The share of the world that is land, without a `land_map`"},
    {NUMBER(sea_depth, NAN, 1, 1e4), .help = "The depth of the open sea; by default 200"},
    {NUMBER(range_size, NAN, 500, 1e7),
     .help = "The size of mountain ranges and plains; by default 60000"},
    {NUMBER(mountains, 0.5, 0, 1),
     .help = "The share of the land that is mountains, without a `mountain_map`"},
    {NUMBER(height, NAN, 10, 2e4),
     .help = "No peak reaches this many metres above the sea; by default 4600"},
    {NUMBER(mountain_slope, 30, 2, 70), .help = "The slope of mountainsides, in degrees"},
    {NUMBER(plain_slope, 8, 0.2, 45), .help = "The slope of the low hills between them"},
    {FIELD(landscape_params, glaciers, NUMBER), .fallback = 0.5, .max = 1,
     .help = "How much of the mountains ice has shaped, with troughs, cirques, hanging valleys and "
             "fjords"},
    {FIELD(landscape_params, incision, NUMBER), .max = 1,
     .help = "How deep the great rivers have cut. At 1 they run nearly level through any highland"},
    {FIELD(landscape_params, winding, NUMBER), .max = 1,
     .help = "How much the valleys themselves wind, as gorges do"},
    {NUMBER(cliff_height, NAN, 0, 500),
     .help = "Of the cliffs where steep land meets the sea; by default 40"},
    {NUMBER(valley_width, NAN, 0, 1e4), .help = "The floor of a main valley; by default 600"},
    {NUMBER(spring, NAN, 10, 1e6),
     .help = "How many metres down its valley a stream begins; by default 2200"},
    {NUMBER(river_width, 18, 0.5, 500), .help = "The width of a river 20 km long, in metres"},
    {NUMBER(meanders, 1, 0, 1), .help = "How much rivers wind on level ground"},
    {NUMBER(lakes, 0.3, 0, 1), .help = "How common lakes are. At 0 there are no fjords either"},
};

static void scale_defaults(drainage_params *p, double map_side_m)
{
    if (isnan(p->valley_spacing))
        p->valley_spacing = clamp((float)(map_side_m / VALLEYS_ACROSS_MAP), 128,
                                  MAX(USUAL_SPACING_M, (float)(map_side_m / 128)));
    struct {
        float *member, usual, most;
    } sizes[] = {{&p->continent_size, 200000, 1e7f},
                 {&p->sea_depth, 200, 1e4f},
                 {&p->range_size, 60000, 1e7f},
                 {&p->height, 4600, 9000},
                 {&p->cliff_height, 40, 500},
                 {&p->valley_width, 600, 1e4f},
                 {&p->spring, 2200, 1e6f}};
    for (size_t k = 0; k < COUNT_OF(sizes); k++)
        if (isnan(*sizes[k].member))
            *sizes[k].member =
                MIN(sizes[k].usual * p->valley_spacing / USUAL_SPACING_M, sizes[k].most);
}

static status find_map(builder *b, const char *key, const char *name, int *index)
{
    *index = -1;
    status st = *name ? painted_map_find(b, name, index) : STATUS_OK;
    if (st == STATUS_INVALID)
        problem_locate(b->problem, key);
    return st;
}

static status finish_landscape(void *value, builder *b)
{
    landscape_params *p = value;
    TRY(find_map(b, "land_map", p->land_map, &p->land_index));
    TRY(find_map(b, "mountain_map", p->mountain_map, &p->mountain_index));
    if (p->land_index >= 0)
        TRY(painting_read_coast(&p->coast, &b->maps->items[p->land_index].image, b->pool));
    scale_defaults(&p->network,
                   p->land_index < 0
                       ? USUAL_SPACING_M * VALLEYS_ACROSS_MAP
                       : placed_image_extent(&b->maps->items[p->land_index].image, 0).side_m);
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
    d.finest_level = 2;
    d.max_drift = 0.9f;
    d.hillside_m = 0.05f * d.trunk_m;
    d.winding = p->winding;
    d.least_meander_m = d.trunk_m * (1.0f / 22 + 0.25f * p->winding);
    if (p->land_index >= 0)
        painting_fit(&d);
    return d;
}

/* The painted land is solved whole, so its valleys must be few enough. */
static status check_landscape(const void *params, const recipe *r, problem *p)
{
    drainage d = drainage_prepare(params, &(world){r}, 0);
    int map = landscape_of(&d)->land_index;
    double side_m = map < 0 ? 0 : placed_image_extent(&r->maps.items[map].image, 0).side_m;
    if (side_m > MOST_VALLEYS_ACROSS_MAP * d.trunk_m)
        return refuse(
            p, STATUS_INVALID,
            "the land_map is %g m wide, but may be at most %d times the valley_spacing of %g m: "
            "raise that, or lower the map's pixel_size",
            side_m, MOST_VALLEYS_ACROSS_MAP, d.trunk_m);
    if (map >= 0 && side_m < 4 * d.trunk_m)
        return refuse(
            p, STATUS_INVALID,
            "the land_map is %g m wide, but must be at least 4 times the valley_spacing of %g m: "
            "give the map a larger pixel_size, or lower valley_spacing, which counts as at least "
            "128 times the recipe's spacing",
            side_m, d.trunk_m);
    return STATUS_OK;
}

static status fill_landscape(const void *params, layer_stack self, work *w, land *out)
{
    drainage d = prepare(params, self);
    if (out->gullies)
        plane_set(out->area, out->gullies, 0);
    return landscape_ground_fill(&d, w, out);
}

static status find_waters(const void *params, layer_stack self, work *w, rect area, water_list *out)
{
    drainage d = prepare(params, self);
    TRY(courses_find(&d, w, area, least_shown_radius(self.world, area.lod), out));
    waters_contain(out);
    return STATUS_OK;
}

static float landscape_finest_m(const void *params)
{
    return ((const drainage_params *)params)->valley_spacing / 4;
}

static float landscape_vista_m(const void *params)
{
    const landscape_params *p = params;
    return 1.25f * p->network.valley_spacing / (1 + p->incision);
}

const layer_type landscape_layer = {
    {"landscape",
     "Continents, rivers, lakes and the valleys around them, by the seed or after a painting. It "
     "must be the first layer",
     SCHEMA(landscape_params, landscape_fields), finish_landscape},
    .makes_rivers = true,
    .check = check_landscape,
    .bounds = landscape_bounds,
    .fill = fill_landscape,
    .waters = find_waters,
    .seeps = true,
    .finest_m = landscape_finest_m,
    .vista_m = landscape_vista_m,
};
