/* config/images/formats.h: every format of image that the daemon reads. */
#pragma once
#include "core/layers/height_map.h"

/* Picks the decoder by the file's first bytes or its name. Of a file that none can read, it says
 * what it is and what to do. */
image_decoder image_decode;
