/* core/masks.c: the types of mask. The last needs a surface, of which the layers know nothing. */
#include "core/surface/biome_mask.h"

const schema *const mask_schemas[] = {&noise_mask_type.schema, &height_mask_type.schema,
                                      &map_mask_type.schema, &biome_mask_type.schema, NULL};
