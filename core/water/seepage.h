/* core/water/seepage.h: the water that stands in ground which was dug beside a river or lake.
 *
 * It is groundwater: its level follows from the generated rivers, lakes and ground, and not from
 * what was dug between. So an edit wets no sample but its own, in any rectangle. */
#pragma once
#include "core/water/waters.h"

/* Planes over `area`. */
typedef struct {
    rect area;
    double spacing_m;
    const float *height;  /* As it was generated. */
    const int32_t *edits; /* Negative where it has been lowered. */
} dug_ground;

/* The least rectangle around what has been lowered. Its width is 0 if nothing has. */
rect seepage_pits(const dug_ground *dug);

/* How many samples around the pits the list of waters must cover. */
int seepage_margin(double spacing_m);

/* Writes the groundwater's level into `water`, a plane over the ground's area, for each dry sample
 * that has been lowered and has a river or lake within reach. It may lie below the pit's floor. */
status seepage_fill(work *w, const water_list *list, const dug_ground *dug, rect pits,
                    float *water);
