#include "core/surface/zone.h"

#include "core/schema/describe.h"

#define OPEN_END 1e6

static const field band_fields[] = {
    {FIELD(zone_band, min, NUMBER), .fallback = -OPEN_END, .min = -OPEN_END, .max = OPEN_END,
     .help = "The lowest value at which the band is whole"},
    {FIELD(zone_band, max, NUMBER), .fallback = OPEN_END, .min = -OPEN_END, .max = OPEN_END,
     .help = "The highest"},
    {FIELD(zone_band, fade, NUMBER), .max = OPEN_END, .help = "How far beyond those it thins out"},
};

static status finish_band(void *value, builder *b)
{
    zone_band *limits = value;
    if (limits->min > limits->max)
        return refuse(b->problem, STATUS_INVALID,
                      "min is %g, but must not be above max, which is %g", limits->min,
                      limits->max);
    limits->per_fade = 1 / MAX(limits->fade, 1e-6f);
    return STATUS_OK;
}

static const schema band_schema = {"band", SCHEMA(zone_band, band_fields), finish_band};

static const field map_band_fields[] = {{FIELD(map_band, band, INCLUDE), .schema = &band_schema}};

static status finish_map_band(void *value, builder *b)
{
    map_band *m = value;
    if (m->band.min > 1)
        return refuse(b->problem, STATUS_INVALID,
                      "min is %g, but a map runs from 0 (black) to 1 (white)", m->band.min);
    return painted_map_find_trait(b, m->name, &m->index);
}

static const schema map_band_schema = {SCHEMA(map_band, map_band_fields), finish_map_band};
static const field map_band_item = {ITEM(map_band, OBJECT), .schema = &map_band_schema};

const field biome_name_item = {ITEM(biome_name, NAME)};

status biomes_find_all(builder *b, biome_names names, uint32_t *out)
{
    for (size_t k = 0; k < names.count; k++) {
        int index;
        TRY(name_find(b->biome_names, b->biome_count, names.items[k].name, "biome", &index,
                      b->problem));
        *out |= 1u << index;
    }
    return STATUS_OK;
}

#define BAND(key, which) FIELD_AT(key, zone, bands[which], OPTIONAL), .schema = &band_schema

static const field zone_fields[] = {
    {BAND("height", TRAIT_HEIGHT), .help = "Metres"},
    {BAND("above_water", TRAIT_ABOVE_WATER),
     .help = "Metres above the sea, or above a river or lake nearby"},
    {BAND("slope", TRAIT_SLOPE), .help = "Degrees"},
    {BAND("temperature", TRAIT_TEMPERATURE), .help = "°C"},
    {BAND("moisture", TRAIT_MOISTURE), .help = "From 0 to 1"},
    {BAND("gully", TRAIT_GULLY),
     .help = "With an erosion or runoff layer: from -1 on spurs to 1 in gullies"},
    {BAND("noise", TRAIT_NOISE),
     .help = "Patches: half of the ground is above 0, a sixth above 1, and a fiftieth above 2"},
    {BAND("rain", TRAIT_RAIN), .help = "From 0 to 1: the moisture, but for what water nearby adds"},
    {FIELD(zone, maps, TABLE), .item = &map_band_item, .max = MAX_MAPS,
     .help = "A band for any of the recipe's `maps`, from 0 to 1"},

    /* A biome's own zones lack the rest. */
    {BAND("flow", TRAIT_FLOW),
     .help = "With a runoff layer: from 0 on crests to 1 where much water gathers"},
    {BAND("deposits", TRAIT_DEPOSITS),
     .help = "With a runoff layer: from 0 on bare rock to 1 on deep scree, gravel and silt"},
    {BIOME_FIELD(zone), .help = "Any of these `biomes`"},
};

static status finish_zone(void *value, builder *b)
{
    zone *z = value;
    if ((z->bands[TRAIT_FLOW] || z->bands[TRAIT_DEPOSITS]) && !b->has_runoff)
        return refuse(b->problem, STATUS_INVALID, "%s needs a \"runoff\" layer, but there is none",
                      z->bands[TRAIT_FLOW] ? "flow" : "deposits");
    for (int t = TRAIT_FLOW; t <= TRAIT_RAIN; t++)
        if (z->bands[t] && z->bands[t]->min > 1)
            return refuse(b->problem, STATUS_INVALID,
                          "a min is %g, but flow, deposits and rain run from 0 to 1",
                          z->bands[t]->min);
    for (size_t k = 0; k < z->maps.count; k++)
        z->bands[TRAIT_FIRST_MAP + z->maps.items[k].index] = &z->maps.items[k].band;
    b->reads_rain |= z->bands[TRAIT_RAIN] != NULL;
    for (int t = 0; t < TRAIT_FIRST_BIOME; t++)
        z->band_count = z->bands[t] ? t + 1 : z->band_count;
    return biomes_find_all(b, z->biome, &z->biomes);
}

const schema zone_schema = {"zone", SCHEMA(zone, zone_fields), finish_zone};
const field zone_item = {ITEM(zone, OBJECT), .schema = &zone_schema};

const schema biome_zone_schema = {"biome_zone", .size = sizeof(zone), .fields = zone_fields,
                                  .field_count = COUNT_OF(zone_fields) - 3, finish_zone};
