#include "core/base/host_state.h"

#include <fenv.h>
#include <locale.h>
#include <stdbool.h>

/* fegetenv and fesetenv would cost more than a whole cached height does. So this reads the register
 * that holds the modes, and writes it only if they are unusual. */
#if defined __x86_64__
#include <xmmintrin.h>
#define USUAL_CONTROL _MM_MASK_MASK
#define STICKY_FLAGS _MM_EXCEPT_MASK /* They only record what has happened. */
#define get_control() _mm_getcsr()
#define set_control(value) _mm_setcsr((unsigned)(value))
#elif defined __aarch64__
#define USUAL_CONTROL 0
#define STICKY_FLAGS 0
#define set_control(value) __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)(value)))

static uint64_t get_control(void)
{
    uint64_t value;
    __asm__ volatile("mrs %0, fpcr" : "=r"(value));
    return value;
}
#else /* WebAssembly has no modes. */
#define USUAL_CONTROL 0
#define STICKY_FLAGS 0
#define get_control() 0
#define set_control(value) ((void)0)
#endif

/* A module has no host to share a locale with, and tools/ports/windows/locale.c sees to the DLL. */
#if !defined __wasm__ && !defined _WIN32
#define HAS_THREAD_LOCALES
#endif

static bool is_unusual(uint64_t control)
{
    return (control & ~(uint64_t)STICKY_FLAGS) != USUAL_CONTROL;
}

void host_state_save(host_state *saved)
{
    /* On x86 the rounding of printf and strtod is the x87's, which has a register of its own. */
    *saved = (host_state){get_control(), fegetround()};
    if (saved->rounding != FE_TONEAREST)
        fesetround(FE_TONEAREST);
    if (is_unusual(saved->float_control))
        set_control(USUAL_CONTROL);

#ifdef HAS_THREAD_LOCALES
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL); /* glibc and musl allocate nothing. */
    saved->locale = plain ? uselocale(plain) : NULL;
#endif
}

void host_state_restore(const host_state *saved)
{
#ifdef HAS_THREAD_LOCALES
    if (saved->locale)
        freelocale(uselocale(saved->locale));
#endif

    if (saved->rounding != FE_TONEAREST)
        fesetround(saved->rounding);
    if (saved->rounding != FE_TONEAREST || is_unusual(saved->float_control))
        set_control(saved->float_control);
}
