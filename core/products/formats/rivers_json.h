/* core/products/formats/rivers_json.h: a tile's rivers as JSON. */
#pragma once
#include "core/base/buffer.h"
#include "core/surface/river_lines.h"

status rivers_json_write(buffer *out, const river_lines *lines);
