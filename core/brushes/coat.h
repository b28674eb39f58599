/* core/brushes/coat.h: lays paint, or takes it off. */
#pragma once
#include "core/brushes/brush.h"
#include "core/features/shape.h"

/* Allocates a field in scratch: the share of each sample that a stroke of this strength covers. */
status coat_of_stroke(canvas *c, const stroke_shape *shape, double strength, box samples,
                      double **cover);

/* Covers that share of the older coats with the chosen material, or bares it with NO_MATERIAL. */
status coat_lay(canvas *c, edit_target target, box samples, const double *cover, int chosen);
