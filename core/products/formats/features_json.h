/* core/products/formats/features_json.h: the pads and paths of a tile, as JSON. */
#pragma once
#include "core/base/buffer.h"
#include "core/surface/feature_lines.h"

status features_json_write(buffer *out, const recipe *r, const feature_lines *lines);
