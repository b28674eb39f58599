/* core/layers/runoff/wear_planes.h: what each lod of runoff hands to the next. */
#pragma once
#include "core/base/rect.h"

/* Planes over one area. */
typedef struct {
    rect area;
    float *change;   /* In metres, before wear_limited limits it. */
    float *exposure; /* From -2 on deep deposits to 2.5 on bare rock. */
    float *flow;     /* How many samples drain through this one. NULL if it is not wanted. */
} wear;
