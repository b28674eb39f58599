#include "config/sha256.h"

#include <string.h>

#define BLOCK_BYTES 64
#define LENGTH_BYTES 8

/* The first 32 bits after the point, of the square and the cube roots of the first primes. */
static const uint32_t square_roots[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                         0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
static const uint32_t cube_roots[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

static uint32_t rotated(uint32_t x, int bits)
{
    return x >> bits | x << (32 - bits);
}

static void add_block(uint32_t state[8], const uint8_t *block)
{
    uint32_t w[64], v[8];
    for (int t = 0; t < 16; t++, block += 4)
        w[t] = (uint32_t)block[0] << 24 | (uint32_t)(block[1] << 16 | block[2] << 8 | block[3]);
    for (int t = 16; t < 64; t++)
        w[t] = w[t - 16] + (rotated(w[t - 15], 7) ^ rotated(w[t - 15], 18) ^ w[t - 15] >> 3) +
               w[t - 7] + (rotated(w[t - 2], 17) ^ rotated(w[t - 2], 19) ^ w[t - 2] >> 10);

    memcpy(v, state, sizeof v);
    for (int t = 0; t < 64; t++) {
        uint32_t a = v[0], e = v[4];
        uint32_t first = v[7] + (rotated(e, 6) ^ rotated(e, 11) ^ rotated(e, 25)) +
                         ((e & v[5]) ^ (~e & v[6])) + cube_roots[t] + w[t];
        uint32_t second = (rotated(a, 2) ^ rotated(a, 13) ^ rotated(a, 22)) +
                          ((a & v[1]) ^ (a & v[2]) ^ (v[1] & v[2]));
        v[7] = v[6], v[6] = v[5], v[5] = e, v[4] = v[3] + first;
        v[3] = v[2], v[2] = v[1], v[1] = a, v[0] = first + second;
    }
    for (int k = 0; k < 8; k++)
        state[k] += v[k];
}

void sha256(const void *bytes, size_t size, uint8_t out[SHA256_BYTES])
{
    uint32_t state[8];
    size_t left = size % BLOCK_BYTES;
    memcpy(state, square_roots, sizeof state);
    for (size_t at = 0; at < size - left; at += BLOCK_BYTES)
        add_block(state, (const uint8_t *)bytes + at);

    uint8_t tail[2 * BLOCK_BYTES] = {0};
    size_t tail_size = left + 1 + LENGTH_BYTES > BLOCK_BYTES ? sizeof tail : BLOCK_BYTES;
    memcpy(tail, (const uint8_t *)bytes + (size - left), left);
    tail[left] = 0x80;
    for (size_t k = 0; k < LENGTH_BYTES; k++)
        tail[tail_size - 1 - k] = (uint8_t)((uint64_t)size * 8 >> 8 * k);
    for (size_t at = 0; at < tail_size; at += BLOCK_BYTES)
        add_block(state, tail + at);

    for (int k = 0; k < SHA256_BYTES; k++)
        out[k] = (uint8_t)(state[k / 4] >> (24 - 8 * (k % 4)));
}
