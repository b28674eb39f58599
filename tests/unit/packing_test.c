/* tests/unit/packing_test.c: blocks as they are stored. */
#include "core/edits/packing.h"

#include <string.h>

#include "tests/unit/pngs.h"

static int32_t cells[MAX_BLOCK_CELLS], again[MAX_BLOCK_CELLS];

static const buffer *packed(int target)
{
    buffer *out = test_buffer();
    block_pack(out, target, cells, block_bytes(target));
    return out;
}

TEST(any_block_comes_back_and_none_grows)
{
    for (int round = 0; round < 600; round++) {
        int target = round % 3;
        int64_t reach = (int64_t)1 << random_between(0, 31), gap = 1 << random_between(0, 11);
        for (size_t at = 0; at < block_cells(target); at++)
            cells[at] =
                random_between(1, gap) == 1 ? (int32_t)random_between(-reach, reach - 1) : 0;
        const buffer *bytes = packed(target);
        assert_between((double)bytes->size, 1, (double)block_bytes(target));
        assert_true(block_unpack(bytes->bytes, bytes->size, target, again));
        assert_memory_equal(cells, again, block_bytes(target));
    }
}

TEST(the_bytes_are_those_of_the_format)
{
    memset(cells, 0, sizeof cells);
    cells[300] = 70;
    const uint8_t expected[] = {0, 255, 0, 43, 140, 1, 139, 1, 0, 29, 139, 1, 140, 1};
    const buffer *bytes = packed(TARGET_SURFACE);
    assert_int_equal(bytes->size, sizeof expected);
    assert_memory_equal(bytes->bytes, expected, sizeof expected);
}

TEST(damaged_bytes_are_refused)
{
    const struct {
        uint8_t bytes[12];
        size_t size;
    } damaged[] = {{{0}, 0},
                   {{0}, 1},
                   {{5, 128}, 2},
                   {{255, 255, 255, 255, 255, 1}, 6},
                   {{0, 255, 0, 255, 0, 255, 0, 255, 1}, 9}};
    for (size_t k = 0; k < COUNT_OF(damaged); k++)
        assert_false(block_unpack(damaged[k].bytes, damaged[k].size, TARGET_SURFACE, again));
}
