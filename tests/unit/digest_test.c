#include "core/base/digest.h"
#include "core/base/numbers.h"
#include "tests/unit/harness.h"

/* Rows of vectors_sip128 in SipHash's reference implementation: the key is the bytes 0 to 15, and
 * the message the bytes from 0. */
static const struct {
    size_t size;
    char tag[17];
} published[] = {
    {0, "\xa3\x81\x7f\x04\xba\x25\xa8\xe6\x6d\xf6\x72\x14\xc7\x55\x02\x93"},
    {1, "\xda\x87\xc1\xd8\x6b\x99\xaf\x44\x34\x76\x59\x11\x9b\x22\xfc\x45"},
    {7, "\xa1\xf1\xeb\xbe\xd8\xdb\xc1\x53\xc0\xb8\x4a\xa6\x1f\xf0\x82\x39"},
    {8, "\x3b\x62\xa9\xba\x62\x58\xf5\x61\x0f\x83\xe2\x64\xf3\x14\x97\xb4"},
    {15, "\x54\x93\xe9\x99\x33\xb0\xa8\x11\x7e\x08\xec\x0f\x97\xcf\xc3\xd9"},
    {16, "\x6e\xe2\xa4\xca\x67\xb0\x54\xbb\xfd\x33\x15\xbf\x85\x23\x05\x77"},
    {63, "\x51\x50\xd1\x77\x2f\x50\x83\x4a\x50\x3e\x06\x9a\x97\x3f\xbd\x7c"},
};

TEST(digests_equal_the_published_vectors_of_siphash)
{
    digest key = {.low = 0x0706050403020100u, .high = 0x0f0e0d0c0b0a0908u};
    uint8_t message[64];
    for (size_t i = 0; i < sizeof message; i++)
        message[i] = (uint8_t)i;

    for (size_t i = 0; i < COUNT_OF(published); i++) {
        digest d = digest_bytes(key, message, published[i].size);
        assert_memory_equal(&d.low, published[i].tag, 8);
        assert_memory_equal(&d.high, published[i].tag + 8, 8);
    }
}

TEST(a_chain_keeps_its_parts_apart)
{
    digest one = digest_text(digest_text((digest){0}, "ab"), "c");
    digest other = digest_text(digest_text((digest){0}, "a"), "bc");
    assert_true(one.low != other.low && one.high != other.high);
}

TEST(a_digest_prints_as_32_hex_digits)
{
    char text[DIGEST_TEXT_SIZE];
    digest_print((digest){.high = 0x0123456789abcdefu, .low = 0xf0}, text);
    assert_string_equal(text, "0123456789abcdef00000000000000f0");
}
