#include "core/layers/rivers/discs.h"

/* Lengths are in cells. */
#define LARGEST_RADIUS 64
#define SMALLEST_RADIUS 0.6f

/* Where a disc ends, from the middle of the first cell outside its lake. If that is higher than the
 * lake, the disc goes a little past it. If it is lower, the disc stops short, and more so the
 * further it drops, up to a slope of BRINK_DROP. So the lake's rim stands on top of a dam, and not
 * on its face. */
#define PAST_HIGH_SHORE 0.45f
#define SHORT_OF_SILL 0.3f
#define SHORT_OF_BRINK 1.3f
#define BRINK_DROP 0.08f

/* channels_cut raises a rim under the discs' edge, so a cell must lie inside some disc by this
 * share of its distance from the shore. */
#define LEAST_COVER 0.7f

/* One sweep of a chamfer transform (Borgefors 1986), which reads the four neighbours behind it. */
static void sweep(const dem *d, cell from, cell step, int first_neighbour)
{
    for (cell c = from; c >= 0 && c < d->count; c += step) {
        if (d->kind[c] < CELL_SEA)
            continue;
        for (int k = first_neighbour; k < first_neighbour + 4; k++) {
            int through = d->spare[c + d->steps[k]] + SHORE_UNITS + (k & 1);
            d->spare[c] = (uint8_t)MIN(d->spare[c], through);
        }
    }
}

void shore_distances_find(const dem *d)
{
    for (cell c = 0; c < d->count; c++)
        d->spare[c] = d->kind[c] == CELL_LAND ? 0 : UINT8_MAX;
    sweep(d, 0, 1, 4);
    sweep(d, d->count - 1, -1, 0);
}

/* The cells within a distance of one, as far as the ring. */
typedef struct {
    int column, row;
    int west, north, east, south; /* All included. */
} window;

static window window_around(const dem *d, cell c, float reach_m)
{
    int column = column_of(d, c), row = row_of(d, c);
    int across = (int)fmin(reach_m / d->cell_m[0], 4 * LARGEST_RADIUS) + 1;
    int down = (int)fmin(reach_m / d->cell_m[1], 4 * LARGEST_RADIUS) + 1;
    return (window){column,
                    row,
                    MAX(column - across, -1),
                    MAX(row - down, -1),
                    MIN(column + across, d->width - 2),
                    MIN(row + down, d->height - 2)};
}

static float distance_to(const dem *d, window around, int column, int row)
{
    float x = (float)((column - around.column) * d->cell_m[0]);
    float z = (float)((row - around.row) * d->cell_m[1]);
    return sqrtf(x * x + z * z);
}

/* The radius of the largest disc around c that floods nothing but its lake. */
static float room_around(const dem *d, cell c)
{
    float side_m = longer_side(d);
    float radius = MIN((float)d->spare[c] / SHORE_UNITS + PAST_HIGH_SHORE, LARGEST_RADIUS) * side_m;
    window around = window_around(d, c, radius + SHORT_OF_BRINK * side_m);
    for (int row = around.north; row <= around.south; row++)
        for (int column = around.west; column <= around.east; column++) {
            cell n = cell_at(d, column, row);
            if (is_lake(d, n) && d->spill[n] == d->spill[c])
                continue;
            float drop = (float)(d->spill[c] - d->ground[n]) * d->height_step / side_m;
            float past = drop <= 0
                             ? PAST_HIGH_SHORE
                             : -lerp(SHORT_OF_SILL, SHORT_OF_BRINK, fminf(drop / BRINK_DROP, 1));
            radius = fminf(radius, distance_to(d, around, column, row) + past * side_m);
        }
    return radius;
}

/* Clears d->area where the disc leaves no need for another. */
static void cross_off_covered(const dem *d, cell c, float radius)
{
    window around = window_around(d, c, radius);
    for (int row = around.north; row <= around.south; row++)
        for (int column = around.west; column <= around.east; column++) {
            cell n = cell_at(d, column, row);
            float needed = clamp(LEAST_COVER * d->spare[n] / SHORE_UNITS, 1 + PAST_HIGH_SHORE,
                                 LARGEST_RADIUS / 2.0f);
            if (distance_to(d, around, column, row) + needed * longer_side(d) <= radius)
                d->area[n] = 0;
        }
    d->area[c] = 0;
}

/* The largest discs go first. */
void discs_cover_lakes(const dem *d, piece_list *out)
{
    for (cell c = 0; c < d->count; c++)
        d->area[c] = is_lake(d, c);

    for (int least = LARGEST_RADIUS * SHORE_UNITS; least >= SHORE_UNITS; least /= 2)
        for (cell c = 0; c < d->count; c++) {
            if (d->spare[c] < least || !d->area[c])
                continue;
            river_vertex disc = {
                (float)(column_of(d, c) * d->cell_m[0]), (float)(row_of(d, c) * d->cell_m[1]),
                fmaxf(dem_metres(d, d->spill[c]), d->sea_level), room_around(d, c)};
            if (disc.radius < SMALLEST_RADIUS * longer_side(d))
                continue;
            cross_off_covered(d, c, disc.radius);
            pieces_add(out, (water_piece){.count = 1, .end = WATER_LAKE}, &disc);
        }
}
