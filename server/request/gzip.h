/* server/request/gzip.h: quick compression of replies, by ISA-L. */
#pragma once
#include "core/base/buffer.h"
#include "core/base/work.h"

/* Appends a whole gzip file. */
status gzip_append(buffer *out, work *w, const uint8_t *bytes, size_t size);
