#include "core/base/digest.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "terraind reads and writes raw numbers");

static inline uint64_t rotate(uint64_t word, int bits)
{
    return word << bits | word >> (64 - bits);
}

static inline void sip_rounds(uint64_t v[4], int rounds)
{
    while (rounds--) {
        v[0] += v[1], v[2] += v[3];
        v[1] = rotate(v[1], 13) ^ v[0], v[3] = rotate(v[3], 16) ^ v[2];
        v[0] = rotate(v[0], 32);
        v[2] += v[1], v[0] += v[3];
        v[1] = rotate(v[1], 17) ^ v[2], v[3] = rotate(v[3], 21) ^ v[0];
        v[2] = rotate(v[2], 32);
    }
}

static inline void absorb(uint64_t v[4], uint64_t word)
{
    v[3] ^= word;
    sip_rounds(v, 2);
    v[0] ^= word;
}

static inline uint64_t squeeze(uint64_t v[4])
{
    sip_rounds(v, 4);
    return v[0] ^ v[1] ^ v[2] ^ v[3];
}

digest digest_bytes(digest earlier, const void *bytes, size_t size)
{
    uint64_t v[4] = {earlier.low ^ 0x736f6d6570736575u, earlier.high ^ 0x646f72616e646f6du ^ 0xee,
                     earlier.low ^ 0x6c7967656e657261u, earlier.high ^ 0x7465646279746573u};
    const uint8_t *next = bytes;
    uint64_t word;

    for (size_t i = 0; i < size / 8; i++, next += 8) {
        memcpy(&word, next, 8);
        absorb(v, word);
    }
    word = (uint64_t)size << 56;
    for (size_t i = 0; i < size % 8; i++)
        word |= (uint64_t)next[i] << 8 * i;
    absorb(v, word);

    digest result;
    v[2] ^= 0xee;
    result.low = squeeze(v);
    v[1] ^= 0xdd;
    result.high = squeeze(v);
    return result;
}

digest digest_text(digest earlier, const char *text)
{
    return digest_bytes(earlier, text, strlen(text));
}

void digest_print(digest d, char text[DIGEST_TEXT_SIZE])
{
    for (int i = 0; i < 32; i++)
        text[i] = "0123456789abcdef"[(i < 16 ? d.high : d.low) >> (60 - i % 16 * 4) & 15];
    text[32] = '\0';
}
