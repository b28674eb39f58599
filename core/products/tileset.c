/* core/products/tileset.c: a world as 3D Tiles. */
#include "core/products/formats/tileset_json.h"
#include "core/products/mesh_options.h"

/* The root's plan leaves its tile zeroed. */
static status plan_tileset(product_request *r)
{
    const rect *tile = PLAN_OF(r, rect);
    r->compresses = true;
    TRY(request_read_query(r, &mesh_encoding_options, r->options));
    TRY(mesh_check_encoding(r, (const mesh_options *)r->options));
    int64_t identity[] = {tile->lod, tile->x, tile->z};
    request_identify(r, identity, sizeof identity);
    return STATUS_OK;
}

static status plan_branch(product_request *r)
{
    rect *tile = PLAN_OF(r, rect);
    TRY(request_read_tile(r, tile));
    r->reach = reach_of_area(r->world->recipe, rect_grown(*tile, 2));
    return plan_tileset(r);
}

/* The links pass on how the meshes are to be stored. */
static status write_link_query(const product_request *r, buffer *out)
{
    buffer_text(out, r->link_query);
    mesh_encoding_print(out, (const mesh_options *)r->options);
    return buffer_status(out);
}

static status produce_tileset(product_request *r, work *w, buffer *out)
{
    rect tile = *PLAN_OF(r, rect);
    buffer query = {0};
    status st = write_link_query(r, &query);
    if (st == STATUS_OK)
        st = tile.width ? tileset_json_write_branch(r->world, w, tile, (char *)query.bytes, out)
                        : tileset_json_write_root(r->world, w, (char *)query.bytes, out);
    buffer_release(&query);
    return st;
}

const endpoint tileset_endpoint = {{"GET", "/3d/tileset.json",
                                    "The square around the origin as 3D Tiles",
                                    .query = &mesh_encoding_options},
                                   plan_tileset,
                                   produce_tileset};
const endpoint tileset_branch_endpoint = {{"GET", "/3d/{lod}/{x}/{z}.json",
                                           "One tile and those under it as 3D Tiles",
                                           .query = &mesh_encoding_options},
                                          plan_branch,
                                          produce_tileset};
