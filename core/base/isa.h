/* core/base/isa.h: instruction sets, and how a kernel is declared and called.
 *
 * A file named *.simd.c is compiled once for each instruction set, and KERNEL(name) gives each copy
 * of a function its own name. All copies compute the same bits. */
#pragma once
#include <stdbool.h>

/* The baseline is SSE2 on x86-64 and NEON on aarch64. */
typedef enum { ISA_BASELINE, ISA_AVX2, ISA_AVX512 } isa;

extern const char *const isa_names[]; /* Ends with NULL. */

bool isa_supported(isa which);
isa isa_best(void);

#ifdef __x86_64__
#define DECLARE_KERNEL(result, name, ...) \
    result name##_baseline(__VA_ARGS__), name##_avx2(__VA_ARGS__), name##_avx512(__VA_ARGS__)
#define DISPATCH(which, name) \
    ((which) == ISA_AVX512 ? name##_avx512 : (which) == ISA_AVX2 ? name##_avx2 : name##_baseline)
#else
#define DECLARE_KERNEL(result, name, ...) result name##_baseline(__VA_ARGS__)
#define DISPATCH(which, name) ((void)(which), name##_baseline)
#endif
