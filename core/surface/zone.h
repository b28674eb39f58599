/* core/surface/zone.h: the kinds of place in which a material, a tint, a biome or an object
 * belongs.
 *
 * A trait is one thing that is known of a sample, such as its slope. A band is a range of one
 * trait, with soft ends. A zone is where several bands all hold. */
#pragma once
#include "core/layers/painted_map.h"

#define LEAST_BIOME_SHARE 1e-4f /* Less is a rounding error. */

/* What is known of the ground at a sample. */
typedef enum {
    TRAIT_HEIGHT,      /* Metres. */
    TRAIT_ABOVE_WATER, /* Metres above the nearest water's level. */
    TRAIT_SLOPE,       /* Degrees. */
    TRAIT_TEMPERATURE, /* °C. */
    TRAIT_MOISTURE,    /* 0 to 1. */
    TRAIT_GULLY,       /* -1 to 1. */
    TRAIT_NOISE,       /* In standard deviations. */
    TRAIT_FLOW,        /* 0 to 1. */
    TRAIT_DEPOSITS,    /* 0 to 1. */
    TRAIT_RAIN,        /* 0 to 1: the moisture, but for what water nearby adds. */
    TRAIT_FIRST_MAP,   /* From 0 to 1. The recipe's other maps follow. */
    TRAIT_FIRST_BIOME =
        TRAIT_FIRST_MAP + MAX_MAPS, /* Its share. The others follow, and sum to 1. */
    TRAIT_COUNT = TRAIT_FIRST_BIOME + MAX_BIOMES
} trait;

/* Whole from min to max, and gone `fade` beyond them. */
typedef struct {
    float min, max, fade;
    float per_fade;
} zone_band;

typedef struct {
    char name[NAME_SIZE];
    zone_band band;
    int index;
} map_band;

typedef struct {
    char name[NAME_SIZE];
} biome_name;

typedef LIST(biome_name) biome_names;

/* Where all of the bands hold. Those that are NULL hold everywhere. */
typedef struct {
    const zone_band *bands[TRAIT_FIRST_BIOME];
    int band_count; /* All from here on are NULL. */
    LIST(map_band) maps;
    biome_names biome;
    uint32_t biomes; /* A bit for each of those. With none, it is in all biomes. */
} zone;

/* Where any of the zones holds. */
typedef LIST(zone) zone_list;

extern const schema zone_schema, biome_zone_schema;
extern const field zone_item, biome_name_item;

/* The row for a member `biome_names biome`. */
#define BIOME_FIELD(owner) \
    FIELD(owner, biome, LIST), .item = &biome_name_item, .min = 1, .max = MAX_BIOMES

/* For the `finish` of whatever names biomes: sets a bit for each. */
status biomes_find_all(builder *b, biome_names names, uint32_t *out);

/* 1 or more inside the band, 0 or less beyond its fade. Works on floats and on vectors. */
#define BAND_PRESENCE(b, max_of, value) \
    (1.0f - max_of((b).min - (value), (value) - (b).max) * (b).per_fade)

/* From 1 inside the zone to 0 beyond its fades. */
static inline float zone_presence(const zone *z, const float traits[TRAIT_COUNT])
{
    float presence = 1;
    for (int t = 0; t < z->band_count; t++) {
        const zone_band *b = z->bands[t];
        if (b)
            presence *= clamp(BAND_PRESENCE(*b, MAX, traits[t]), 0, 1);
    }
    return presence;
}
