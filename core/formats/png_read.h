/* core/formats/png_read.h: one channel of any PNG, as the values that it stores. */
#pragma once
#include "core/base/field.h"

#define PICTURE_MAX_SIDE 65536
#define PICTURE_MAX_PIXELS (8193 * 8193)

/* Gamma and colour profiles are ignored, since the values are heights. */
status png_read_channel(const uint8_t *bytes, size_t size, channel which, builder *b, picture *out);
