/* server/request/gzip.h: a reply's bytes as gzip, at once or part by part. */
#pragma once
#include "core/base/buffer.h"
#include "core/base/work.h"

/* Of the parts so far. Zeroed, it is new. */
typedef struct {
    uint32_t crc;
    uint64_t size;
} gzip_stream;

/* No part may be empty. */
status gzip_append(buffer *out, work *w, gzip_stream *stream, const buffer *part, bool is_last);
