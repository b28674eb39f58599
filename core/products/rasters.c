/* core/products/rasters.c: the products that hold one value for each sample. */
#include "core/products/rasters.h"

#include "core/products/formats/region.h"
#include "core/vector/planes.h"

#define LEAST_SPAN_M 0.001f

#define STEPS_PER_SPACING 32 /* For step=auto. */
#define MOST_STEPS 2e9f      /* From 0 m, so that a level's number fits 32 bits. */

#define NUMBER_OR_AUTO(number, rule, least)                                                   \
    {                                                                                         \
        {FIELD(raster_options, number, NUMBER), .fallback = NAN, .min = (least), .max = 1e6}, \
        {                                                                                     \
            FIELD(raster_options, rule, CHOICE), CHOICES("auto"), .fallback = RANGE_GIVEN     \
        }                                                                                     \
    }

static const field min_forms[] = NUMBER_OR_AUTO(range.min, rules[0], -1e6),
                   max_forms[] = NUMBER_OR_AUTO(range.max, rules[1], -1e6),
                   step_forms[] = NUMBER_OR_AUTO(step, step_rule, 0.0001);

/* A raw file cannot say where its levels start, so it takes only the first two. */
static const field level_fields[] = {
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
    {.name = "step",
     .type = FIELD_EITHER,
     .item = step_forms,
     .help = "In place of min and max: metres between levels, which are counted from 0 m. auto is "
             "1/32 of the lod's spacing, doubled until the heights fit"},
};

static const schema range_options = {
    .size = sizeof(raster_options), level_fields, .field_count = 2};
static const schema level_options = {SCHEMA(raster_options, level_fields)};

static bool has_step(const product_request *r)
{
    const raster_options *options = (const raster_options *)r->options;
    return r->product->options == &level_options &&
           (options->step > 0 || options->step_rule == RANGE_AUTO);
}

static bool has_auto_end(const product_request *r)
{
    const raster_options *options = (const raster_options *)r->options;
    return (r->product->options == &range_options || r->product->options == &level_options) &&
           (options->rules[0] == RANGE_AUTO || options->rules[1] == RANGE_AUTO);
}

bool raster_needs_measuring(const product_request *r)
{
    return has_step(r) || has_auto_end(r);
}

static status check_range(const product_request *r, interval range)
{
    if (range.max - range.min < LEAST_SPAN_M)
        return refuse(r->problem, STATUS_INVALID, "max is %g, but must be above min, which is %g",
                      range.max, range.min);
    return STATUS_OK;
}

/* It rounds as raster_count_steps does. */
static bool fit_scale(interval found, png_scale *scale)
{
    float per_m = (float)(1 / scale->step);
    float first = floorf(found.min * per_m + 0.5f), last = floorf(found.max * per_m + 0.5f);
    if (last - first > UINT16_MAX || MAX(-first, last) > MOST_STEPS)
        return false;
    scale->first = (int32_t)first;
    return true;
}

static status fit_step(const product_request *r, int lod, interval found, png_scale *out)
{
    const raster_options *options = (const raster_options *)r->options;
    bool is_auto = options->step_rule == RANGE_AUTO;
    out->step = is_auto ? world_spacing(r->world, lod) / STEPS_PER_SPACING : options->step;
    for (; !fit_scale(found, out); out->step *= 2)
        if (!is_auto)
            return refuse(r->problem, STATUS_INVALID,
                          "step is %g, but 65536 such levels cannot hold the heights here, from %g "
                          "to %g; give a larger one, or auto",
                          options->step, found.min, found.max);
    return STATUS_OK;
}

status raster_fit_levels(const product_request *r, int lod, interval found, raster_writer *writer)
{
    const raster_options *options = (const raster_options *)r->options;
    if (has_step(r))
        return fit_step(r, lod, found, &writer->png.scale);
    if (found.max - found.min < LEAST_SPAN_M)
        found.max = found.min + 1; /* Flat ground needs some range too. */
    writer->range = (interval){options->rules[0] == RANGE_AUTO ? found.min : options->range.min,
                               options->rules[1] == RANGE_AUTO ? found.max : options->range.max};
    return check_range(r, writer->range);
}

/* A tile's own levels are read from its file, as that is all that a cache keeps. */
bool raster_height_range(const product_request *r, const uint8_t *bytes, size_t size, double out[2])
{
    png_scale scale = r->product && has_step(r) ? png_read_scale(bytes, size) : (png_scale){0};
    out[0] = scale.step > 0 ? scale.first * scale.step : r->height_range.min;
    out[1] = scale.step > 0 ? (scale.first + UINT16_MAX) * scale.step : r->height_range.max;
    return out[1] > out[0];
}

static status prepare_levels(product_request *r, int lod)
{
    interval *range = &((raster_options *)r->options)->range, whole = r->world->recipe->range;
    (void)lod;
    if (has_step(r) && (!isnan(range->min) || !isnan(range->max) || has_auto_end(r)))
        return refuse(r->problem, STATUS_INVALID,
                      "step chooses its own range, so it cannot be given with min or max");
    if (has_auto_end(r) && url_segment(r->url, "lod"))
        return refuse(
            r->problem, STATUS_INVALID,
            "auto is allowed for a region, but a tile needs a number, so that neighbours match");

    *range = (interval){isnan(range->min) ? whole.min : range->min,
                        isnan(range->max) ? whole.max : range->max};
    if (raster_needs_measuring(r))
        return STATUS_OK;
    r->height_range = *range;
    return check_range(r, *range);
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
    if (!has_step(r))
        return region_write_tile(tile, &writer, wd, w, out);

    surface s;
    interval found = {INFINITY, -INFINITY};
    TRY(surface_fill(wd, w, tile, SURFACE_HEIGHT, &s));
    DISPATCH(w->isa, plane_measure)(tile, s.height, &found);
    TRY(fit_step(r, tile.lod, found, &writer.png.scale));
    return raster_write_band(&writer, w, &s, out);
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
                            .options = &level_options,
                            .prepare = prepare_levels};
const product height_r16 = {"height.r16",
                            RAW_TYPE,
                            "Heights as raw 16-bit levels",
                            RASTER(HEIGHT_R16),
                            .options = &range_options,
                            .prepare = prepare_levels,
                            .compresses = true};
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
