#include "core/layers/rivers/discs.h"

/* Lengths are in cells. */
#define LARGEST_RADIUS 64
#define SMALLEST_RADIUS 0.6f

/* A disc goes past the middle of a cell on the shore, as far as the corner of the square between
 * four cells. It stops short of one that is lower than the lake, so that the rim stands on top of a
 * dam and not on its face. */
#define PAST_HIGH_SHORE 0.45f
#define SHORT_OF_SILL 0.3f
#define SHORT_OF_BRINK 1.3f
#define BRINK_DROP 0.08f

/* The cutter raises a rim under the discs' edge, so a cell must lie in some disc by this share of
 * its distance from the shore. */
#define LEAST_COVER 0.7f

/* One sweep of a chamfer transform (Borgefors 1986), which reads the four neighbours behind it. */
static void sweep(const survey *s, cell from, cell step, int first_neighbour)
{
    for (cell c = from; c >= 0 && c < s->count; c += step) {
        if (s->kind[c] < CELL_SEA)
            continue;
        for (int k = first_neighbour; k < first_neighbour + 4; k++) {
            int through = s->spare[c + s->steps[k]] + SHORE_UNITS + (k & 1);
            s->spare[c] = (uint8_t)MIN(s->spare[c], through);
        }
    }
}

void shore_distances_find(const survey *s)
{
    for (cell c = 0; c < s->count; c++)
        s->spare[c] = s->kind[c] == CELL_LAND ? 0 : UINT8_MAX;
    sweep(s, 0, 1, 4);
    sweep(s, s->count - 1, -1, 0);
}

/* The cells within a distance of one, as far as the ring. */
typedef struct {
    int column, row;
    int west, north, east, south; /* All included. */
} window;

static window window_around(const survey *s, cell c, float reach_m)
{
    int column = column_of(s, c), row = row_of(s, c);
    int across = (int)fmin(reach_m / s->cell_m[0], 4 * LARGEST_RADIUS) + 1;
    int down = (int)fmin(reach_m / s->cell_m[1], 4 * LARGEST_RADIUS) + 1;
    return (window){column,
                    row,
                    MAX(column - across, -1),
                    MAX(row - down, -1),
                    MIN(column + across, s->width - 2),
                    MIN(row + down, s->height - 2)};
}

static float distance_to(const survey *s, window around, int column, int row)
{
    float x = (float)((column - around.column) * s->cell_m[0]);
    float z = (float)((row - around.row) * s->cell_m[1]);
    return sqrtf(x * x + z * z);
}

/* The radius of the largest disc around c that floods nothing but its lake. */
static float room_around(const survey *s, cell c)
{
    float side_m = longer_side(s);
    float radius = MIN((float)s->spare[c] / SHORE_UNITS + PAST_HIGH_SHORE, LARGEST_RADIUS) * side_m;
    window around = window_around(s, c, radius + SHORT_OF_BRINK * side_m);
    for (int row = around.north; row <= around.south; row++)
        for (int column = around.west; column <= around.east; column++) {
            cell n = cell_at(s, column, row);
            if (is_lake(s, n) && s->spill[n] == s->spill[c])
                continue;
            float drop = (float)(s->spill[c] - s->ground[n]) * s->height_step / side_m;
            float past = drop <= 0
                             ? PAST_HIGH_SHORE
                             : -lerp(SHORT_OF_SILL, SHORT_OF_BRINK, fminf(drop / BRINK_DROP, 1));
            radius = fminf(radius, distance_to(s, around, column, row) + past * side_m);
        }
    return radius;
}

/* Clears s->area where the disc leaves no need for another. */
static void mark_covered(const survey *s, cell c, float radius)
{
    window around = window_around(s, c, radius);
    for (int row = around.north; row <= around.south; row++)
        for (int column = around.west; column <= around.east; column++) {
            cell n = cell_at(s, column, row);
            float needed = clamp(LEAST_COVER * s->spare[n] / SHORE_UNITS, 1 + PAST_HIGH_SHORE,
                                 LARGEST_RADIUS / 2.0f);
            if (distance_to(s, around, column, row) + needed * longer_side(s) <= radius)
                s->area[n] = 0;
        }
    s->area[c] = 0;
}

/* The largest discs go first. */
void discs_cover_lakes(const survey *s, piece_list *out)
{
    for (cell c = 0; c < s->count; c++)
        s->area[c] = is_lake(s, c);

    for (int least = LARGEST_RADIUS * SHORE_UNITS; least >= SHORE_UNITS; least /= 2)
        for (cell c = 0; c < s->count; c++) {
            if (s->spare[c] < least || !s->area[c])
                continue;
            river_vertex disc = {
                (float)(column_of(s, c) * s->cell_m[0]), (float)(row_of(s, c) * s->cell_m[1]),
                fmaxf(survey_metres(s, s->spill[c]), s->sea_level), room_around(s, c)};
            if (disc.radius < SMALLEST_RADIUS * longer_side(s))
                continue;
            mark_covered(s, c, disc.radius);
            pieces_add(out, (water_piece){.count = 1, .end = WATER_LAKE}, &disc);
        }
}
