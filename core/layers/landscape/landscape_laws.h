/* core/layers/landscape/landscape_laws.h: how high the nodes of a landscape lie. */
#pragma once
#include "core/layers/landscape/landscape.h"

extern const network_laws landscape_laws;
