/* server/commands/bake/stages.h: the stages that a tool may list. */
#pragma once
#include "server/commands/bake/bake.h"

extern const bake_stage span_stage;    /* Finds the span, which 16-bit rasters need. */
extern const bake_stage rasters_stage; /* Writes the tool's rasters. */
extern const bake_stage rivers_stage;  /* Writes the list of rivers. */
extern const bake_stage roads_stage;   /* Writes the lists of roads, bridges and pads. */
extern const bake_stage objects_stage; /* Writes the list of objects. */
extern const bake_stage scene_stage;   /* Writes a GLB, after color.png, rivers and roads. */
