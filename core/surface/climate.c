#include "core/surface/climate.h"

#include "core/layers/painted_map.h"

static const field map_fields[] = {
    {FIELD(climate_map, temperature, NUMBER), .min = -100, .max = 100,
     .help = "°C added where the map is white; negative to cool"},
    {FIELD(climate_map, moisture, NUMBER), .min = -1, .max = 1,
     .help = "Moisture added there; negative to dry"},
};

static status finish_map(void *value, builder *b)
{
    climate_map *m = value;
    return painted_map_find_trait(b, m->name, &m->index);
}

static const schema map_schema = {SCHEMA(climate_map, map_fields), finish_map};
static const field map_item = {ITEM(climate_map, OBJECT), .schema = &map_schema};

static const field climate_fields[] = {
    {FIELD(climate, temperature, NUMBER), .fallback = 14, .min = -100, .max = 100,
     .help = "The mean at sea level, in °C"},
    {FIELD(climate, temperature_swing, NUMBER), .fallback = 1.5, .max = 50,
     .help = "How much regions typically differ from that, in °C"},
    {FIELD(climate, cooling, NUMBER), .fallback = 6.5, .max = 1000,
     .help = "°C lost with each kilometre above the sea"},
    {FIELD(climate, moisture, NUMBER), .fallback = 0.5, .max = 1,
     .help = "The mean away from water, from 0 (desert) to 1 (marsh)"},
    {FIELD(climate, moisture_swing, NUMBER), .fallback = 0.15, .max = 1,
     .help = "How much regions typically differ from that"},
    {FIELD(climate, damp_height, NUMBER), .fallback = 8, .min = 0.01, .max = 1e4,
     .help = "Moisture rises to 1 as the ground comes within this many metres of water's level"},
    {FIELD(climate, wavelength, NUMBER), .fallback = 8000, .min = 1, .max = 1e7,
     .help = "The size of warm, cold, moist and dry regions, in metres"},
    {FIELD(climate, patch_size, NUMBER), .fallback = 160, .min = 0.1, .max = 1e6,
     .help = "The size of the `noise` that zones read and that frays their edges, in metres"},
    {FIELD(climate, maps, TABLE), .item = &map_item, .max = MAX_MAPS,
     .help = "How any of the recipe's `maps` warms, cools, wets or dries the land"},
};

const schema climate_schema = {SCHEMA(climate, climate_fields)};
