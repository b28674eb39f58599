/* tests/exact/unusual.h: does to a thread's arithmetic what game engines do. */
#pragma once
#include <fenv.h>
#include <stdint.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

/* Rounds upwards and flushes to zero, and on x86 traps on making a NaN. WebAssembly cannot. */
static inline void make_arithmetic_unusual(void)
{
#if defined __x86_64__
    enum { FLUSH_RESULTS = 0x8000, FLUSH_INPUTS = 0x40 };
    fesetround(FE_UPWARD);
    _mm_setcsr((_mm_getcsr() | FLUSH_RESULTS | FLUSH_INPUTS) & ~_MM_MASK_INVALID);
#elif defined __aarch64__
    const uint64_t upwards = 1 << 22, flush = 1 << 24;
    __asm__ volatile("msr fpcr, %0" : : "r"(upwards | flush));
#endif
}

static inline int flushes_to_zero(void)
{
    volatile float tiny = 0x1p-126f;
    tiny = tiny / 2;
    return tiny == 0;
}
