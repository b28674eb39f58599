/* core/layers/landscape/survey.h: where the trunks' nodes lie, and which ways rivers prefer. */
#pragma once
#include "core/layers/landscape/landscape.h"

/* See network_laws. */
status landscape_survey(const drainage *d, work *w, const lattice *trunks, way_tolls *tolls);
