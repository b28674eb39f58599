/* core/surface/climate.h: how warm and how moist the world is. */
#pragma once
#include "core/schema/field.h"

typedef struct {
    float temperature, temperature_swing, cooling;
    float moisture, moisture_swing, damp_height;
    float wavelength, patch_size;
} climate;

extern const schema climate_schema;
