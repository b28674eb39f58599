/* cache/key.h: what the caches derive from a key. Private to cache/. */
#pragma once
#include "core/base/digest.h"

/* One-to-one, and every bit of x reaches both halves. */
static inline uint64_t key_mix(uint64_t x)
{
    x = (x ^ x >> 32) * 0x9e3779b97f4a7c15;
    return x ^ x >> 32;
}

/* The key in 64 bits: its place in a hash table, and its row in the file. */
static inline uint64_t key_id(digest key)
{
    return key_mix(key.high) ^ key.low;
}

/* An entry's seal is stored with it, and checked at each read. It ties the bytes, by their
 * checksum, to the whole key and the tag, so that neither damage nor a sound row in the wrong place
 * can pass for an entry. */
static inline uint64_t key_seal(digest key, uint32_t tag, uint32_t checksum)
{
    return key_mix(key_mix(key.low) ^ key.high) ^ ((uint64_t)tag << 32 | checksum);
}
