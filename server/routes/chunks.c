/* server/routes/chunks.c: one chunk of the volume. */
#include "core/volume/density.h"
#include "server/routes/route.h"

#define CHUNK_REACH_Y (1 << 20)

typedef struct {
    order order;
    box samples;
} chunk_plan;

static status plan_chunk(exchange *x)
{
    chunk_plan *plan = PLAN_OF(x, chunk_plan);
    int64_t lod, i, up, j;
    TRY(exchange_integer(x, "lod", 0, MAX_LOD, &lod));
    int64_t across = (WORLD_REACH >> lod) / CHUNK_CELLS;
    TRY(exchange_integer(x, "x", -across, across - 1, &i));
    TRY(exchange_integer(x, "y", -CHUNK_REACH_Y, CHUNK_REACH_Y - 1, &up));
    TRY(exchange_integer(x, "z", -across, across - 1, &j));
    TRY(product_order(x, &plan->order, NULL));
    TRY(product_prepare(x, &plan->order, (int)lod));
    plan->samples = chunk_samples((int)lod, i, up, j);

    int64_t identity[] = {lod, i, up, j, product_number(plan->order.product)};
    x->reach = reach_of_chunk(plan->samples);
    exchange_key(x, identity, sizeof identity);
    return STATUS_OK;
}

static status produce_chunk(exchange *x, work *w, buffer *out)
{
    const chunk_plan *plan = PLAN_OF(x, chunk_plan);
    return plan->order.product->make_chunk(&plan->order, &x->world.view, w, plan->samples, out);
}

static bool has_chunks(const product *p)
{
    return p->make_chunk;
}

const route chunk_route = {"GET",
                           "/v1/worlds/{world}/chunks/{lod}/{x}/{y}/{z}/{product}",
                           "One chunk of the volume",
                           plan_chunk,
                           produce_chunk,
                           .serves = has_chunks};
