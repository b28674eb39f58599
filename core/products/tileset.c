/* core/products/tileset.c: a world as 3D Tiles. */
#include "core/products/formats/tileset_json.h"
#include "core/products/request.h"

static status plan_root(product_request *r)
{
    TRY(request_plan_json(r));
    r->reach.is_partial = true; /* No edit changes it. */
    request_identify(r, "", 0);
    return STATUS_OK;
}

static status produce_root(product_request *r, work *w, buffer *out)
{
    (void)w;
    return tileset_json_write_root(r->world, r->link_query, out);
}

static status plan_branch(product_request *r)
{
    rect *tile = PLAN_OF(r, rect);
    TRY(request_plan_json(r));
    TRY(request_read_tile(r, tile));

    int64_t identity[] = {tile->lod, tile->x, tile->z};
    r->reach.is_partial = true; /* No edit changes it. */
    request_identify(r, identity, sizeof identity);
    return STATUS_OK;
}

static status produce_branch(product_request *r, work *w, buffer *out)
{
    (void)w;
    return tileset_json_write_branch(r->world, *PLAN_OF(r, rect), r->link_query, out);
}

const endpoint tileset_endpoint = {
    {"GET", "/3d/tileset.json", "The square around the origin as 3D Tiles"},
    plan_root,
    produce_root};
const endpoint tileset_branch_endpoint = {
    {"GET", "/3d/{lod}/{x}/{z}.json", "One tile and those under it as 3D Tiles"},
    plan_branch,
    produce_branch};
