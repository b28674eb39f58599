/* core/products/formats/raster.h: a surface's planes as images and raw arrays, a band of rows at a
 * time. */
#pragma once
#include "core/products/formats/png_write.h"
#include "core/surface/surface.h"

typedef enum {
    RASTER_HEIGHT_PNG,
    RASTER_HEIGHT_R16,
    RASTER_HEIGHT_F32,
    RASTER_WATER_F32,
    RASTER_NORMAL_PNG,
    RASTER_WEIGHTS_PNG,
    RASTER_COLOR_PNG,
    RASTER_MATERIAL_MASK_PNG,
    RASTER_BIOME_MASK_PNG,
    RASTER_MATERIALS_PNG,
} raster_format;

typedef struct {
    raster_format format;
    interval range; /* What 16-bit heights span, unless the PNG has a scale. */
    png_writer png;
    int index; /* Of a mask's material or biome, or of the first of three weights. */
} raster_writer;

raster_writer raster_begin(raster_format format, int width, int height, interval range);

/* How far a surface must be filled for this format. */
surface_stage raster_stage(raster_format format);

/* What it shows of a surface, as one plane of four-byte items: the surface's own, or scratch. */
status raster_samples(const raster_writer *writer, work *w, const surface *s, void **out);

/* In bytes, or -1 if that depends on the content. */
int64_t raster_size(const raster_writer *writer, int bands);

/* Bands come north first, each as wide as the raster. */
status raster_write_band(raster_writer *writer, work *w, const surface *band, buffer *out);

/* The same, from what raster_samples gave. */
status raster_write_samples(raster_writer *writer, work *w, rect band, void *samples, buffer *out);

/* Writes a plane of 16-bit values. */
DECLARE_KERNEL(void, raster_quantize, const surface *s, interval range, bool big_endian,
               uint16_t *out);

/* The same in whole steps, big-endian. Every height must be within the scale. */
DECLARE_KERNEL(void, raster_count_steps, const surface *s, png_scale scale, uint16_t *out);

/* Writes a plane of RGB bytes, red lowest. */
DECLARE_KERNEL(void, raster_pack_normals, const surface *s, uint32_t *out);
