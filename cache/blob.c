#include "cache/blob.h"

#include <stdlib.h>

blob *blob_adopt(uint8_t *bytes, size_t size, uint32_t tag)
{
    blob *b = malloc(sizeof *b);
    if (!b) {
        free(bytes);
        return NULL;
    }
    *b = (blob){.references = 1, .tag = tag, .size = size, .bytes = bytes};
    return b;
}

blob *blob_retain(blob *b)
{
    atomic_fetch_add_explicit(&b->references, 1, memory_order_relaxed);
    return b;
}

void blob_release(blob *b)
{
    if (b && atomic_fetch_sub_explicit(&b->references, 1, memory_order_acq_rel) == 1) {
        free(b->bytes);
        free(b);
    }
}
