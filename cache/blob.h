/* cache/blob.h: the shared, immutable bytes that both caches hold.
 *
 * A blob's key is a digest of everything that its bytes depend on. */
#pragma once
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#include "core/base/digest.h"

/* Reference-counted. Threads may share one, and none may change it once it is shared. */
typedef struct {
    atomic_size_t references;
    atomic_int senders; /* For the owner to count who is sending it. */
    uint32_t tag;       /* The owner's note about the bytes. The caches keep it with them. */
    size_t size;
    uint8_t *bytes;
} blob;

/* Takes over bytes, which came from malloc, even on failure. NULL when memory runs out. */
blob *blob_adopt(uint8_t *bytes, size_t size, uint32_t tag);
blob *blob_retain(blob *b);
void blob_release(blob *b); /* Accepts NULL. */
