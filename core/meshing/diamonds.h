/* core/meshing/diamonds.h: the errors by which a triangulation picks its samples. */
#pragma once
#include "core/base/work.h"
#include "core/meshing/triangulation.h"

/* Adds to each inner sample of the plane `errors` a bound on what leaving it out would cost. Where
 * that is above the triangulation's error, the sample is needed, and so are all that it hangs from.
 * The plane starts as 0, and as infinite where a sample must stay. */
DECLARE_KERNEL(void, diamonds_bound, const triangulation *t, float *errors);
