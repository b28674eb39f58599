/* tools/ports/wasm/time.c: jansson seeds its hash tables with the time, which would be an import.
 * The order of an object's keys does not depend on the seed. */
#include <time.h>

time_t time(time_t *now)
{
    return now ? *now = 0 : 0;
}
