/* server/routes/tiles.c: one tile of one product. */
#include "server/products/product.h"
#include "server/routes/route.h"

typedef struct {
    order order;
    rect area;
} tile_plan;

status read_tile_address(exchange *x, rect *out)
{
    int64_t lod, i, j;
    TRY(exchange_integer(x, "lod", 0, MAX_LOD, &lod));
    int64_t reach = (WORLD_REACH >> lod) / x->world.view.recipe->tile_size;
    TRY(exchange_integer(x, "x", -reach, reach - 1, &i));
    TRY(exchange_integer(x, "z", -reach, reach - 1, &j));
    *out = world_tile(&x->world.view, (int)lod, i, j);
    return STATUS_OK;
}

static status plan_tile(exchange *x)
{
    tile_plan *plan = PLAN_OF(x, tile_plan);
    TRY(read_tile_address(x, &plan->area));
    TRY(product_order(x, &plan->order, NULL));
    TRY(product_prepare(x, &plan->order, plan->area.lod));

    int64_t identity[] = {plan->area.lod, plan->area.x, plan->area.z,
                          product_number(plan->order.product)};
    exchange_key(x, identity, sizeof identity);
    x->reach = reach_of_tile(x->world.view.recipe, plan->area, plan->order.reads);
    return STATUS_OK;
}

static status produce_tile(exchange *x, work *w, buffer *out)
{
    const tile_plan *plan = PLAN_OF(x, tile_plan);
    return plan->order.product->make_tile(&plan->order, &x->world.view, w, plan->area, out);
}

static bool has_tiles(const product *p)
{
    return p->make_tile;
}

const route tile_route = {"GET",        "/v1/worlds/{world}/tiles/{lod}/{x}/{z}/{product}",
                          "One tile",   plan_tile,
                          produce_tile, .serves = has_tiles};
