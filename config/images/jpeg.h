/* config/images/jpeg.h: heights from a JPEG file. */
#pragma once
#include "core/layers/height_map.h"

/* Threads may call it at once. */
image_decoder jpeg_decode;
