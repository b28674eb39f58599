/* core/layers/drainage/provinces.h: the trunk rivers, which are level 0 of the network. */
#pragma once
#include "core/layers/drainage/lattice.h"

/* Sets every node of a lattice of level 0. Solved provinces are kept in the memo. */
status provinces_fill(const drainage *d, work *w, const lattice *trunks);
