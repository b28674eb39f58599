#include "server/commands/bake/frame.h"

#include "core/surface/map.h"

/* Objects come from lod 0, so their cost does not fall with the bake's lod. */
#define MAX_OBJECT_CELLS 32768

/* 0 if the tool accepts none that is large enough. */
static int side_at(const bake *b, double size_m, int lod)
{
    double cells = ceil(size_m / world_spacing(b->world, lod) - 1e-6);
    int side = cells <= b->tool->max_side ? b->tool->side_for((int)MAX(cells, 1)) : 0;
    return side <= b->tool->max_side ? side : 0;
}

static status check_reach(const bake *b)
{
    bounds2 edges = bake_bounds(b);
    double farthest_m = MAX(MAX(-edges.west, edges.east), MAX(-edges.north, edges.south));
    double end_m = (double)WORLD_REACH * b->world->recipe->spacing;
    if (farthest_m >= end_m)
        return refuse(b->problem, STATUS_INVALID, "the bake reaches the world's end, %.15g m out",
                      end_m);
    if (b->tool->is_mercator && farthest_m > M_PI * MERCATOR_RADIUS_M)
        return refuse(b->problem, STATUS_INVALID,
                      "the bake reaches past the end of Web Mercator, %.0f m out",
                      M_PI * MERCATOR_RADIUS_M);

    double most_m = MAX_OBJECT_CELLS * b->world->recipe->spacing;
    if (b->has_objects && b->world->recipe->objects.count &&
        edges.east - edges.west > most_m * 1.0001)
        return refuse(b->problem, STATUS_TOO_LARGE,
                      "the bake is %.15g m across, but with objects it may be at most %.15g; lower "
                      "--size or --lod, or give --no-objects",
                      edges.east - edges.west, most_m);
    return STATUS_OK;
}

status bake_frame(bake *b, point2 middle, double size_m, int lod)
{
    if (lod == ANY_LOD)
        for (lod = 0; lod < MAX_LOD && !side_at(b, size_m, lod);)
            lod++;
    int side = side_at(b, size_m, lod);
    double s = b->spacing_m = world_spacing(b->world, lod);
    if (!side)
        return refuse(b->problem, STATUS_TOO_LARGE,
                      "--size is %.15g, but a bake for %s has at most %d samples a side, which at "
                      "lod %d span %.15g m",
                      size_m, b->tool->title, b->tool->max_side, lod, (b->tool->max_side - 1) * s);
    TRY(world_check_place(b->world, middle.x, middle.z, b->problem));

    int64_t i = floor_int(middle.x / s + 0.5), j = floor_int(middle.z / s + 0.5);
    b->area = (rect){lod, i - side / 2, j - side / 2, side, side};
    if (!b->tool->is_mercator)
        b->origin = (point2){(double)i * s, (double)j * s};
    return check_reach(b);
}
