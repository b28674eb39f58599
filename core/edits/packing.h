/* core/edits/packing.h: a block in few bytes. This is part of the format of saved worlds. */
#pragma once
#include "core/base/buffer.h"
#include "core/edits/edits.h"

/* A block that would take `most` bytes or more, which is at most its own size, is appended as it
 * is.
 */
void block_pack(buffer *out, int target, const int32_t *cells, size_t most);

/* False if these bytes are no such block. */
bool block_unpack(const uint8_t *bytes, size_t size, int target, int32_t *cells);
