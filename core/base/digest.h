/* core/base/digest.h: 128-bit names for content, for fingerprints and cache keys.
 *
 * Clients choose part of what goes into a key, so this is SipHash-2-4-128 (Aumasson and Bernstein
 * 2012): unlike a fast mixer, it cannot be run backwards to make one request pose as another. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t high, low;
} digest;

#define DIGEST_TEXT_SIZE 33

/* The digest of the bytes, keyed by an earlier one. Chains start from (digest){0}. */
digest digest_bytes(digest earlier, const void *bytes, size_t size);
digest digest_text(digest earlier, const char *text);

void digest_print(digest d, char text[DIGEST_TEXT_SIZE]);

static inline bool digest_equal(digest a, digest b)
{
    return a.high == b.high && a.low == b.low;
}
