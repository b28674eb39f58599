/* config/images/tiff.h: heights from a TIFF file. */
#pragma once
#include "core/layers/height_map.h"

/* Threads may call it at once. */
image_decoder tiff_decode;
