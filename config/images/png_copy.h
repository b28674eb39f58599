/* config/images/png_copy.h: a height map as a PNG that reads back the same to the bit, so that a
 * saved world needs no other decoder. core/recipe/png_read.h describes the form. */
#pragma once
#include "core/base/buffer.h"
#include "core/layers/height_map.h"

status png_copy_write(const height_map *map, buffer *out);
