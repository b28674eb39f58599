/* core/layers/image.h: what a layer or map asks of whoever reads its recipe, and what it gets. */
#pragma once
#include <string.h>

#include "core/layers/height_map.h"
#include "core/layers/pyramid.h"

typedef struct image_request {
    const char *source;   /* A data: URI, or the name of a file. */
    const char *map_name; /* NULL for a layer's image. */
    image_options options;
    float blur_px;
    bool repeats;
} image_request;

/* Both may be shared with other recipes. */
typedef struct decoded_image {
    const height_map *map;
    const pyramid *pyramid;
} decoded_image;

static inline bool is_data_uri(const char *source)
{
    return strncmp(source, "data:", 5) == 0;
}
