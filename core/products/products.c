#include "core/products/product.h"

/* clang-format off */
#define EACH_PRODUCT(row) \
    row(height_png)   \
    row(height_r16)   \
    row(height_f32)   \
    row(water_f32)    \
    row(normal_png)   \
    row(weights_png)  \
    row(mask_png)     \
    row(materials_png) \
    row(color_png)    \
    row(mesh_glb)     \
    row(collider_glb) \
    row(mesh_bin)     \
    row(objects_json) \
    row(rivers_json)  \
    row(chunks_json)  \
    row(density_f32)  \
    row(features_json)
/* clang-format on */

#define DECLARE(name) extern const product name;
#define ADDRESS(name) &(name),

EACH_PRODUCT(DECLARE)
const product *const products[] = {EACH_PRODUCT(ADDRESS) NULL};

int product_number(const product *p)
{
    int number = 0;
    while (products[number] != p)
        number++;
    return number;
}
