/* core/vector/vector.h: vectors of the width that this copy of a *.simd.c file is compiled for.
 *
 * Only operations that IEEE 754 defines exactly are here, and no result depends on a neighbouring
 * lane, so the width never changes a value. */
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "core/base/rect.h"

#if defined KERNEL_AVX512
#define LANES 16
#define HALF_PAIRS PAIRS_8
#define KERNEL(name) name##_avx512
#elif defined KERNEL_AVX2
#define LANES 8
#define HALF_PAIRS PAIRS_4
#define KERNEL(name) name##_avx2
#else
#define LANES 4
#define HALF_PAIRS PAIRS_2
#define KERNEL(name) name##_baseline
#endif

#if LANES == 16 && defined __AVX512F__
#define X86(operation) _mm512_##operation
#elif LANES == 8 && defined __AVX2__
#define X86(operation) _mm256_##operation
#elif LANES == 4 && defined __SSE2__
#define X86(operation) _mm_##operation
#endif

#ifdef X86
#include <immintrin.h>
#elif defined __wasm_simd128__
#include <wasm_simd128.h>
#endif

#define VECTOR_OF(type, count) __attribute__((vector_size(sizeof(type) * (count)))) type
#define INLINE static inline __attribute__((always_inline))

typedef VECTOR_OF(float, LANES) vfloat;
typedef VECTOR_OF(int32_t, LANES) vint; /* Also masks: comparisons give -1 or 0. */
typedef VECTOR_OF(uint32_t, LANES) vuint;
typedef VECTOR_OF(long long, LANES / 2) x86_int;

/* Visits the plane index of every vector that holds a sample of the area. */
#define FOR_EACH_VECTOR(at, area)                                              \
    for (size_t row_ = 0, stride_ = rect_stride(area), end_ = rect_size(area), \
                width_ = (size_t)(area).width;                                 \
         row_ < end_; row_ += stride_)                                         \
        for (size_t at = row_; at < row_ + width_; at += LANES)

INLINE vfloat vload(const float *from)
{
    vfloat v;
    memcpy(&v, from, sizeof v);
    return v;
}

INLINE void vstore(float *to, vfloat v)
{
    memcpy(to, &v, sizeof v);
}

/* Stores two vectors' worth: a[0], b[0], a[1], b[1] ... */
INLINE void vstore_interleaved(float *to, vfloat a, vfloat b)
{
#define PAIRS_2(i) (i), (i) + LANES, (i) + 1, (i) + 1 + LANES
#define PAIRS_4(i) PAIRS_2(i), PAIRS_2((i) + 2)
#define PAIRS_8(i) PAIRS_4(i), PAIRS_4((i) + 4)
    vstore(to, __builtin_shufflevector(a, b, HALF_PAIRS(0)));
    vstore(to + LANES, __builtin_shufflevector(a, b, HALF_PAIRS(LANES / 2)));
}

INLINE vuint vload_uint(const uint32_t *from)
{
    vuint v;
    memcpy(&v, from, sizeof v);
    return v;
}

INLINE void vstore_uint(uint32_t *to, vuint v)
{
    memcpy(to, &v, sizeof v);
}

INLINE vfloat vall(float value)
{
    return value - (vfloat){0};
}

/* 0, 1, 2 ... */
INLINE vuint vlanes(void)
{
    static const uint32_t lanes[MAX_LANES] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vload_uint(lanes);
}

INLINE vfloat vto_float(vint v)
{
    return __builtin_convertvector(v, vfloat);
}

/* Towards zero. Machines disagree about values that do not fit. */
INLINE vint vto_int(vfloat v)
{
    return __builtin_convertvector(v, vint);
}

/* The sum is unsigned, so that it may wrap for what a plane's padding holds. */
INLINE vint vfloor(vfloat v)
{
    vint truncated = vto_int(v);
    return (vint)((vuint)truncated + (vuint)(v < vto_float(truncated)));
}

INLINE vfloat vselect(vint mask, vfloat yes, vfloat no)
{
    return (vfloat)(((vint)yes & mask) | ((vint)no & ~mask));
}

/* v where the mask is set, and 0 elsewhere. */
INLINE vfloat vwhere(vint mask, vfloat v)
{
    return (vfloat)((vint)v & mask);
}

/* A bit for each lane of a mask, the first lowest. */
INLINE uint32_t vbits(vint mask)
{
#if defined X86 && LANES == 16
    return _mm512_movepi32_mask((x86_int)mask);
#elif defined X86
    return (uint32_t)X86(movemask_ps)((vfloat)mask);
#elif defined __wasm_simd128__
    return wasm_i32x4_bitmask(mask);
#else
    uint32_t bits = 0;
    for (int i = 0; i < LANES; i++)
        bits |= (uint32_t)mask[i] & 1u << i;
    return bits;
#endif
}

