/* core/products/formats/rivers_json.h: a tile's rivers as JSON. */
#pragma once
#include "core/base/buffer.h"
#include "core/surface/river_lines.h"

extern const char *const river_end_names[]; /* By water_role. */

status rivers_json_write(buffer *out, const river_lines *lines);
