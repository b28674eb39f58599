/* server/products/rasters.c: the products that hold one value for each sample. */
#include "server/products/product.h"

#define PNG_TYPE "image/png"
#define RAW_TYPE "application/octet-stream"

static const field range_fields[] = {
    {FIELD(interval, min, NUMBER), .fallback = NAN, .min = -1e6, .max = 1e6,
     .help = "The height of 0, if not the bottom of the world's range"},
    {FIELD(interval, max, NUMBER), .fallback = NAN, .min = -1e6, .max = 1e6,
     .help = "The height of 65535, if not the top of the world's range"},
};

static const schema range_options = {SCHEMA(interval, range_fields)};

static status prepare_range(exchange *x, int lod, void *options)
{
    interval *range = options, whole = x->world.view.recipe->range;
    (void)lod;
    *range = (interval){isnan(range->min) ? whole.min : range->min,
                        isnan(range->max) ? whole.max : range->max};
    if (range->max - range->min < 0.001f)
        return refuse(&x->problem, STATUS_INVALID, "max is %g, but must be above min, which is %g",
                      range->max, range->min);
    reply_header(x, "X-Height-Range", "%.9g, %.9g", range->min, range->max);
    return STATUS_OK;
}

static status make_raster_tile(const order *o, const world *wd, work *w, rect tile, buffer *out)
{
    raster_format format = o->product->raster;
    raster_writer writer = raster_begin(format, tile.width, tile.height, *(interval *)o->options);
    surface s;
    TRY(surface_fill(wd, w, tile, raster_stage(format), &s));
    return raster_write_band(&writer, w, &s, out);
}

#define RASTER(format) .make_tile = make_raster_tile, .raster = RASTER_##format

const product height_png = {"height.png",
                            PNG_TYPE,
                            "Heights as 16-bit grey",
                            RASTER(HEIGHT_PNG),
                            .options = &range_options,
                            .prepare = prepare_range};
const product height_r16 = {"height.r16",
                            RAW_TYPE,
                            "Heights as raw 16-bit levels",
                            RASTER(HEIGHT_R16),
                            .options = &range_options,
                            .prepare = prepare_range};
const product height_f32 = {"height.f32", RAW_TYPE, "Heights in metres", RASTER(HEIGHT_F32)};
const product water_f32 = {"water.f32", RAW_TYPE, "The water's level in metres, NaN where dry",
                           RASTER(WATER_F32), .compresses = true};
const product normal_png = {"normal.png", PNG_TYPE, "Normals as RGB", RASTER(NORMAL_PNG)};
const product weights_png = {"weights.png", PNG_TYPE, "Three of the four material weights as RGB",
                             RASTER(WEIGHTS_PNG)};
const product color_png = {"color.png", PNG_TYPE, "The ground's colour", RASTER(COLOR_PNG)};
