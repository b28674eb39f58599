#include "core/products/formats/region.h"

#include <inttypes.h>

#include "core/surface/pieces.h"
#include "core/vector/planes.h"

#define BAND_SAMPLES (64 * REGION_MAX_SIDE)
#define PIECE_SIDE 256 /* A band is filled in pieces, which need far less scratch. */

status region_check(rect area, problem *p)
{
    if (area.lod < 0 || area.lod > MAX_LOD)
        return refuse(p, STATUS_INVALID, "lod is %d, but must be a whole number from 0 to %d",
                      area.lod, MAX_LOD);
    if (MIN(area.width, area.height) < 1)
        return refuse(p, STATUS_INVALID,
                      "width is %d and height is %d, but both must be at least 1", area.width,
                      area.height);
    int64_t reach = WORLD_REACH >> area.lod;
    if (MIN(area.x, area.z) < -reach || area.x > reach + 1 - area.width ||
        area.z > reach + 1 - area.height)
        return refuse(p, STATUS_INVALID,
                      "the region leaves the world, whose samples at lod %d run from %" PRId64
                      " to %" PRId64,
                      area.lod, -reach, reach);
    return STATUS_OK;
}

int region_band_rows(rect area)
{
    return MIN(area.height, MIN(PIECE_SIDE, MAX(64, BAND_SAMPLES / area.width / 64 * 64)));
}

static rect take_band(region_cursor *r)
{
    int rows = region_band_rows(r->area);
    rect band = {r->area.lod, r->area.x, r->area.z + r->rows_done, r->area.width,
                 MIN(rows, r->area.height - r->rows_done)};
    r->rows_done += band.height;
    return band;
}

typedef struct {
    const raster_writer *writer;
    rect area;
    float *samples;
} gathering;

static status gather_piece(void *context, work *w, surface *piece)
{
    const gathering *band = context;
    void *samples;
    TRY(raster_samples(band->writer, w, piece, &samples));
    plane_copy(band->area, band->samples, piece->area, samples);
    return STATUS_OK;
}

static status gather(const world *wd, work *w, int piece_side, gathering *band)
{
    SCRATCH(w, band->samples, rect_size(band->area));
    return surface_visit_pieces(wd, w, band->area, raster_stage(band->writer->format), piece_side,
                                gather_piece, band);
}

status region_measure_band(region_cursor *r, const world *wd, work *w, interval *found)
{
    gathering band = {&(raster_writer){RASTER_HEIGHT_F32}, take_band(r)};
    TRY(gather(wd, w, PIECE_SIDE, &band));
    DISPATCH(w->isa, plane_measure)(band.area, band.samples, found);
    return STATUS_OK;
}

static status write_in_pieces(raster_writer *writer, const world *wd, work *w, rect area,
                              int piece_side, buffer *out)
{
    gathering band = {writer, area};
    TRY(gather(wd, w, piece_side, &band));
    return raster_write_samples(writer, w, area, band.samples, out);
}

status region_write_band(region_cursor *r, raster_writer *writer, const world *wd, work *w,
                         buffer *out)
{
    return write_in_pieces(writer, wd, w, take_band(r), PIECE_SIDE, out);
}

status region_write_tile(rect tile, raster_writer *writer, const world *wd, work *w, buffer *out)
{
    surface_stage stage = raster_stage(writer->format);
    int piece_side = tile_piece_side(wd->recipe, stage);
    if (tile.width > piece_side)
        return write_in_pieces(writer, wd, w, tile, piece_side, out);
    surface s;
    TRY(surface_fill(wd, w, tile, stage, &s));
    return raster_write_band(writer, w, &s, out);
}