/* Only for skipping work that would change nothing. */
INLINE bool vany(vint mask)
{
    return vbits(mask);
}

INLINE vfloat vabs(vfloat v)
{
    return (vfloat)((vuint)v & 0x7fffffffu);
}

/* These two give b when either is NaN. */
INLINE vfloat vmin(vfloat a, vfloat b)
{
#ifdef X86
    return X86(min_ps)(a, b);
#elif defined __wasm_simd128__
    return (vfloat)wasm_f32x4_pmin((v128_t)b, (v128_t)a);
#else
    return vselect(a < b, a, b);
#endif
}

INLINE vfloat vmax(vfloat a, vfloat b)
{
#ifdef X86
    return X86(max_ps)(a, b);
#elif defined __wasm_simd128__
    return (vfloat)wasm_f32x4_pmax((v128_t)b, (v128_t)a);
#else
    return vselect(a > b, a, b);
#endif
}

/* The lowest lane. */
INLINE float vleast(vfloat v)
{
    float least = v[0];
#pragma GCC unroll 16
    for (int lane = 1; lane < LANES; lane++)
        least = MIN(least, v[lane]);
    return least;
}

INLINE vfloat vsqrt(vfloat v)
{
#ifdef X86
    return X86(sqrt_ps)(v);
#elif defined __wasm_simd128__
    return (vfloat)wasm_f32x4_sqrt((v128_t)v);
#else
    for (int i = 0; i < LANES; i++)
        v[i] = __builtin_sqrtf(v[i]);
    return v;
#endif
}

/* NaN gives low. */
INLINE vfloat vclamp(vfloat v, float low, float high)
{
    return vmin(vmax(v, vall(low)), vall(high));
}

INLINE vfloat vlerp(vfloat from, vfloat to, vfloat t)
{
    return from + (to - from) * t;
}

INLINE vfloat vsmoothstep(vfloat t)
{
    t = vclamp(t, 0, 1);
    return t * t * (3.0f - 2.0f * t);
}

/* The mean of a plane around p, by the weights 1 2 1 each way. x and z step to its neighbours. */
INLINE vfloat vblur(const float *p, size_t x, size_t z)
{
    vfloat sides = (vload(p - x) + vload(p + x)) + (vload(p - z) + vload(p + z));
    vfloat corners = (vload(p - z - x) + vload(p - z + x)) + (vload(p + z - x) + vload(p + z + x));
    return vload(p) * 0.25f + sides * 0.125f + corners * 0.0625f;
}

/* From 0..1 to the nearest of 0..top. */
INLINE vuint vquantize(vfloat v, float top)
{
    return (vuint)vto_int(vclamp(v, 0, 1) * top + 0.5f);
}

/* Wellons' "lowbias32" mixer. */
INLINE vuint vhash(vuint h)
{
    h = (h ^ h >> 16) * 0x7feb352du;
    h = (h ^ h >> 15) * 0x846ca68bu;
    return h ^ h >> 16;
}

/* Bytes, as many as fill a vector. */
typedef VECTOR_OF(uint8_t, 4 * LANES) vbyte;
typedef VECTOR_OF(uint16_t, 2 * LANES) vushort; /* The same, in pairs. */

INLINE vbyte vload_byte(const uint8_t *from)
{
    vbyte v;
    memcpy(&v, from, sizeof v);
    return v;
}

INLINE void vstore_byte(uint8_t *to, vbyte v)
{
    memcpy(to, &v, sizeof v);
}

/* Half a vector of bytes, each as 16 bits. */
INLINE vushort vload_widened(const uint8_t *from)
{
    VECTOR_OF(uint8_t, 2 * LANES) half;
    memcpy(&half, from, sizeof half);
#if defined X86 && LANES > 4
    return (vushort)X86(cvtepu8_epi16)((VECTOR_OF(long long, LANES / 4))
                                           half); /* gcc would split it. */
#else
    return __builtin_convertvector(half, vushort);
#endif
}

INLINE vbyte vmin_byte(vbyte a, vbyte b)
{
#ifdef X86
    return (vbyte)X86(min_epu8)((x86_int)a, (x86_int)b);
#elif defined __wasm_simd128__
    return (vbyte)wasm_u8x16_min((v128_t)a, (v128_t)b);
#else
    return b ^ ((a ^ b) & (vbyte)(a < b));
#endif
}

INLINE vbyte vmax_byte(vbyte a, vbyte b)
{
#ifdef X86
    return (vbyte)X86(max_epu8)((x86_int)a, (x86_int)b);
#elif defined __wasm_simd128__
    return (vbyte)wasm_u8x16_max((v128_t)a, (v128_t)b);
#else
    return a ^ b ^ vmin_byte(a, b);
#endif
}
