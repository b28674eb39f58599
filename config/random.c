#include "config/random.h"

#include <sys/random.h>

int64_t random_id(void)
{
    int64_t id;
    while (getrandom(&id, sizeof id, 0) != sizeof id)
        ; /* Only a signal interrupts so short a read. */
    return id;
}
