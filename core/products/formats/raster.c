#include "core/products/formats/raster.h"

#include <string.h>

#include "core/surface/packs.h"

#define READABLE_LEAD 64 /* Bytes before the first pixel, for the PNG filter to look left into. */

raster_writer raster_begin(raster_format format, int width, int height, interval range)
{
    bool is_mask = format == RASTER_MATERIAL_MASK_PNG || format == RASTER_BIOME_MASK_PNG;
    png_kind kind = format == RASTER_HEIGHT_PNG ? PNG_GREY16 : is_mask ? PNG_GREY8 : PNG_RGB8;
    return (raster_writer){
        format,
        range,
        {kind, width, height,
         .is_grainy = format == RASTER_COLOR_PNG || format == RASTER_NORMAL_PNG}};
}

surface_stage raster_stage(raster_format format)
{
    static const surface_stage stages[] = {
        [RASTER_HEIGHT_PNG] = SURFACE_HEIGHT,     [RASTER_HEIGHT_R16] = SURFACE_HEIGHT,
        [RASTER_HEIGHT_F32] = SURFACE_HEIGHT,     [RASTER_WATER_F32] = SURFACE_WATER,
        [RASTER_NORMAL_PNG] = SURFACE_NORMALS,    [RASTER_WEIGHTS_PNG] = SURFACE_WEIGHTS,
        [RASTER_COLOR_PNG] = SURFACE_COLOR,       [RASTER_MATERIAL_MASK_PNG] = SURFACE_WEIGHTS,
        [RASTER_BIOME_MASK_PNG] = SURFACE_TRAITS, [RASTER_MATERIALS_PNG] = SURFACE_WEIGHTS,
    };
    return stages[format];
}

static status make_pixels(const raster_writer *writer, work *w, surface s, uint32_t *out)
{
    if (writer->format == RASTER_NORMAL_PNG) {
        DISPATCH(w->isa, raster_pack_normals)(&s, out);
    } else if (writer->format == RASTER_MATERIALS_PNG) {
        TRY(surface_pack_weights(w, &s));
        DISPATCH(w->isa, rank_materials)(&s, out);
    } else {
        share_planes shares =
            writer->format == RASTER_BIOME_MASK_PNG ? biome_shares(&s) : material_shares(&s);
        DISPATCH(w->isa, pack_shares)(shares, writer->index, &out, 1);
    }
    return STATUS_OK;
}

status raster_samples(const raster_writer *writer, work *w, const surface *s, void **out)
{
    surface_stage stage = raster_stage(writer->format);
    *out = stage == SURFACE_HEIGHT  ? s->height
           : stage == SURFACE_WATER ? s->water
           : stage == SURFACE_COLOR ? (void *)s->color
                                    : NULL;
    if (*out)
        return STATUS_OK;
    uint32_t *pixels;
    SCRATCH(w, pixels, rect_size(s->area));
    *out = pixels;
    return make_pixels(writer, w, *s, pixels);
}

int64_t raster_size(const raster_writer *writer, int bands)
{
    int64_t samples = (int64_t)writer->png.width * writer->png.height;
    if (writer->format == RASTER_HEIGHT_R16)
        return 2 * samples;
    if (writer->format == RASTER_HEIGHT_F32 || writer->format == RASTER_WATER_F32)
        return 4 * samples;
    return writer->png.is_stored ? png_stored_size(&writer->png, bands) : -1;
}

static status write_raw(rect area, const void *plane, size_t value_size, buffer *out)
{
    size_t row_size = (size_t)area.width * value_size, pitch = rect_stride(area) * value_size;
    uint8_t *rows = buffer_extend(out, row_size * (size_t)area.height);
    for (size_t j = 0; rows && j < (size_t)area.height; j++)
        memcpy(rows + j * row_size, (const uint8_t *)plane + j * pitch, row_size);
    return buffer_status(out);
}

static status write_levels(raster_writer *writer, work *w, const surface *band, buffer *out)
{
    bool png = writer->format == RASTER_HEIGHT_PNG;
    uint16_t *levels;
    SCRATCH(w, levels, READABLE_LEAD + rect_size(band->area));
    levels += READABLE_LEAD;
    if (writer->png.scale.step > 0)
        DISPATCH(w->isa, raster_count_steps)(band, writer->png.scale, levels);
    else
        DISPATCH(w->isa, raster_quantize)(band, writer->range, png, levels);

    if (!png)
        return write_raw(band->area, levels, sizeof *levels, out);
    pixel_band pixels = {(uint8_t *)levels, rect_stride(band->area) * 2, band->area.height};
    return png_write_band(&writer->png, w, pixels, out);
}

/* A pixel is the lowest byte of its sample, or the lowest three. */
static status write_pixels(raster_writer *writer, work *w, rect area, const uint32_t *samples,
                           buffer *out)
{
    size_t pixel_size = writer->png.kind;
    uint8_t *bytes;
    SCRATCH(w, bytes, READABLE_LEAD + pixel_size * rect_size(area));
    bytes += READABLE_LEAD;

    /* The rest of each store is overwritten by the next. */
    for (size_t i = 0, count = rect_size(area); i < count; i++)
        memcpy(bytes + pixel_size * i, &samples[i], sizeof *samples);
    return png_write_band(&writer->png, w,
                          (pixel_band){bytes, pixel_size * rect_stride(area), area.height}, out);
}

status raster_write_samples(raster_writer *writer, work *w, rect band, void *samples, buffer *out)
{
    switch (writer->format) {
    case RASTER_HEIGHT_PNG:
    case RASTER_HEIGHT_R16:
        return write_levels(writer, w, &(surface){band, samples}, out);
    case RASTER_HEIGHT_F32:
    case RASTER_WATER_F32:
        return write_raw(band, samples, sizeof(float), out);
    default:
        return write_pixels(writer, w, band, samples, out);
    }
}

status raster_write_band(raster_writer *writer, work *w, const surface *band, buffer *out)
{
    void *samples;
    TRY(raster_samples(writer, w, band, &samples));
    return raster_write_samples(writer, w, band->area, samples, out);
}
