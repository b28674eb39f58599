/* core/layers/drainage/valley_lines.h: the lines of valleys, wet or dry, and what they are like. */
#pragma once
#include "core/layers/drainage/links.h"

/* Those within reach_m of the area, from where they are least_length long. Their rivers wind within
 * their floors. Allocates the list, and a section for each of its points, in scratch. */
status valley_lines_find(const drainage *d, work *w, rect area, float least_length, float reach_m,
                         water_list *out, valley_section **sections);
