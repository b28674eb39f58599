#include "server/request/gzip.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

/* It refers to nothing before it, and ends on a byte, where the next part can start. */
static status deflate_part(buffer *out, work *w, const buffer *part, bool is_last)
{
    size_t saved = scratch_save(w);
    struct isal_zstream *z;
    SCRATCH(w, z, 1);

    isal_deflate_stateless_init(z);
    z->hist_bits = 0; /* The default window. Up to ISA-L 2.30, the init leaves this unset. */
    z->level = 1;
    z->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    SCRATCH(w, z->level_buf, z->level_buf_size);
    z->flush = is_last ? NO_FLUSH : FULL_FLUSH;
    z->end_of_stream = is_last;

    z->next_in = part->bytes;
    z->avail_in = (uint32_t)part->size;
    z->avail_out = (uint32_t)(part->size + part->size / 1024 + 1024); /* Stored, at the worst. */
    z->next_out = buffer_reserve(out, z->avail_out);
    TRY(buffer_status(out));
    if (isal_deflate_stateless(z) != COMP_OK)
        return STATUS_FAILED;

    out->size += z->total_out;
    scratch_restore(w, saved);
    return STATUS_OK;
}

status gzip_append(buffer *out, work *w, gzip_stream *stream, const buffer *part, bool is_last)
{
    static const uint8_t header[10] = {0x1f, 0x8b, 8, [9] = 255}; /* Deflate, from no system. */
    if (stream->size == 0)
        buffer_append(out, header, sizeof header);
    TRY(deflate_part(out, w, part, is_last));

    stream->crc = crc32_gzip_refl(stream->crc, part->bytes, part->size);
    stream->size += part->size;
    if (is_last)
        buffer_append(out, (uint32_t[]){stream->crc, (uint32_t)stream->size}, 8);
    return buffer_status(out);
}
