/* server/routes/region.c: a raster of any rectangle. It is streamed, and no cache keeps it. */
#include <inttypes.h>

#include "core/formats/region.h"
#include "server/products/rasters.h"
#include "server/routes/route.h"

/* A region is many jobs, with others served between them, so it may use more in all. */
#define REGION_BUDGET (16 * WORK_BUDGET)

typedef struct {
    order order;
    region_cursor measuring, writing;
    interval found;
    raster_writer writer;
} region_plan;

static const field region_fields[] = {
    {FIELD(rect, lod, INTEGER), .max = MAX_LOD, .help = "The level of detail"},
    {FIELD(rect, x, INTEGER), .min = -WORLD_REACH, .max = WORLD_REACH,
     .help = "The westmost sample"},
    {FIELD(rect, z, INTEGER), .min = -WORLD_REACH, .max = WORLD_REACH,
     .help = "The northmost sample"},
    {FIELD(rect, width, INTEGER), .required = true, .min = 1, .max = REGION_MAX_SIDE,
     .help = "In samples"},
    {FIELD(rect, height, INTEGER), .required = true, .min = 1, .max = REGION_MAX_SIDE,
     .help = "In samples"},
};

static status check_region(void *value, builder *b)
{
    const rect *r = value;
    int64_t reach = WORLD_REACH >> r->lod;
    if (MIN(r->x, r->z) < -reach || MAX(r->x + r->width, r->z + r->height) - 1 > reach)
        return refuse(b->problem, STATUS_INVALID,
                      "the region leaves the world, whose samples at lod %d run from %" PRId64
                      " to %" PRId64,
                      r->lod, -reach, reach);
    return STATUS_OK;
}

static const schema region_schema = {SCHEMA(rect, region_fields), .finish = check_region};

static status plan_region(exchange *x)
{
    region_plan *plan = PLAN_OF(x, region_plan);
    rect *area = &plan->writing.area;
    TRY(product_order(x, &plan->order, area));
    TRY(product_prepare(x, &plan->order, area->lod));

    const height_options *options = (const height_options *)plan->order.options;
    plan->measuring = (region_cursor){*area, has_auto_range(&plan->order) ? 0 : area->height};
    plan->found = (interval){INFINITY, -INFINITY};
    plan->writer =
        raster_begin(plan->order.product->raster, area->width, area->height, options->range);

    reply_type(x, plan->order.product->media_type, false);
    exchange_key(x, &(int){product_number(plan->order.product)}, sizeof(int));
    x->reach = reach_of_area(x->world.view.recipe, *area);
    x->reply.is_stream = true;
    x->reply.stream_size = raster_size(plan->writer.format, area->width, area->height);
    x->budget = REGION_BUDGET;
    return STATUS_OK;
}

static status produce_region(exchange *x, work *w, buffer *out)
{
    region_plan *plan = PLAN_OF(x, region_plan);
    if (region_is_done(&plan->measuring)) {
        TRY(region_write_band(&plan->writing, &plan->writer, &x->world.view, w, out));
    } else {
        TRY(region_measure_band(&plan->measuring, &x->world.view, w, &plan->found));
        if (region_is_done(&plan->measuring))
            TRY(settle_auto_range(x, &plan->order, plan->found, &plan->writer.range));
    }
    x->reply.has_more = !region_is_done(&plan->writing);
    return STATUS_OK;
}

const route region_route = {"GET",
                            "/v1/worlds/{world}/region/{product}",
                            "A raster of any rectangle",
                            plan_region,
                            produce_region,
                            .query = &region_schema,
                            .serves = is_raster,
                            .lane = LANE_BULK};
