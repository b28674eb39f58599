/* core/layers/drainage/drainage_laws.h: the `drainage` layer's own laws, whose ground is the
 * lattice's triangles. */
#pragma once
#include "core/layers/drainage/laws.h"

#define DRAINAGE_FINEST_LEVEL 4
#define DRAINAGE_MAX_DRIFT 0.4375f

extern const network_laws drainage_laws;
