#include "core/surface/pieces.h"

#include "core/vector/planes.h"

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

static status keep_traits(void *context, work *w, surface *piece)
{
    const surface *kept = context;
    (void)w;
    plane_copy(kept->area, kept->water, piece->area, piece->water);
    for (int t = 0; t < TRAIT_COUNT; t++)
        if (kept->traits[t])
            plane_copy(kept->area, kept->traits[t], piece->area, piece->traits[t]);
    return STATUS_OK;
}

status surface_fill_traits(const world *wd, work *w, rect area, surface *out)
{
    if (area.width <= MAX_TILE_SIZE || !wd->recipe->biomes.count)
        return surface_fill(wd, w, area, SURFACE_TRAITS, out);

    surface corner; /* It shows which traits the recipe has. */
    TRY(surface_fill(wd, w, (rect){area.lod, area.x, area.z, 1, 1}, SURFACE_TRAITS, &corner));
    *out = (surface){area};
    SCRATCH(w, out->water, rect_size(area));
    for (int t = 0; t < TRAIT_COUNT; t++)
        if (corner.traits[t])
            SCRATCH(w, out->traits[t], rect_size(area));
    out->height = out->traits[TRAIT_HEIGHT];
    return surface_visit_pieces(wd, w, area, SURFACE_TRAITS, area.width / 3 + 1, keep_traits, out);
}

int tile_piece_side(const recipe *r, surface_stage last)
{
    bool has_many_planes =
        last >= SURFACE_TRAITS && r->palette.materials.count + r->biomes.count > 4;
    return (has_many_planes ? MAX_TILE_SIZE / 2 : MAX_TILE_SIZE) + 1;
}
