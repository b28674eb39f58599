/* core/masks.c: the table of the types of mask.
 *
 * It cannot be in core/layers/. A mask by biome needs core/surface/, which itself uses the layers,
 * and the two folders would then use each other. */
#include "core/surface/biome_mask.h"

const schema *const mask_schemas[] = {&noise_mask_type.schema, &height_mask_type.schema,
                                      &map_mask_type.schema, &biome_mask_type.schema, NULL};
