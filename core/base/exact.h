/* core/base/exact.h: stops a build whose arithmetic would give other worlds.
 *
 * numbers.h includes it, and so does everything that computes. The Makefile's EXACT undoes most of
 * the flags that are refused here, so this is mainly for other ways of building. */
#pragma once
#include <stddef.h>

#if defined __FAST_MATH__ || __FINITE_MATH_ONLY__ || defined __ASSOCIATIVE_MATH__ || \
    defined __RECIPROCAL_MATH__ || defined __NO_SIGNED_ZEROS__
#error "-Ofast, -ffast-math and its parts would change every world; add -fno-fast-math"
#elif defined __clang__ && defined __x86_64__
/* clang has no macro for most parts of -ffast-math, but refuses this pragma under them. */
#pragma float_control(except, on, push) /* Fast math would change every world: -fno-fast-math */
#pragma float_control(pop)
#endif

/* 16 differs from 0 only for _Float16. */
#if __FLT_EVAL_METHOD__ != 0 && __FLT_EVAL_METHOD__ != 16
#error "excess precision, as with -mfpmath=387, would change every world; use -mfpmath=sse"
#endif

/* No macro tells whether the compiler will fuse a multiply and an add. So where the processor can,
 * the build has to say that it has turned that off. */
#if !defined TERRAIND_UNFUSED && (defined __FP_FAST_FMAF || defined __FMA__ || defined __FMA4__ || \
                                  defined __AVX512F__ || !defined __x86_64__)
#error \
    "fusing would change every world; add -ffp-contract=off -fno-tree-vectorize -DTERRAIND_UNFUSED"
#endif

_Static_assert(sizeof 0.1 == sizeof(double),
               "-fsingle-precision-constant would change every world; remove it");

/* A recipe's values are hashed as they lie in memory. */
enum exact_sample { EXACT_SAMPLE };
_Static_assert(sizeof(enum exact_sample) == sizeof(int),
               "-fshort-enums would change every world's fingerprint; remove it");
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "a big-endian target would change every world's fingerprint");
