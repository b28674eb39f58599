/* core/base/hash.h: the only source of randomness in a world. Every world depends on these bits. */
#pragma once
#include <stdint.h>

/* The finaliser of SplitMix64 (Steele, Lea and Flood 2014), with Stafford's constants. */
static inline uint64_t hash_mix(uint64_t h)
{
    h = (h ^ h >> 30) * 0xbf58476d1ce4e5b9u;
    h = (h ^ h >> 27) * 0x94d049bb133111ebu;
    return h ^ h >> 31;
}

static inline uint64_t hash_with(uint64_t seed, uint64_t value)
{
    return hash_mix(seed + (value + 1) * 0x9e3779b97f4a7c15u);
}

static inline uint64_t hash_cell(uint64_t seed, int64_t x, int64_t z)
{
    return hash_with(hash_with(seed, (uint64_t)z), (uint64_t)x);
}

static inline uint64_t hash_text(uint64_t seed, const char *text)
{
    while (*text)
        seed = hash_with(seed, (unsigned char)*text++);
    return seed;
}

/* One of the four 16-bit parts of a hash, as a number between 0 and 1. */
static inline float hash_unit(uint64_t hash, int part)
{
    return ((float)(hash >> 16 * part & 0xffff) + 0.5f) / 65536;
}
