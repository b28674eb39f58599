/* core/products/formats/deflate.h: quick compression, by ISA-L. */
#pragma once
#include "core/base/buffer.h"
#include "core/base/work.h"

typedef enum {
    DEFLATE_PART, /* Raw blocks that another part will follow. */
    DEFLATE_LAST, /* Raw blocks that end the stream. */
    DEFLATE_GZIP, /* A whole gzip file. */
} deflate_framing;

status deflate_append(buffer *out, work *w, const uint8_t *bytes, size_t size,
                      deflate_framing framing);

/* Bits a byte, below which residuals are full of repeats, and above which they have none. */
typedef struct {
    float full, none;
} entropy_band;

/* Raw blocks, for what a PNG filter leaves. */
status deflate_residuals(buffer *out, work *w, const uint8_t *bytes, size_t size,
                         entropy_band repeats, bool last);
