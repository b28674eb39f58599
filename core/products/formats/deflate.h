/* core/products/formats/deflate.h: compression of what a PNG filter leaves. */
#pragma once
#include "core/base/buffer.h"
#include "core/base/work.h"

/* Appends raw blocks that end on a byte. */
status deflate_residuals(buffer *out, const uint8_t *bytes, size_t size, bool last);
