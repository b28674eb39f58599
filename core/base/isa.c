#include "core/base/isa.h"

#include <stddef.h>

const char *const isa_names[] = {"baseline", "avx2", "avx512", NULL};

bool isa_supported(isa which)
{
#ifdef __x86_64__
    if (which == ISA_AVX2)
        return __builtin_cpu_supports("avx2");
    if (which == ISA_AVX512)
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
               __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
#endif
    return which == ISA_BASELINE;
}

isa isa_best(void)
{
    return isa_supported(ISA_AVX512) ? ISA_AVX512
           : isa_supported(ISA_AVX2) ? ISA_AVX2
                                     : ISA_BASELINE;
}
