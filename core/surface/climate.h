/* core/surface/climate.h: how warm and how moist the world is. */
#pragma once
#include "core/schema/field.h"

/* What a map adds where it is white. */
typedef struct {
    char name[NAME_SIZE];
    float temperature, moisture;
    int index;
} climate_map;

typedef struct {
    float temperature, temperature_swing, cooling;
    float moisture, moisture_swing, damp_height;
    float wavelength, patch_size;
    LIST(climate_map) maps;
} climate;

extern const schema climate_schema;
