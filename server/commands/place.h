/* server/commands/place.h: the value of the flag --at. */
#pragma once
#include "core/base/status.h"

typedef struct {
    double x, z;
} place;

status place_parse(const char *pair, place *out, problem *p);
