#include "server/routes/routes.h"

#include <stdio.h>
#include <string.h>

#include "server/routes/products.h"

#define WORLD_PATTERN "/v1/worlds/{world}"

/* clang-format off */
#define EACH_ROUTE(row)     \
    row(world_route)        \
    row(changes_route)      \
    row(blocks_route)       \
    row(edits_route)        \
    row(undo_route)         \
    row(export_route)       \
    row(put_world_route)    \
    row(patch_world_route)  \
    row(delete_world_route) \
    row(world_list_route)   \
    row(token_list_route)   \
    row(create_token_route) \
    row(delete_token_route) \
    row(tilejson_route)     \
    row(recipe_list_route)  \
    row(recipe_route)       \
    row(openapi_route)      \
    row(health_route)       \
    row(readiness_route)    \
    row(metrics_route)      \
    row(page_route)         \
    row(viewer_file_route)  \
    row(viewer_source_route)
/* clang-format on */

#define DECLARE(name) extern const route name;
#define ADDRESS(name) &(name),

EACH_ROUTE(DECLARE)

const route *routes_create(pool *memory)
{
    static const route *const own[] = {EACH_ROUTE(ADDRESS)};
    size_t count = 0;
    while (endpoints[count])
        count++;
    route *table = pool_alloc(memory, (count + COUNT_OF(own) + 1) * sizeof *table);
    if (!table)
        return NULL;

    /* Tiles come first, as they are asked for the most. */
    for (size_t k = 0; k < count; k++) {
        size_t size = sizeof WORLD_PATTERN + strlen(endpoints[k]->signature.pattern);
        char *pattern = pool_alloc(memory, size);
        if (!pattern)
            return NULL;
        snprintf(pattern, size, WORLD_PATTERN "%s", endpoints[k]->signature.pattern);
        table[k] = (route){endpoints[k]->signature, plan_product, produce_product, endpoints[k],
                           .annotate = annotate_product};
        table[k].signature.pattern = pattern;
    }
    for (size_t k = 0; k < COUNT_OF(own); k++)
        table[count + k] = *own[k];
    return table;
}
