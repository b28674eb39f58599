#include "server/commands/place.h"

#include <math.h>
#include <stdlib.h>

status place_parse(const char *pair, place *out, problem *p)
{
    char *comma, *end = NULL;
    out->x = strtod(pair, &comma);
    if (comma > pair && *comma == ',')
        out->z = strtod(comma + 1, &end);
    if (end && end > comma + 1 && !*end && isfinite(out->x) && isfinite(out->z))
        return STATUS_OK;
    return refuse(p, STATUS_INVALID,
                  "--at is \"%.60s\", but must be X,Z in metres, such as 1500,-200", pair);
}
