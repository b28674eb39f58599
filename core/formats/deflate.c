#include "core/formats/deflate.h"

#include <isa-l/igzip_lib.h>

status deflate_append(buffer *out, work *w, const uint8_t *bytes, size_t size,
                      deflate_framing framing)
{
    size_t mark = scratch_mark(w);
    struct isal_zstream *z;
    SCRATCH(w, z, 1);
    isal_deflate_stateless_init(z);
    z->level = 1;
    z->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    SCRATCH(w, z->level_buf, z->level_buf_size);
    z->gzip_flag = framing == DEFLATE_GZIP ? IGZIP_GZIP : IGZIP_DEFLATE;
    z->end_of_stream = framing != DEFLATE_PART;
    z->flush = framing == DEFLATE_PART ? FULL_FLUSH : NO_FLUSH;

    z->next_in = (uint8_t *)bytes;
    z->avail_in = (uint32_t)size;
    z->avail_out = (uint32_t)(size + size / 1024 + 1024); /* Stored blocks, at the worst. */
    z->next_out = buffer_reserve(out, z->avail_out);
    TRY(buffer_status(out));
    if (isal_deflate_stateless(z) != COMP_OK)
        return STATUS_FAILED;

    out->size += z->total_out;
    scratch_release(w, mark);
    return STATUS_OK;
}
