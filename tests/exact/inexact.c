/* tests/exact/inexact.c: what core/ must never hold, for check_code.sh to prove itself on. */
#include <math.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#define ESTIMATE_RECIPROCAL(x) _mm_cvtss_f32(_mm_rcp_ss(_mm_set_ss(x)))
#else
#include <arm_neon.h>
#define ESTIMATE_RECIPROCAL(x) vrecpes_f32(x)
#endif

float inexact(float a, float b, float c);

float inexact(float a, float b, float c)
{
    return sinf(a) * b + ESTIMATE_RECIPROCAL(c);
}
