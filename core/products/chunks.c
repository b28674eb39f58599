/* core/products/chunks.c: one chunk of the volume. */
#include "core/products/request.h"
#include "core/volume/density.h"

#define CHUNK_REACH_Y (1 << 20)

static status plan_chunk(product_request *r)
{
    box *samples = PLAN_OF(r, box);
    int64_t lod, i, up, j;
    TRY(request_integer(r, "lod", 0, MAX_LOD, &lod));
    int64_t across = (WORLD_REACH >> lod) / CHUNK_CELLS;
    TRY(request_integer(r, "x", -across, across - 1, &i));
    TRY(request_integer(r, "y", -CHUNK_REACH_Y, CHUNK_REACH_Y - 1, &up));
    TRY(request_integer(r, "z", -across, across - 1, &j));
    TRY(request_read_product(r, NULL));
    TRY(request_prepare_product(r, (int)lod));
    *samples = chunk_samples((int)lod, i, up, j);

    int64_t identity[] = {lod, i, up, j, product_number(r->product)};
    r->reach = reach_of_chunk(*samples);
    request_identify(r, identity, sizeof identity);
    return STATUS_OK;
}

static status produce_chunk(product_request *r, work *w, buffer *out)
{
    return r->product->make_chunk(r, r->world, w, *PLAN_OF(r, box), out);
}

static bool has_chunks(const product *p)
{
    return p->make_chunk;
}

const endpoint chunk_endpoint = {
    {"GET", "/chunks/{lod}/{x}/{y}/{z}/{product}", "One chunk of the volume", .serves = has_chunks},
    plan_chunk,
    produce_chunk};
