/* The parts of the PNG encoder, with zlib as the judge. */
#include <string.h>
#include <zlib.h>

#include "core/products/formats/checksums.h"
#include "core/products/formats/deflate.h"
#include "core/products/formats/huffman.h"
#include "server/request/gzip.h"
#include "tests/unit/pngs.h"

static void assert_inflates_to(buffer packed, int window_bits, const uint8_t *bytes, size_t size)
{
    uint8_t *found = test_memory(size + 1, 1);
    z_stream z = {packed.bytes, (uInt)packed.size, .next_out = found, .avail_out = (uInt)size + 1};
    assert_int_equal(inflateInit2(&z, window_bits), Z_OK);
    int result = inflate(&z, Z_FINISH);
    inflateEnd(&z);
    assert_int_equal(result, Z_STREAM_END);
    assert_int_equal(z.avail_in, 0);
    assert_int_equal(z.total_out, size);
    assert_memory_equal(found, bytes, size);
}

static void assert_checksums_agree(const uint8_t *bytes, size_t size)
{
    uint32_t adler = (uint32_t)(random_between(0, 65520) << 16 | random_between(0, 65520));
    for (isa which = 0; which <= isa_best(); which++) {
        assert_int_equal(DISPATCH(which, checksum_crc32)(bytes, size), crc32_z(0, bytes, size));
        assert_int_equal(DISPATCH(which, checksum_adler32)(adler, bytes, size),
                         adler32_z(adler, bytes, size));
    }
}

TEST(checksums_equal_zlibs_at_any_size_and_for_the_largest_sums)
{
    enum { SIZE = 1 << 20 };
    uint8_t *bytes = test_memory(SIZE, 1);
    for (size_t i = 0; i < SIZE; i++)
        bytes[i] = (uint8_t)random_between(0, 255);
    for (size_t size = 0; size < SIZE; size += size < 11000 ? 1 : size / 3)
        assert_checksums_agree(bytes + SIZE - size, size);
    assert_checksums_agree(memset(bytes, 255, SIZE), SIZE);
}

/* The bits that the best code of unlimited length takes. It uses the counts up. */
static uint64_t least_bits(uint32_t *counts, int symbols)
{
    for (uint64_t bits = 0;;) {
        uint32_t *a = NULL, *b = NULL;
        for (uint32_t *c = counts; c < counts + symbols; c++)
            if (*c && (!a || *c < *a)) {
                b = a;
                a = c;
            } else if (*c && (!b || *c < *b))
                b = c;
        if (!b)
            return bits;
        bits += *a += *b;
        *b = 0;
    }
}

TEST(codes_are_complete_within_their_limit_and_otherwise_the_best)
{
    int limited = 0;
    for (int round = 0; round < 2000; round++) {
        int limit = round % 2 ? HUFFMAN_MAX_LENGTH : 7, skew = (int)random_between(0, 22);
        int symbols = (int)random_between(2, round % 2 ? HUFFMAN_MAX_SYMBOLS : 19);
        uint32_t counts[HUFFMAN_MAX_SYMBOLS];
        for (int s = 0; s < symbols; s++)
            counts[s] = (uint32_t)random_between(0, 1 << random_between(0, skew));
        huffman_code codes[HUFFMAN_MAX_SYMBOLS];
        huffman_build(codes, counts, symbols, limit);

        uint64_t bits = 0;
        int space = 0, longest = 0, used = 0;
        for (int s = 0; s < symbols; s++) {
            assert_in_range(codes[s].length, counts[s] > 0, limit);
            space += codes[s].length ? 1 << (limit - codes[s].length) : 0;
            bits += (uint64_t)counts[s] * codes[s].length;
            longest = MAX(longest, codes[s].length);
            used += counts[s] > 0;
        }
        assert_int_equal(space, 1 << limit);
        uint64_t least = least_bits(counts, symbols);
        if (longest < limit && used > 1)
            assert_int_equal(bits, least);
        limited += used > 1 && bits > least;
    }
    assert_true(limited > 100);
}

static void append_meaning(buffer *plain, token_list list, int token)
{
    if (token < TOKEN_RUN) {
        buffer_append(plain, &(uint8_t){(uint8_t)token}, 1);
        return;
    }
    bool is_run = token < TOKEN_MATCH;
    int length = is_run ? token - TOKEN_RUN + LZ77_MIN_LENGTH : list.match_length;
    int distance = is_run ? list.run_distance : token - TOKEN_MATCH + 1;
    while (length--)
        buffer_append(plain, &(uint8_t){plain->bytes[plain->size - distance]}, 1);
}

/* Each literal is half as common as the one before, so the rarest tokens get the longest codes.
 * Those come in bursts, which overflow a word and which a sample can miss. */
TEST(blocks_of_any_tokens_inflate_however_skewed)
{
    for (int round = 0; round < 60; round++) {
        buffer *packed = test_buffer(), *plain = test_buffer();
        for (int blocks = 3; blocks--;) {
            size_t count = (size_t)random_between(1, 1 << random_between(0, 18));
            token_list list = {test_memory(count, sizeof(uint16_t)), count,
                               (int)random_between(1, 63), (int)random_between(3, 4), LZ77_WINDOW};
            for (size_t i = 0; i < count; i++) {
                int64_t token = __builtin_ctzll(random_between(1, 1 << 24));
                if (i % 9000 < 6)
                    token = random_between(0, plain->size < LZ77_WINDOW ? 255
                                              : i % 2                   ? TOKEN_MATCH
                                                                        : TOKEN_KINDS - 1);
                list.tokens[i] = (uint16_t)token;
                append_meaning(plain, list, (int)token);
            }
            assert_ok(deflate_block(packed, test_work(), list, !blocks));
        }
        assert_inflates_to(*packed, -MAX_WBITS, plain->bytes, plain->size);
    }
}

/* ISA-L's window comes from a member that its init may leave as it finds it. */
TEST(gzip_finds_distant_repeats_whatever_scratch_held_before)
{
    enum { PERIOD = 3000, SIZE = 20 * PERIOD, LITTERED = 1 << 19 };
    uint8_t *bytes = test_memory(SIZE, 1);
    for (size_t i = 0; i < SIZE; i++)
        bytes[i] = i < PERIOD ? (uint8_t)random_between(0, 255) : bytes[i - PERIOD];

    for (int litter = 0; litter < 16; litter++) {
        work_reset(test_work());
        uint16_t *words = scratch_alloc(test_work(), LITTERED * sizeof *words);
        for (size_t i = 0; i < LITTERED; i++)
            words[i] = (uint16_t)(litter < 15 ? litter : random_between(0, 65535));
        work_reset(test_work());

        buffer *packed = test_buffer();
        assert_ok(
            gzip_append(packed, test_work(), &(gzip_stream){0}, &(buffer){bytes, SIZE}, true));
        assert_inflates_to(*packed, 16 + MAX_WBITS, bytes, SIZE);
        assert_in_range(packed->size, PERIOD, 2 * PERIOD);
    }
}
