/* server/routes/region.c: a raster of any rectangle. It is streamed, and no cache keeps it. */
#include <inttypes.h>

#include "core/formats/region.h"
#include "server/products/rasters.h"
#include "server/routes/route.h"

/* A region is many jobs, with others served between them, so it may use more in all. */
#define REGION_BUDGET (16 * WORK_BUDGET)

#define SMALL_REGION_BYTES ((size_t)512 << 10)

typedef struct {
    order order;
    region_cursor measuring, writing;
    interval found;
    raster_writer writer;
    size_t band_bytes;
    bool needs_pin; /* It takes several steps, and edits may come between them. */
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

    int rows = region_band_rows(*area), bands = (area->height + rows - 1) / rows;
    plan->writer.png.is_stored = x->request.needs_length && bands > 1;
    plan->band_bytes = sizeof(float) * (size_t)area->width * (size_t)rows;
    plan->needs_pin = world_is_saved(&x->world) && (bands > 1 || has_auto_range(&plan->order));
    if (bands > 1 || plan->band_bytes > SMALL_REGION_BYTES)
        x->claim = (claim){ACCOUNT_STREAMS, plan->band_bytes};

    reply_type(x, plan->order.product->media_type, false);
    exchange_key(x, &(int){product_number(plan->order.product)}, sizeof(int));
    x->reach = reach_of_area(x->world.view.recipe, *area);
    x->reply.is_stream = true;
    x->reply.stream_size = raster_size(&plan->writer, bands);
    x->work_left = REGION_BUDGET;
    return STATUS_OK;
}

/* Copies the edits that the region shows, once there is room for them. */
static status pin_edits(exchange *x, region_plan *plan)
{
    bool shows_paint = raster_stage(plan->writer.format) >= SURFACE_WEIGHTS;
    block_range blocks =
        blocks_over(TARGET_SURFACE, SHAPE_CHANNEL, 1 + shows_paint * PAINT_CHANNELS,
                    box_of(rect_grown(plan->writing.area, 1)));
    size_t bytes;
    TRY(block_copy_measure(x->world.view.edits, blocks, &bytes));
    if (x->claim.wanted && !exchange_claim(x, ACCOUNT_STREAMS, plan->band_bytes + bytes)) {
        x->phase = PHASE_AWAITING_ROOM;
        return STATUS_OK;
    }
    plan->needs_pin = false;
    return world_pin(&x->world, blocks, x->app->settings->data, &x->problem);
}

static status produce_region(exchange *x, work *w, buffer *out)
{
    region_plan *plan = PLAN_OF(x, region_plan);
    if (plan->needs_pin)
        TRY(pin_edits(x, plan));
    if (plan->needs_pin)
        return STATUS_OK;

    if (!region_is_done(&plan->measuring)) {
        x->phase = PHASE_CONTINUING;
        TRY(region_measure_band(&plan->measuring, &x->world.view, w, &plan->found));
        return region_is_done(&plan->measuring)
                   ? settle_auto_range(x, &plan->order, plan->found, &plan->writer.range)
                   : STATUS_OK;
    }
    bool is_first = plan->writing.rows_done == 0;
    TRY(region_write_band(&plan->writing, &plan->writer, &x->world.view, w, out));
    x->reply.has_more = !region_is_done(&plan->writing);
    if (is_first && !x->reply.has_more)
        x->reply.stream_size = (int64_t)out->size;
    return STATUS_OK;
}

const route region_route = {"GET",
                            "/v1/worlds/{world}/region/{product}",
                            "A raster of any rectangle",
                            plan_region,
                            produce_region,
                            .query = &region_schema,
                            .serves = is_raster,
                            .lane = LANE_REGION};
