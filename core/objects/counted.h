/* core/objects/counted.h: places the kinds that have a number for each tile, `per_tile`. */
#pragma once
#include "core/objects/placement.h"

/* Adds the objects of all such kinds, and drops the scattered objects that they touch. */
status counted_place(placement *p);
