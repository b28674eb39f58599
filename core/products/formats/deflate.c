#include "core/products/formats/deflate.h"

#include <isa-l/igzip_lib.h>
#include <string.h>

#define SAMPLE_STEP 7 /* Shares no factor with a pixel's size. */
#define LONGEST_CODE 15
#define END_OF_BLOCK 256

#define SMALL_SIZE 8192

status deflate_append(buffer *out, work *w, const uint8_t *bytes, size_t size,
                      deflate_framing framing)
{
    size_t saved = scratch_save(w);
    struct isal_zstream *z;
    SCRATCH(w, z, 1);

    /* Up to 2.30 its init leaves hist_bits unset, and the same input could give other bytes. */
    memset(z, 0, offsetof(struct isal_zstream, internal_state.buffer));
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
    scratch_restore(w, saved);
    return STATUS_OK;
}

typedef struct {
    uint8_t *next;
    uint64_t bits;
    unsigned count; /* Under 8, between calls. */
} bit_writer;

static inline void put_bits(bit_writer *b, uint64_t bits, unsigned count)
{
    b->bits |= bits << b->count;
    b->count += count;
    memcpy(b->next, &b->bits, sizeof b->bits);
    b->next += b->count / 8;
    b->bits >>= b->count & ~7u;
    b->count %= 8;
}

static uint8_t *put_literals(uint8_t *to, const struct isal_hufftables *tables,
                             const uint8_t *bytes, size_t size, bool last)
{
    const uint16_t *codes = tables->lit_table;
    const uint8_t *lengths = tables->lit_table_sizes;

    /* The header's first bit says whether its block is the last. */
    memcpy(to, tables->deflate_hdr, tables->deflate_hdr_count);
    to[0] = (uint8_t)((to[0] & ~1) | last);
    bit_writer b = {.next = to + tables->deflate_hdr_count};
    put_bits(&b, tables->deflate_hdr[tables->deflate_hdr_count], tables->deflate_hdr_extra_bits);

    const uint8_t *end = bytes + size;
    for (; end - bytes >= 3; bytes += 3) {
        unsigned one = lengths[bytes[0]], two = one + lengths[bytes[1]];
        put_bits(&b,
                 codes[bytes[0]] | (uint64_t)codes[bytes[1]] << one |
                     (uint64_t)codes[bytes[2]] << two,
                 two + lengths[bytes[2]]);
    }
    for (; bytes < end; bytes++)
        put_bits(&b, codes[*bytes], lengths[*bytes]);
    put_bits(&b, codes[END_OF_BLOCK], lengths[END_OF_BLOCK]);

    /* An empty stored block lets the next part start on a byte. */
    if (!last)
        put_bits(&b, 0, 3);
    put_bits(&b, 0, -b.count % 8);
    if (!last)
        put_bits(&b, 0xffff0000, 32);
    return b.next;
}

/* The search for repeats is four fifths of ISA-L's time, and the rougher the ground, the less it
 * finds. So it gets a share of the bytes that falls with their entropy, and for the rest ISA-L only
 * makes the Huffman code. */
status deflate_residuals(buffer *out, work *w, const uint8_t *bytes, size_t size,
                         entropy_band repeats, bool last)
{
    struct isal_huff_histogram *counts;
    struct isal_hufftables *tables;
    SCRATCH(w, counts, 1);
    SCRATCH(w, tables, 1);
    memset(counts, 0, offsetof(struct isal_huff_histogram, hash_table));
    for (size_t i = 0; i < size; i += SAMPLE_STEP)
        counts->lit_len_histogram[bytes[i]] += SAMPLE_STEP;

    uint64_t bits = 0;
    if (size >= SMALL_SIZE && isal_create_hufftables(tables, counts) == 0)
        for (int byte = 0; byte < 256; byte++)
            bits += counts->lit_len_histogram[byte] * tables->lit_table_sizes[byte];

    float roughness = ((float)bits / (float)size - repeats.full) / (repeats.none - repeats.full);
    if (roughness <= 0)
        return deflate_append(out, w, bytes, size, last ? DEFLATE_LAST : DEFLATE_PART);
    size_t searched = (size_t)((float)size * MAX(0, 1 - roughness));
    if (searched)
        TRY(deflate_append(out, w, bytes, searched, DEFLATE_PART));

    uint8_t *start = buffer_reserve(out, sizeof tables->deflate_hdr + size * LONGEST_CODE / 8 + 32);
    if (start)
        out->size +=
            (size_t)(put_literals(start, tables, bytes + searched, size - searched, last) - start);
    return buffer_status(out);
}
