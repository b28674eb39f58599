#include "core/surface/pieces.h"

status surface_visit_pieces(const world *wd, work *w, rect area, surface_stage last, int side,
                            piece_visitor *visit, void *context)
{
    for (int64_t z = area.z; z < area.z + area.height; z += side)
        for (int64_t x = area.x; x < area.x + area.width; x += side) {
            size_t saved = scratch_save(w);
            surface piece;
            TRY(surface_fill(wd, w, rect_common(area, (rect){0, x, z, side, side}), last, &piece));
            TRY(visit(context, w, &piece));
            scratch_restore(w, saved);
        }
    return STATUS_OK;
}

int tile_piece_side(const recipe *r, surface_stage last)
{
    bool has_many_planes =
        last >= SURFACE_TRAITS && r->palette.materials.count + r->biomes.count > 4;
    return (has_many_planes ? MAX_TILE_SIZE / 2 : MAX_TILE_SIZE) + 1;
}
