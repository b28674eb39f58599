#include "core/layers/layer.h"

/* clang-format off */
#define EACH_LAYER(row)  \
    row(noise_layer)     \
    row(image_layer)     \
    row(drainage_layer)  \
    row(landscape_layer) \
    row(rivers_layer)    \
    row(erosion_layer)   \
    row(runoff_layer)    \
    row(pools_layer)     \
    row(curve_layer)
/* clang-format on */

#define DECLARE(name) extern const layer_type name;
#define SCHEMA_OF(name) &(name).schema,

EACH_LAYER(DECLARE)
const schema *const layer_schemas[] = {EACH_LAYER(SCHEMA_OF) NULL};
