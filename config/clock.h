/* config/clock.h: the time, for deadlines and for what is stored. */
#pragma once
#include <stdint.h>
#include <time.h>

#define MILLISECOND_NS ((int64_t)1000000)
#define SECOND_NS (1000 * MILLISECOND_NS)

static inline int64_t ns_of(struct timespec time)
{
    return time.tv_sec * SECOND_NS + time.tv_nsec;
}

static inline struct timespec timespec_of(int64_t ns)
{
    return (struct timespec){ns / SECOND_NS, ns % SECOND_NS};
}

static inline int64_t clock_ns(clockid_t which)
{
    struct timespec now;
    clock_gettime(which, &now);
    return ns_of(now);
}

static inline int64_t monotonic_ns(void)
{
    return clock_ns(CLOCK_MONOTONIC);
}

/* Since 1970. It can jump. */
static inline int64_t unix_ms(void)
{
    return clock_ns(CLOCK_REALTIME) / MILLISECOND_NS;
}
