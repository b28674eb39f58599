#include "server/store/times.h"

#include <time.h>

json_t *json_of_time(int64_t ms)
{
    char text[32];
    struct tm utc;
    if (ms == NEVER || !gmtime_r(&(time_t){ms / 1000}, &utc) ||
        !strftime(text, sizeof text, "%FT%T", &utc))
        return NULL;
    return json_sprintf("%s.%03dZ", text, (int)(ms % 1000));
}
