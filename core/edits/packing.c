/* Each cell is predicted as west + north - north-west. The error is zigzag coded, which puts its
 * sign in the lowest bit, and written as a varint, seven bits to a byte. A zero byte is followed by
 * how many more zeros there are, and those at the end are left out. Sums wrap around.
 *
 * Bytes of the block's own size are the cells as they are, which is all that format 1 has. It also
 * has no bytes at all for an object that was removed. */
#include "core/edits/packing.h"

#include <string.h>

#define MAX_RUN 255
#define MAX_CELL_BYTES 5

static size_t row_length(int target)
{
    return target == TARGET_OBJECTS ? OBJECT_CELLS
                                    : (size_t)block_box((block_key){target}).area.width;
}

static const uint32_t no_row[32];

static uint8_t *write_zeros(uint8_t *next, size_t count)
{
    for (size_t run; count; count -= run) {
        run = MIN(count, MAX_RUN + 1);
        *next++ = 0;
        *next++ = (uint8_t)(run - 1);
    }
    return next;
}

void block_pack(buffer *out, int target, const int32_t *cells, size_t most)
{
    size_t count = block_cells(target), width = row_length(target), zeros = 0;
    uint8_t *start = buffer_reserve(out, count * MAX_CELL_BYTES), *next = start;
    if (!start)
        return;

    const uint32_t *north = no_row, *row = (const uint32_t *)cells;
    for (const uint32_t *end = row + count; row < end && next < start + most;
         north = row, row += width) {
        if (memcmp(row, north, width * sizeof *row) == 0) {
            zeros += width;
            continue;
        }
        for (uint32_t i = 0, west = 0; i < width; west = row[i] - north[i], i++) {
            uint32_t miss = row[i] - north[i] - west, code = miss << 1 ^ -(miss >> 31);
            zeros += !code;
            if (!code)
                continue;
            next = write_zeros(next, zeros);
            for (zeros = 0; code > 127; code >>= 7)
                *next++ = (uint8_t)(code | 128);
            *next++ = (uint8_t)code;
        }
    }
    size_t size = (size_t)(next - start);
    if (size == 0 || size >= most)
        memcpy(start, cells, size = block_bytes(target));
    out->size += size;
}

static bool read_misses(const uint8_t *next, const uint8_t *end, uint32_t *misses, size_t count)
{
    for (size_t at = 0; next < end; at++) {
        uint32_t code = *next++;
        if (at >= count || (next == end && (code == 0 || code > 127)))
            return false;
        if (code == 0) {
            at += *next++;
            continue;
        }
        for (int shift = 7; next[-1] > 127; shift += 7) {
            if (next == end || shift > 28)
                return false;
            code = (code & ((1u << shift) - 1)) | (uint32_t)*next++ << shift;
        }
        misses[at] = code >> 1 ^ -(code & 1);
    }
    return true;
}

bool block_unpack(const uint8_t *bytes, size_t size, int target, int32_t *cells)
{
    size_t count = block_cells(target), width = row_length(target);
    if (size == block_bytes(target)) {
        memcpy(cells, bytes, size);
        return true;
    }
    memset(cells, 0, block_bytes(target));
    if (size == 0)
        return (cells[0] = target == TARGET_OBJECTS);

    uint32_t *row = (uint32_t *)cells, *end = row + count;
    if (!read_misses(bytes, bytes + size, row, count))
        return false;
    for (const uint32_t *north = no_row; row < end; north = row, row += width)
        for (uint32_t i = 0, rise = 0; i < width; i++) {
            rise += row[i];
            row[i] = north[i] + rise;
        }
    return true;
}
