/* core/edits/packing.h: a block in few bytes. This is part of the format of saved worlds. */
#pragma once
#include "core/base/buffer.h"
#include "core/edits/edits.h"

/* Appends at most the block's own size. */
void block_pack(buffer *out, int target, const int32_t *cells);

/* False if these bytes are no such block. */
bool block_unpack(const uint8_t *bytes, size_t size, int target, int32_t *cells);
