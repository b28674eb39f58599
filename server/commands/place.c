#include "server/commands/place.h"

#include "core/schema/scalar.h"

status place_parse(const char *pair, place *out, problem *p)
{
    return pair_parse("--at", pair, &out->x, &out->z, p);
}
