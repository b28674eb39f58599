#include "server/products/product.h"

#include <assert.h>
#include <string.h>

#include "config/describe.h"
#include "server/routes/route.h"

/* clang-format off */
#define EACH_PRODUCT(row) \
    row(height_png)   \
    row(height_r16)   \
    row(height_f32)   \
    row(water_f32)    \
    row(normal_png)   \
    row(weights_png)  \
    row(color_png)    \
    row(mesh_glb)     \
    row(collider_glb) \
    row(mesh_bin)     \
    row(objects_json) \
    row(rivers_json)  \
    row(chunks_json)  \
    row(density_f32)
/* clang-format on */

#define DECLARE(name) extern const product name;
#define ADDRESS(name) &(name),

EACH_PRODUCT(DECLARE)
const product *const products[] = {EACH_PRODUCT(ADDRESS) NULL};

static bool is_served(const exchange *x, const product *p)
{
    return !x->route->serves || x->route->serves(p);
}

static status find_product(exchange *x, const product **out)
{
    const char *name = exchange_segment(x, "product");
    for (const product *const *p = products; *p; p++)
        if (strcmp((*p)->name, name) == 0 && is_served(x, *p)) {
            *out = *p;
            return STATUS_OK;
        }

    suggestion guess = {.wrong = name};
    for (const product *const *p = products; *p; p++)
        if (is_served(x, *p))
            suggestion_add(&guess, (*p)->name);
    return suggestion_refuse(&guess, &x->problem, STATUS_NOT_FOUND, name, "product here");
}

status product_order(exchange *x, order *out, void *query)
{
    TRY(find_product(x, &out->product));
    const product *p = out->product;
    assert(!p->options || p->options->size <= sizeof out->options);
    out->reads = p->reads;
    if (x->job.lane == LANE_OTHER)
        x->job.lane = p->lane;
    reply_type(x, p->media_type, p->compresses);

    field parts[2];
    schema whole = {.fields = parts};
    if (x->route->query)
        parts[whole.field_count++] = (field){.offset = (size_t)((uint8_t *)query - x->plan),
                                             .type = FIELD_INCLUDE,
                                             .schema = x->route->query};
    if (p->options)
        parts[whole.field_count++] = (field){.offset = (size_t)(out->options - x->plan),
                                             .type = FIELD_INCLUDE,
                                             .schema = p->options};
    return exchange_query(x, &whole, x->plan);
}

status product_prepare(exchange *x, order *o, int lod)
{
    return o->product->prepare ? o->product->prepare(x, o, lod) : STATUS_OK;
}

int product_number(const product *p)
{
    int number = 0;
    while (products[number] != p)
        number++;
    return number;
}
