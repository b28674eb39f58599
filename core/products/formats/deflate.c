#include "core/products/formats/deflate.h"

#include <zlib.h>

status deflate_residuals(buffer *out, const uint8_t *bytes, size_t size, bool last)
{
    z_stream z = {.next_in = (uint8_t *)bytes, .avail_in = (uInt)size};
    if (deflateInit2(&z, 1, Z_DEFLATED, -MAX_WBITS, 8, Z_RLE) != Z_OK)
        return STATUS_NO_MEMORY;
    z.avail_out = (uInt)deflateBound(&z, z.avail_in) + 16;
    if ((z.next_out = buffer_reserve(out, z.avail_out)))
        deflate(&z, last ? Z_FINISH : Z_FULL_FLUSH);
    out->size += z.total_out;
    deflateEnd(&z);
    return buffer_status(out);
}
