#include "server/commands/vicinity.h"

#include <stdlib.h>

#define MAX_TILES 5e6 /* Terabytes of replies, and 80 MB for the list alone. */

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Tile indices along one axis, both ends included. */
typedef struct {
    int first, last;
} index_span;

static index_span span_around(const world *wd, int lod, double centre_m, double radius_m)
{
    double side_m = tile_side_m(wd, lod);
    double reach = ldexp(WORLD_REACH, -lod) / wd->recipe->tile_size;
    return (index_span){(int)fmax(floor((centre_m - radius_m) / side_m), -reach),
                        (int)fmin(floor((centre_m + radius_m) / side_m), reach - 1)};
}

static double gap_m(double centre_m, int index, double side_m)
{
    return fmax(0, fabs(centre_m - (index + 0.5) * side_m) - side_m / 2);
}

/* Returns how many tiles the circle's square holds. Unless `out` is NULL, adds the circle's. */
static double scan_circle(const world *wd, int lod, place at, double radius_m, nearby_tiles *out)
{
    double side_m = tile_side_m(wd, lod);
    index_span xs = span_around(wd, lod, at.x, radius_m), zs = span_around(wd, lod, at.z, radius_m);

    for (int z = zs.first; out && z <= zs.last; z++)
        for (int x = xs.first; x <= xs.last; x++) {
            double distance_m = hypot(gap_m(at.x, x, side_m), gap_m(at.z, z, side_m));
            if (distance_m <= radius_m || radius_m == 0)
                out->items[out->count++] = (nearby_tile){lod, x, z, (float)distance_m};
        }
    return (xs.last - xs.first + 1.0) * (zs.last - zs.first + 1.0);
}

static double scan(const vicinity *v, const world *wd, nearby_tiles *out)
{
    double count = 0;
    for (size_t i = 0; i < v->place_count; i++)
        for (int lod = 0; lod <= MAX_LOD; lod++)
            if (v->lods >> lod & 1)
                count += scan_circle(wd, lod, v->places[i], v->radius_m, out);
    return count;
}

/* Coarse lods come first, as a client shows them first. */
static int compare_addresses(const nearby_tile *a, const nearby_tile *b)
{
    if (a->lod != b->lod)
        return COMPARE(b->lod, a->lod);
    return a->z != b->z ? COMPARE(a->z, b->z) : COMPARE(a->x, b->x);
}

static int compare_distances(const nearby_tile *a, const nearby_tile *b)
{
    return COMPARE(a->distance_m, b->distance_m);
}

static int by_address(const void *a, const void *b)
{
    int order = compare_addresses(a, b);
    return order ? order : compare_distances(a, b);
}

static int by_distance(const void *a, const void *b)
{
    int order = compare_distances(a, b);
    return order ? order : compare_addresses(a, b);
}

/* Where circles overlap, a tile keeps its distance to the nearest place. */
static void drop_repeats(nearby_tiles *tiles)
{
    qsort(tiles->items, tiles->count, sizeof *tiles->items, by_address);
    size_t kept = 0;
    for (size_t i = 0; i < tiles->count; i++)
        if (!kept || compare_addresses(&tiles->items[kept - 1], &tiles->items[i]) != 0)
            tiles->items[kept++] = tiles->items[i];
    tiles->count = kept;
}

status vicinity_tiles(const vicinity *v, const world *wd, nearby_tiles *out, problem *p)
{
    *out = (nearby_tiles){0};
    double edge_m = WORLD_REACH * wd->recipe->spacing;
    for (const place *at = v->places; at < v->places + v->place_count; at++)
        if (!(fabs(at->x) < edge_m && fabs(at->z) < edge_m))
            return refuse(p, STATUS_INVALID,
                          "%g,%g is outside the world, which ends %.0f m from the origin", at->x,
                          at->z, edge_m);

    double most = scan(v, wd, NULL);
    if (most > MAX_TILES)
        return refuse(p, STATUS_TOO_COSTLY,
                      "a radius of %g m spans %.0f tiles, but at most %.0f are allowed; choose a "
                      "smaller radius, or coarser lods",
                      v->radius_m, most, MAX_TILES);
    if (!(out->items = calloc((size_t)most + 1, sizeof *out->items)))
        return STATUS_NO_MEMORY;

    scan(v, wd, out);
    drop_repeats(out);
    qsort(out->items, out->count, sizeof *out->items, by_distance);
    return STATUS_OK;
}
