/* core/layers/rivers/flow.h: the way that each cell drains to the sea or the border. */
#pragma once
#include "core/layers/rivers/survey.h"

/* Fills `flow` and `spill`. */
status flow_route(survey *s);

/* Fills `area`. Rivers, which drain at least `least_area` cells, join where they touch. */
void flow_gather(const survey *s, cell least_area);
