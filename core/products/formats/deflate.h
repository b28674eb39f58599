/* core/products/formats/deflate.h: tokens as a block of deflate (RFC 1951), in a Huffman code of
 * its own. */
#pragma once
#include "core/base/buffer.h"
#include "core/base/work.h"
#include "core/products/formats/lz77.h"

/* About how many bits the tokens would take, without the block's header. */
size_t deflate_estimate(token_list list);

/* Takes fewer than 2^22 tokens. The output ends on a byte, where another block can start. */
status deflate_block(buffer *out, work *w, token_list list, bool last);
