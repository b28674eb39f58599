#include "core/products/formats/raster.h"

#include <string.h>

#define READABLE_LEAD 64 /* Bytes before the first pixel, for the PNG filter to look left into. */

raster_writer raster_begin(raster_format format, int width, int height, interval range)
{
    png_kind kind = format == RASTER_HEIGHT_PNG ? PNG_GREY16 : PNG_RGB8;
    return (raster_writer){
        format,
        range,
        {kind, width, height,
         .is_grainy = format == RASTER_COLOR_PNG || format == RASTER_NORMAL_PNG}};
}

surface_stage raster_stage(raster_format format)
{
    static const surface_stage stages[] = {
        [RASTER_HEIGHT_PNG] = SURFACE_HEIGHT,  [RASTER_HEIGHT_R16] = SURFACE_HEIGHT,
        [RASTER_HEIGHT_F32] = SURFACE_HEIGHT,  [RASTER_WATER_F32] = SURFACE_WATER,
        [RASTER_NORMAL_PNG] = SURFACE_NORMALS, [RASTER_WEIGHTS_PNG] = SURFACE_WEIGHTS,
        [RASTER_COLOR_PNG] = SURFACE_COLOR,
    };
    return stages[format];
}

void *raster_plane(raster_format format, const surface *s, int k)
{
    if (format == RASTER_NORMAL_PNG)
        return k < 3 ? s->normal[k] : NULL;
    if (k > 0)
        return NULL;
    if (format == RASTER_WEIGHTS_PNG || format == RASTER_COLOR_PNG)
        return format == RASTER_COLOR_PNG ? s->color : s->packed_weights[0];
    return format == RASTER_WATER_F32 ? s->water : s->height;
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
    DISPATCH(w->isa, raster_quantize)(band, writer->range, png, levels);

    if (!png)
        return write_raw(band->area, levels, sizeof *levels, out);
    pixel_band pixels = {(uint8_t *)levels, rect_stride(band->area) * 2, band->area.height};
    return png_write_band(&writer->png, w, pixels, out);
}

static status write_rgb(raster_writer *writer, work *w, rect area, const uint32_t *rgb, buffer *out)
{
    uint8_t *bytes;
    SCRATCH(w, bytes, READABLE_LEAD + 3 * rect_size(area));
    bytes += READABLE_LEAD;

    /* Each store's fourth byte is overwritten by the next. */
    for (size_t i = 0, count = rect_size(area); i < count; i++)
        memcpy(bytes + 3 * i, &rgb[i], sizeof *rgb);
    return png_write_band(&writer->png, w, (pixel_band){bytes, 3 * rect_stride(area), area.height},
                          out);
}

status raster_write_band(raster_writer *writer, work *w, const surface *band, buffer *out)
{
    uint32_t *rgb;
    switch (writer->format) {
    case RASTER_HEIGHT_PNG:
    case RASTER_HEIGHT_R16:
        return write_levels(writer, w, band, out);
    case RASTER_HEIGHT_F32:
        return write_raw(band->area, band->height, sizeof(float), out);
    case RASTER_WATER_F32:
        return write_raw(band->area, band->water, sizeof(float), out);
    case RASTER_NORMAL_PNG:
        SCRATCH(w, rgb, rect_size(band->area));
        DISPATCH(w->isa, raster_pack_normals)(band, rgb);
        return write_rgb(writer, w, band->area, rgb, out);
    case RASTER_WEIGHTS_PNG:
        return write_rgb(writer, w, band->area, band->packed_weights[0], out);
    case RASTER_COLOR_PNG:
        return write_rgb(writer, w, band->area, band->color, out);
    }
    return STATUS_FAILED;
}
