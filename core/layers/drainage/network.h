/* core/layers/drainage/network.h: the rivers and their tributaries, as nodes that drain to each
 * other. */
#pragma once
#include "core/layers/drainage/lattice.h"

/* Allocates the nodes in scratch. The area's lod is the level, from 0 to the finest. */
status network_fill(const drainage *d, work *w, rect area, lattice *out);

/* The nodes of a level that may lie within margin_m of some samples. */
rect network_around(const drainage *d, int level, rect samples, float margin_m);
