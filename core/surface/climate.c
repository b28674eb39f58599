#include "core/surface/climate.h"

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
};

const schema climate_schema = {SCHEMA(climate, climate_fields)};
