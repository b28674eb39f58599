/* tests/unit/measures.h: numbers that tell good ground from bad. */
#pragma once
#include "tests/unit/support.h"

typedef struct {
    double min, max, mean, deviation;
    double roughness; /* The root mean square of the step to the next sample east. */
} statistics;

statistics measure_plane(rect area, const float *plane);
statistics measure_heights(const world *wd, rect area);

/* Pearson's, from -1 to 1, of two planes of the area's shape. */
double measure_correlation(rect area, const float *a, const float *b);

/* Writes heights into a plane. False leaves the area out, as for one that is not land. */
typedef bool height_source(const void *context, rect area, float *heights);

/* How much slopes prefer some directions of the grid: 0 for not at all, and about 0.3 for value
 * noise. It pools the directions of 256 scattered windows, less their 9 by 9 mean, in 36 bins that
 * are folded modulo 90 degrees, and gives the worst bin's relative distance from the mean. */
double measure_grain_of(height_source *source, const void *context, int lod);

/* The same, of a world's land. */
double measure_grain(const world *wd, int lod);

/* Shares of the samples above the sea. */
typedef struct {
    double count;
    double hollow; /* Dry, and over 0.1 m lower when closed hollows are filled. */
    double lake;   /* Under water that is level. */
    double gentle; /* Under 15 degrees. */
} land_shares;

/* Over 1025 by 1025 samples around a place. Water and the border drain, through 8 neighbours. */
land_shares measure_land(const world *wd, int lod, double x_m, double z_m);

/* The share of land samples of the next finer lod that the area's heights, interpolated, miss by
 * more than 0.6 of the area's spacing. NaN without land. */
double measure_popping(const world *wd, rect area);
