/* server/store/times.h: the times that are stored, in milliseconds since 1970. */
#pragma once
#include <jansson.h>
#include <stdint.h>

#include "config/clock.h"

#define NEVER INT64_MAX

/* As in "2027-01-04T17:30:00.250Z". NULL for NEVER. */
json_t *json_of_time(int64_t ms);
