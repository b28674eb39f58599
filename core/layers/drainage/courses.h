/* core/layers/drainage/courses.h: rivers as smooth, winding lines, and lakes as discs. */
#pragma once
#include "core/layers/drainage/drainage.h"
#include "core/water/waters.h"

/* The lakes and rivers that may be within tracing.h's WIDEST_REACH of the area, but no river whose
 * half-width is below least_radius metres. Allocates the list in scratch. */
status courses_find(const drainage *d, work *w, rect area, float least_radius, water_list *out);
