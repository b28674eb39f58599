/* core/layers/landscape/trunks.h: where the trunks' nodes lie, and which ways rivers prefer. */
#pragma once
#include "core/layers/landscape/landscape.h"

/* See network_laws. */
status landscape_place_trunks(const drainage *d, work *w, const lattice *trunks,
                              cost_factors *factors);
