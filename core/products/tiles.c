/* core/products/tiles.c: one tile of one product. */
#include "core/products/request.h"

static status plan_tile(product_request *r)
{
    rect *area = PLAN_OF(r, rect);
    TRY(request_read_tile(r, area));
    TRY(request_read_product(r, NULL));
    TRY(request_prepare_product(r, area->lod));

    int64_t identity[] = {area->lod, area->x, area->z, product_number(r->product)};
    request_identify(r, identity, sizeof identity);
    r->reach = reach_of_tile(r->world->recipe, *area, r->reads);
    return STATUS_OK;
}

static status produce_tile(product_request *r, work *w, buffer *out)
{
    return r->product->make_tile(r, r->world, w, *PLAN_OF(r, rect), out);
}

static bool has_tiles(const product *p)
{
    return p->make_tile;
}

const endpoint tile_endpoint = {
    {"GET", "/tiles/{lod}/{x}/{z}/{product}", "One tile", .serves = has_tiles},
    plan_tile,
    produce_tile};
