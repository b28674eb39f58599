#include "server/request/gzip.h"

#include <isa-l/igzip_lib.h>

status gzip_append(buffer *out, work *w, const uint8_t *bytes, size_t size)
{
    size_t saved = scratch_save(w);
    struct isal_zstream *z;
    SCRATCH(w, z, 1);

    isal_deflate_stateless_init(z);
    z->hist_bits = 0; /* The default window. Up to ISA-L 2.30, the init leaves this unset. */
    z->level = 1;
    z->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    SCRATCH(w, z->level_buf, z->level_buf_size);
    z->gzip_flag = IGZIP_GZIP;
    z->end_of_stream = 1;

    z->next_in = (uint8_t *)bytes;
    z->avail_in = (uint32_t)size;
    z->avail_out = (uint32_t)(size + size / 1024 + 1024); /* Stored blocks, at the worst. */
    z->next_out = buffer_reserve(out, z->avail_out);
    TRY(buffer_status(out));
    if (isal_deflate_stateless(z) != COMP_OK)
        return STATUS_FAILED;

    out->size += z->total_out;
    scratch_restore(w, saved);
    return STATUS_OK;
}
