#include "core/surface/pieces.h"

typedef struct {
    const world *world;
    rect area;
    surface_stage last;
    int side, across;
    piece_visitor *visit;
    void *context;
} cutting;

static status visit_piece(void *context, work *w, int number)
{
    const cutting *c = context;
    int64_t i = number % c->across, j = number / c->across;
    rect square = {0, c->area.x + i * c->side, c->area.z + j * c->side, c->side, c->side};
    surface piece;
    TRY(surface_fill(c->world, w, rect_common(c->area, square), c->last, &piece));
    return c->visit(c->context, w, &piece);
}

status surface_visit_pieces(const world *wd, work *w, rect area, surface_stage last, int side,
                            piece_visitor *visit, void *context)
{
    cutting c = {wd, area, last, side, (area.width + side - 1) / side, visit, context};
    return work_run_tasks(w, visit_piece, &c, c.across * ((area.height + side - 1) / side));
}

int tile_piece_side(const recipe *r, surface_stage last)
{
    bool has_many_planes =
        last >= SURFACE_TRAITS && r->palette.materials.count + r->biomes.count > 4;
    return (has_many_planes ? MAX_TILE_SIZE / 2 : MAX_TILE_SIZE) + 1;
}
