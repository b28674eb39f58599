/* server/routes/tileset.c: a world as 3D Tiles. */
#include "core/formats/tileset_json.h"
#include "server/routes/route.h"

static status plan_root(exchange *x)
{
    TRY(plan_json(x));
    x->reach.is_partial = true; /* No edit changes it. */
    exchange_key(x, "", 0);
    return STATUS_OK;
}

static status produce_root(exchange *x, work *w, buffer *out)
{
    (void)w;
    return tileset_json_write_root(&x->world.view, version_query(x).text, out);
}

static status plan_branch(exchange *x)
{
    rect *tile = PLAN_OF(x, rect);
    TRY(plan_json(x));
    TRY(read_tile_address(x, tile));

    int64_t identity[] = {tile->lod, tile->x, tile->z};
    x->reach.is_partial = true; /* No edit changes it. */
    exchange_key(x, identity, sizeof identity);
    return STATUS_OK;
}

static status produce_branch(exchange *x, work *w, buffer *out)
{
    (void)w;
    return tileset_json_write_branch(&x->world.view, *PLAN_OF(x, rect), version_query(x).text, out);
}

const route tileset_route = {"GET", "/v1/worlds/{world}/3d/tileset.json",
                             "The square around the origin as 3D Tiles", plan_root, produce_root};
const route tileset_branch_route = {"GET", "/v1/worlds/{world}/3d/{lod}/{x}/{z}.json",
                                    "One tile and those under it as 3D Tiles", plan_branch,
                                    produce_branch};
