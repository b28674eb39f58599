#include "config/images/earth.h"

#include "core/base/numbers.h"

#define ECCENTRICITY_SQUARED 0.00669437999014

/* Taylor's series, good to the last bits up to pi: of cos(x) given -x², and of cosh(x) given x². */
static double even_series(double square)
{
    double sum = 1;
    for (int n = 30; n > 0; n -= 2)
        sum = 1 + sum * square / (n * (n - 1));
    return sum;
}

/* By the ellipsoid's two radii of curvature. */
void earth_degrees_to_metres(double steps[2], double latitude_degrees)
{
    double latitude = fabs(latitude_degrees) <= 90 ? latitude_degrees * (PI / 180) : NAN;
    double cosine = even_series(-latitude * latitude);
    double w_squared = 1 - ECCENTRICITY_SQUARED * (1 - cosine * cosine);
    double across_m = EARTH_RADIUS_M / sqrt(w_squared);
    double meridian_m = across_m * (1 - ECCENTRICITY_SQUARED) / w_squared;
    steps[0] *= across_m * cosine * (PI / 180);
    steps[1] *= meridian_m * (PI / 180);
}

double earth_mercator_scale(double northing_m)
{
    double y = northing_m / EARTH_RADIUS_M;
    return 1 / even_series(y * y);
}
