/* config/images/earth.h: how many metres a map's units are. The same to the bit on every machine.
 */
#pragma once

#define EARTH_RADIUS_M 6378137.0 /* At the equator, in WGS 84. */

/* Turns an eastward and a southward step in degrees into metres, or NAN if there is no such
 * latitude. */
void earth_degrees_to_metres(double steps[2], double latitude_degrees);

/* The metres on the ground for each one on a Web Mercator map. */
double earth_mercator_scale(double northing_m);
