/* core/brushes/coat.h: lays paint, or takes it off. A coat is the share of each sample that is
 * painted with one material. */
#pragma once
#include "core/brushes/brush.h"
#include "core/features/shape.h"

/* Allocates a field in scratch: the share of each sample that a stroke of this strength covers. */
status coat_of_stroke(canvas *c, const stroke_shape *shape, double strength, box samples,
                      double **cover);

/* Paints that share of each sample with the chosen material, over the older coats. NO_MATERIAL
 * takes paint off. */
status coat_lay(canvas *c, edit_target target, box samples, const double *cover, int chosen);
