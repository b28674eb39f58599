#include "server/store/times.h"

#include <time.h>

int64_t unix_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

json_t *json_of_time(int64_t ms)
{
    char text[32];
    struct tm utc;
    if (ms == NEVER || !gmtime_r(&(time_t){ms / 1000}, &utc) ||
        !strftime(text, sizeof text, "%FT%T", &utc))
        return NULL;
    return json_sprintf("%s.%03dZ", text, (int)(ms % 1000));
}
