/* core/layers/image_layer.h: the picture of an `image` layer, for layers that read it. */
#pragma once
#include "core/layers/placed_image.h"

/* NULL for a layer of any other type. */
placed_image *image_of_layer(const variant *layer);
