#include "core/products/formats/region.h"

#include <inttypes.h>

#include "core/vector/planes.h"

#define BAND_SAMPLES (1 << 19)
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

static status fill_band(const world *wd, work *w, raster_format format, surface *band)
{
    /* The format reads one of these planes, or the normals, so they can share their room. */
    size_t size = rect_size(band->area);
    float *room;
    SCRATCH(w, room, 3 * size);
    *band = (surface){band->area,
                      room,
                      room,
                      {room, room + size, room + 2 * size},
                      .packed_weights = {(uint32_t *)room},
                      .color = (uint32_t *)room};

    for (int i = 0; i < band->area.width; i += PIECE_SIDE) {
        size_t saved = scratch_save(w);
        rect area = rect_common(band->area,
                                (rect){0, band->area.x + i, band->area.z, PIECE_SIDE, PIECE_SIDE});
        surface piece;
        TRY(surface_fill(wd, w, area, raster_stage(format), &piece));
        for (int k = 0; raster_plane(format, band, k); k++)
            plane_copy(band->area, raster_plane(format, band, k), area,
                       raster_plane(format, &piece, k));
        scratch_restore(w, saved);
    }
    return STATUS_OK;
}

status region_measure_band(region_cursor *r, const world *wd, work *w, interval *found)
{
    surface band = {take_band(r)};
    TRY(fill_band(wd, w, RASTER_HEIGHT_F32, &band));
    for (const float *row = band.height; row < band.height + rect_size(band.area);
         row += rect_stride(band.area))
        for (int i = 0; i < band.area.width; i++)
            *found = (interval){MIN(found->min, row[i]), MAX(found->max, row[i])};
    return STATUS_OK;
}

status region_write_band(region_cursor *r, raster_writer *writer, const world *wd, work *w,
                         buffer *out)
{
    surface band = {take_band(r)};
    TRY(fill_band(wd, w, writer->format, &band));
    return raster_write_band(writer, w, &band, out);
}
