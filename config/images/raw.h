/* config/images/raw.h: heights with no header, known by the file's name: .hgt, .r16, .raw, .f32. */
#pragma once
#include "core/layers/height_map.h"

bool is_raw_name(const char *name);

/* For a file with such a name. */
image_decoder raw_decode;
