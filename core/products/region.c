/* core/products/region.c: a raster of any rectangle. It comes in parts. */
#include "core/products/formats/region.h"
#include "core/products/rasters.h"
#include "core/products/request.h"

/* A region is many steps, between which others can be served, so it may use more in all. */
#define REGION_BUDGET (16 * WORK_BUDGET)

#define SMALL_REGION_BYTES ((size_t)512 << 10)

typedef struct {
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
    return region_check(*(const rect *)value, b->problem);
}

static const schema region_schema = {SCHEMA(rect, region_fields), .finish = check_region};

static int band_count(rect area)
{
    return (area.height - 1) / region_band_rows(area) + 1;
}

static status plan_region(product_request *r)
{
    region_plan *plan = PLAN_OF(r, region_plan);
    rect *area = &plan->writing.area;
    TRY(request_read_product(r, area));
    TRY(request_prepare_product(r, area->lod));

    plan->measuring = (region_cursor){*area, raster_needs_measuring(r) ? 0 : area->height};
    plan->found = (interval){INFINITY, -INFINITY};
    plan->writer = raster_begin_request(r, *area);

    int rows = region_band_rows(*area), bands = band_count(*area);
    size_t band_bytes = sizeof(float) * (size_t)area->width * (size_t)rows;
    plan->writer.png.is_stored = r->needs_size && bands > 1;
    request_identify(r, &(int){product_number(r->product)}, sizeof(int));
    r->reach = reach_of_area(r->world->recipe, *area);
    r->compresses &= !r->needs_size;
    r->is_stream = true;
    r->size = raster_size(&plan->writer, bands);
    r->peak_bytes = bands > 1 || band_bytes > SMALL_REGION_BYTES ? band_bytes : 0;
    r->work_left = REGION_BUDGET;

    bool shows_paint = raster_stage(plan->writer.format) >= SURFACE_WEIGHTS;
    r->needs_still_blocks = bands > 1 || raster_needs_measuring(r);
    r->blocks = blocks_over(TARGET_SURFACE, SHAPE_CHANNEL, 1 + shows_paint * PAINT_CHANNELS,
                            box_of(rect_grown(*area, 1)));
    return STATUS_OK;
}

static status fit_levels(product_request *r, region_plan *plan)
{
    TRY(raster_fit_levels(r, plan->writing.area.lod, plan->found, &plan->writer));
    r->height_range = plan->writer.range;
    r->size = raster_size(&plan->writer, band_count(plan->writing.area));
    return STATUS_OK;
}

static status produce_region(product_request *r, work *w, buffer *out)
{
    region_plan *plan = PLAN_OF(r, region_plan);
    if (!region_is_done(&plan->measuring)) {
        r->progress = PROGRESS_PAUSED;
        TRY(region_measure_band(&plan->measuring, r->world, w, &plan->found));
        return region_is_done(&plan->measuring) ? fit_levels(r, plan) : STATUS_OK;
    }
    bool is_first = plan->writing.rows_done == 0;
    TRY(region_write_band(&plan->writing, &plan->writer, r->world, w, out));
    if (!region_is_done(&plan->writing))
        r->progress = PROGRESS_PART;
    else if (is_first)
        r->size = (int64_t)out->size;
    return STATUS_OK;
}

const endpoint region_endpoint = {{"GET", "/region/{product}", "A raster of any rectangle",
                                   .query = &region_schema, .serves = is_raster},
                                  plan_region,
                                  produce_region,
                                  WORK_REGION};
