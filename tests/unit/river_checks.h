/* tests/unit/river_checks.h: finding, following and judging the rivers of a world at 1 m spacing.
 */
#pragma once
#include "core/surface/river_lines.h"
#include "tests/unit/support.h"

rect tile_at(const world *wd, int lod, double x_m, double z_m);

/* The points are in test_work's scratch. */
river_lines lines_of(const world *wd, rect tile);

/* Some point of a river near the place. This and the next two reset test_work. */
river_point river_near(place p);

/* Follows a river through the tiles of lod 0, and returns its length. Fails the test if it rises,
 * narrows or stops short of the sea. */
double follow_to_its_end(const world *wd, river_point here);

/* A dozen rivers near the place are wet all along, at their own level, and below their banks. */
void assert_rivers_lie_in_beds(place p);

/* The most that any water stands above dry ground north, south, east or west of it. */
float greatest_overhang(const surface *s);

/* No water stands above dry ground beside it. */
void assert_water_is_held(const surface *s);
