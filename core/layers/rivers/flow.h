/* core/layers/rivers/flow.h: the way that each cell drains to the sea or the border. */
#pragma once
#include "core/layers/rivers/dem.h"

/* Fills `flow` and `spill`. */
status flow_route(dem *d);

/* Fills `area`. Rivers, which drain at least `least_area` cells, join where they touch. */
void flow_gather(const dem *d, cell least_area);
