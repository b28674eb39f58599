/* core/products/rasters.c: the products that hold one value for each sample. */
#include "core/products/rasters.h"

#include "core/products/formats/region.h"

#define LEAST_SPAN_M 0.001f

#define RANGE_END(end, index)                                                                     \
    {                                                                                             \
        {FIELD(raster_options, range.end, NUMBER), .fallback = NAN, .min = -1e6, .max = 1e6},     \
        {                                                                                         \
            FIELD(raster_options, rules[index], CHOICE), CHOICES("auto"), .fallback = RANGE_GIVEN \
        }                                                                                         \
    }

static const field min_forms[] = RANGE_END(min, 0), max_forms[] = RANGE_END(max, 1);

static const field range_fields[] = {
    {.name = "min",
     .type = FIELD_EITHER,
     .item = min_forms,
     .help = "The height of 0, if not the bottom of the world's range. A region may give auto, for "
             "its lowest"},
    {.name = "max",
     .type = FIELD_EITHER,
     .item = max_forms,
     .help = "The height of 65535, if not the top of the world's range. A region may give auto, "
             "for its highest"},
};

static const schema range_options = {SCHEMA(raster_options, range_fields)};

static status announce_range(product_request *r, interval range)
{
    if (range.max - range.min < LEAST_SPAN_M)
        return refuse(r->problem, STATUS_INVALID, "max is %g, but must be above min, which is %g",
                      range.max, range.min);
    r->height_range = range;
    return STATUS_OK;
}

bool has_auto_range(const product_request *r)
{
    const raster_options *options = (const raster_options *)r->options;
    return r->product->options == &range_options &&
           (options->rules[0] == RANGE_AUTO || options->rules[1] == RANGE_AUTO);
}

status settle_auto_range(product_request *r, interval found, interval *out)
{
    const raster_options *options = (const raster_options *)r->options;
    if (found.max - found.min < LEAST_SPAN_M)
        found.max = found.min + 1; /* Flat ground needs some range too. */
    *out = (interval){options->rules[0] == RANGE_AUTO ? found.min : options->range.min,
                      options->rules[1] == RANGE_AUTO ? found.max : options->range.max};
    return announce_range(r, *out);
}

static status prepare_range(product_request *r, int lod)
{
    interval *range = &((raster_options *)r->options)->range, whole = r->world->recipe->range;
    (void)lod;
    *range = (interval){isnan(range->min) ? whole.min : range->min,
                        isnan(range->max) ? whole.max : range->max};
    if (!has_auto_range(r))
        return announce_range(r, *range);
    if (url_segment(r->url, "lod"))
        return refuse(
            r->problem, STATUS_INVALID,
            "auto is allowed for a region, but a tile needs a number, so that neighbours match");
    return STATUS_OK;
}

static const field weights_fields[] = {
    {FIELD_AT("first", raster_options, material, NAME),
     .help =
         "The material in red, by its name or its number from 0, if not the first. The next two "
         "are in green and blue"},
};

static const field mask_fields[] = {
    {FIELD(raster_options, material, NAME), .help = "A material, by its name or its number from 0"},
    {FIELD(raster_options, biome, NAME), .help = "A biome's name, in place of a material"},
};

static const schema weights_options = {SCHEMA(raster_options, weights_fields)};
static const schema mask_options = {SCHEMA(raster_options, mask_fields)};

static status prepare_weights(product_request *r, int lod)
{
    raster_options *options = (raster_options *)r->options;
    (void)lod;
    return options->material[0] ? palette_find(&r->world->recipe->palette, options->material,
                                               &options->index, r->problem)
                                : STATUS_OK;
}

static status prepare_mask(product_request *r, int lod)
{
    raster_options *options = (raster_options *)r->options;
    if (!options->material[0] == !options->biome[0])
        return refuse(r->problem, STATUS_INVALID,
                      "mask.png needs a material or a biome, but has %s",
                      options->biome[0] ? "both" : "neither");
    return options->biome[0]
               ? biome_find(&r->world->recipe->biomes, options->biome, &options->index, r->problem)
               : prepare_weights(r, lod);
}

raster_writer raster_begin_request(const product_request *r, rect area)
{
    const raster_options *options = (const raster_options *)r->options;
    raster_writer writer =
        raster_begin(options->biome[0] ? RASTER_BIOME_MASK_PNG : r->product->raster, area.width,
                     area.height, options->range);
    writer.index = options->index;
    return writer;
}

static status make_raster_tile(const product_request *r, const world *wd, work *w, rect tile,
                               buffer *out)
{
    raster_writer writer = raster_begin_request(r, tile);
    return region_write_tile(tile, &writer, wd, w, out);
}

bool is_raster(const product *p)
{
    return p->make_tile == make_raster_tile;
}

#define RASTER(format)                                                           \
    .kind = WORK_RASTER, .reads = READS(SURFACE), .make_tile = make_raster_tile, \
    .raster = RASTER_##format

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
const product weights_png = {"weights.png",
                             PNG_TYPE,
                             "The weights of three materials as RGB",
                             RASTER(WEIGHTS_PNG),
                             .options = &weights_options,
                             .prepare = prepare_weights};
const product mask_png = {"mask.png",
                          PNG_TYPE,
                          "The share of one material or biome as 8-bit grey",
                          RASTER(MATERIAL_MASK_PNG),
                          .options = &mask_options,
                          .prepare = prepare_mask};
const product materials_png = {
    "materials.png", PNG_TYPE,
    "The strongest material, the second, and the second's share of the two, as RGB",
    RASTER(MATERIALS_PNG)};
const product color_png = {"color.png", PNG_TYPE, "The ground's colour", RASTER(COLOR_PNG)};
