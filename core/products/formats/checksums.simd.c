/* Vectors shrink each problem to a few bytes, and zlib does those. */
#include "core/products/formats/checksums.h"

#include <zlib.h>

#include "core/base/numbers.h"
#include "core/vector/vector.h"

/* x^300 + x^155 + x^117 + x^89 + 1 is a multiple of CRC-32's polynomial (Russell's "Chorba"), and
 * so is the same in x^32, whose powers step by four bytes. So the CRC stays the same if a byte is
 * cleared, and is XORed into the four bytes that lie these distances after it. */
enum { LAG_1 = 4 * 145, LAG_2 = 4 * 183, LAG_3 = 4 * 211, LAG_4 = 4 * 300 };
enum { CRC_STRETCH = 8192 };

/* XORs into each byte what was cleared before it. */
static void fold(uint8_t *to, const uint8_t *bytes, const uint8_t *cleared, size_t size)
{
    for (size_t i = 0; i < size; i += sizeof(vbyte))
        vstore_byte(to + i, vload_byte(bytes + i) ^ vload_byte(cleared + i - LAG_1) ^
                                vload_byte(cleared + i - LAG_2) ^ vload_byte(cleared + i - LAG_3) ^
                                vload_byte(cleared + i - LAG_4));
}

uint32_t KERNEL(checksum_crc32)(const uint8_t *bytes, size_t size)
{
    if (size < 2 * LAG_4)
        return (uint32_t)crc32_z(0, bytes, size);

    /* A CRC starts by inverting the first four bytes. */
    uint8_t window[LAG_4 + CRC_STRETCH], *cleared = window + LAG_4;
    memset(window, 0, LAG_4);
    memset(window, 0xff, 4);

    while (size >= LAG_4 + sizeof(vbyte)) {
        size_t stretch = MIN(CRC_STRETCH, (size - LAG_4) / sizeof(vbyte) * sizeof(vbyte));
        fold(cleared, bytes, cleared, stretch);
        memmove(window, window + stretch, LAG_4);
        bytes += stretch;
        size -= stretch;
    }

    /* The rest has no room after it, so it only receives. */
    uint8_t rest[LAG_4 + 2 * sizeof(vbyte)] = {0};
    memcpy(rest, bytes, size);
    memset(cleared, 0, sizeof rest);
    fold(rest, rest, cleared, size);
    return (uint32_t)crc32_z(UINT32_MAX, rest, size);
}

/* So many vectors can be summed twice over in 16 bits, and so many such groups in 32. */
enum { GROUP_VECTORS = 16, MAX_GROUPS = 128, GROUP_BYTES = GROUP_VECTORS * sizeof(vbyte) };
enum { ADLER_MODULUS = 65521 };

/* Adler-32 is the sum of the bytes, and the sum of that sum's values after each byte. */
static uint32_t add_groups(uint32_t adler, const uint8_t *bytes, size_t groups)
{
    vuint sums[4] = {0}; /* By a byte's place in its lane. */
    vuint running = {0}; /* The sum of their values after each vector. */
    for (size_t g = 0; g < groups; g++) {
        vushort even = {0}, odd = {0}, even_running = {0}, odd_running = {0};
        for (int k = 0; k < GROUP_VECTORS; k++, bytes += sizeof(vbyte)) {
            vushort pairs = (vushort)vload_byte(bytes);
            even_running += even += pairs & 0xff;
            odd_running += odd += pairs >> 8;
        }
        running += (sums[0] + sums[1] + sums[2] + sums[3]) * GROUP_VECTORS +
                   ((vuint)even_running & 0xffff) + ((vuint)even_running >> 16) +
                   ((vuint)odd_running & 0xffff) + ((vuint)odd_running >> 16);
        sums[0] += (vuint)even & 0xffff;
        sums[1] += (vuint)odd & 0xffff;
        sums[2] += (vuint)even >> 16;
        sums[3] += (vuint)odd >> 16;
    }

    /* `running` counts each byte as if it came first in its vector. */
    uint64_t low = adler & 0xffff, high = (adler >> 16) + low * groups * GROUP_BYTES;
    for (int lane = 0; lane < LANES; lane++) {
        high += (uint64_t)running[lane] * sizeof(vbyte);
        for (int place = 0; place < 4; place++) {
            low += sums[place][lane];
            high -= (uint64_t)sums[place][lane] * (4 * lane + place);
        }
    }
    return (uint32_t)(high % ADLER_MODULUS << 16 | low % ADLER_MODULUS);
}

uint32_t KERNEL(checksum_adler32)(uint32_t adler, const uint8_t *bytes, size_t size)
{
    while (size >= GROUP_BYTES) {
        size_t groups = MIN(MAX_GROUPS, size / GROUP_BYTES);
        adler = add_groups(adler, bytes, groups);
        bytes += groups * GROUP_BYTES;
        size -= groups * GROUP_BYTES;
    }
    return (uint32_t)adler32_z(adler, bytes, size);
}
