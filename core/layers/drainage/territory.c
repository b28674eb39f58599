/* Provinces are the Voronoi cells of a lattice that is jittered so little that their corners stay
 * blunt, which keeps each one's nodes connected. */
#include "core/layers/drainage/territory.h"

/* In the trunks' cells. */
#define PROVINCE_CELLS 26
#define PROVINCE_JITTER 3
#define PROVINCE_REACH 21 /* From its lattice point. */
#define PAINTED_BORDER 2  /* Cells of open sea around a painting, which no river is routed over. */

rect territories_around(const drainage *d, rect nodes)
{
    if (d->is_painted)
        return (rect){.width = 1, .height = 1};
    rect near = rect_grown(nodes, PROVINCE_REACH + PROVINCE_CELLS / 2);
    return rect_blocks(near, PROVINCE_CELLS);
}

static spot centre_of(const drainage *d, spot id)
{
    uint64_t hash = hash_cell(d->seed + SEED_PROVINCES, id.u, id.row);
    int span = 4 * PROVINCE_JITTER + 1;
    return (spot){id.u * PROVINCE_CELLS + (int64_t)(hash % span) - span / 2,
                  2 * id.row * PROVINCE_CELLS + (int64_t)((hash >> 32) % span) - span / 2};
}

territory territory_of(const drainage *d, spot id)
{
    if (d->is_painted)
        return (territory){rect_grown(d->sole_province, -PAINTED_BORDER)};

    rect middle = {0, id.u * PROVINCE_CELLS / 2, id.row * PROVINCE_CELLS, 1, 1};
    territory t = {rect_grown(middle, PROVINCE_REACH), true, .centre = centre_of(d, id)};
    FOR_EACH_DIRECTION (direction)
        t.rivals[direction] = centre_of(d, spot_step(id, direction));
    return t;
}

/* A node that lies x east of the centre is nearer to it than to a rival that lies `apart` east of
 * it while 2 * apart * x is at most `lead`. So each rival cuts off one end of the row. */
rect territory_row(const territory *t, int64_t row)
{
    int64_t west = t->limits.x, east = west + t->limits.width - 1;
    int64_t origin = t->centre.u - (row & 1), own_z = 2 * row - t->centre.row;
    for (int k = 0; t->has_rivals && k < DIRECTIONS; k++) {
        int64_t apart = t->rivals[k].u - t->centre.u, rival_z = 2 * row - t->rivals[k].row;
        bool loses_ties = k < 3;
        int64_t lead = apart * apart + rival_z * rival_z - own_z * own_z - loses_ties;
        int64_t reach = floor_div(lead, 2 * MAX(apart, -apart));
        if (apart > 0)
            east = MIN(east, (origin + reach) >> 1);
        else
            west = MAX(west, (origin - reach + 1) >> 1);
    }
    return rect_between(0, west, row, MAX(east, west - 1), row);
}

rect territory_bounds(const territory *t)
{
    int64_t west = INT64_MAX, north = INT64_MAX, east = INT64_MIN, south = INT64_MIN;
    for (int64_t row = t->limits.z; row < t->limits.z + t->limits.height; row++) {
        rect own = territory_row(t, row);
        if (own.width) {
            west = MIN(west, own.x), east = MAX(east, own.x + own.width - 1);
            north = MIN(north, row), south = row;
        }
    }
    return rect_between(0, west, north, east, south);
}

bool territory_meets(const territory *t, rect nodes)
{
    rect shared = rect_common(nodes, t->limits);
    for (int64_t row = shared.z; shared.width && row < shared.z + shared.height; row++)
        if (rect_common(shared, territory_row(t, row)).width)
            return true;
    return false;
}
