#include "core/products/formats/huffman.h"

#include <string.h>

#include "core/base/numbers.h"

/* A leaf is a count above a symbol, so that leaves sort by count. */
enum { SYMBOL_BITS = 9, SYMBOL_MASK = (1 << SYMBOL_BITS) - 1 };

/* A radix sort: qsort would take longer than all the rest of this file. */
static void sort_leaves(uint32_t *leaves, int count)
{
    enum { DIGIT_BITS = 6, DIGITS = 1 << DIGIT_BITS };
    uint32_t sorted[HUFFMAN_MAX_SYMBOLS], any = 0;
    for (int i = 0; i < count; i++)
        any |= leaves[i];

    for (int shift = SYMBOL_BITS; shift < 32 && any >> shift; shift += DIGIT_BITS) {
        int starts[DIGITS + 1] = {0};
        for (int i = 0; i < count; i++)
            starts[(leaves[i] >> shift) % DIGITS + 1]++;
        for (int digit = 1; digit < DIGITS; digit++)
            starts[digit] += starts[digit - 1];
        for (int i = 0; i < count; i++)
            sorted[starts[(leaves[i] >> shift) % DIGITS]++] = leaves[i];
        memcpy(leaves, sorted, (size_t)count * sizeof *leaves);
    }
}

/* Counts the leaves at each depth of Huffman's tree, with those that lie deeper at max_length.
 * Branches are made in order of weight, so the lightest node heads one of two queues. */
static void count_lengths(int *per_length, const uint32_t *leaves, int count, int max_length)
{
    uint32_t weights[HUFFMAN_MAX_SYMBOLS];
    int parents[HUFFMAN_MAX_SYMBOLS], depths[HUFFMAN_MAX_SYMBOLS], own_leaves[HUFFMAN_MAX_SYMBOLS];
    int root = count - 2;

    for (int made = 0, leaf = 0, branch = 0; made <= root; made++) {
        uint32_t weight = 0;
        int first_leaf = leaf;
        for (int child = 0; child < 2; child++)
            if (branch == made || (leaf < count && leaves[leaf] >> SYMBOL_BITS <= weights[branch]))
                weight += leaves[leaf++] >> SYMBOL_BITS;
            else {
                parents[branch] = made;
                weight += weights[branch++];
            }
        weights[made] = weight;
        own_leaves[made] = leaf - first_leaf;
    }
    for (int branch = root; branch >= 0; branch--) {
        depths[branch] = branch == root ? 0 : depths[parents[branch]] + 1;
        per_length[MIN(depths[branch] + 1, max_length)] += own_leaves[branch];
    }
}

/* Leaves that were lifted to max_length leave too many codes for their lengths. Each step moves
 * the deepest leaf that can go down, and one of the longest becomes its sibling. */
static void make_room(int *per_length, int max_length)
{
    int excess = -(1 << max_length);
    for (int length = 1; length <= max_length; length++)
        excess += per_length[length] << (max_length - length);

    for (; excess > 0; excess--) {
        int length = max_length - 1;
        while (!per_length[length])
            length--;
        per_length[length]--;
        per_length[length + 1] += 2;
        per_length[max_length]--;
    }
}

static uint16_t reverse(unsigned bits, int length)
{
    bits = (bits & 0x5555) << 1 | (bits >> 1 & 0x5555);
    bits = (bits & 0x3333) << 2 | (bits >> 2 & 0x3333);
    bits = (bits & 0x0f0f) << 4 | (bits >> 4 & 0x0f0f);
    return (uint16_t)(__builtin_bswap16((uint16_t)bits) >> (16 - length));
}

void huffman_build(huffman_code *codes, const uint32_t *counts, int symbols, int max_length)
{
    uint32_t leaves[HUFFMAN_MAX_SYMBOLS];
    int count = 0;

    /* Most symbols of a sampled block count 1, and those need no sorting. */
    for (int s = 0; s < symbols; s++) {
        leaves[count] = 1 << SYMBOL_BITS | s;
        count += counts[s] == 1;
    }
    int ones = count;
    for (int s = 0; s < symbols; s++)
        if (counts[s] > 1)
            leaves[count++] = counts[s] << SYMBOL_BITS | s;
    sort_leaves(leaves + ones, count - ones);
    for (int s = 0; count < 2; s++)
        if (!counts[s])
            leaves[count++] = s;

    int per_length[HUFFMAN_MAX_LENGTH + 1] = {0};
    count_lengths(per_length, leaves, count, max_length);
    make_room(per_length, max_length);

    /* The rarest symbols get the longest codes. RFC 1951, 3.2.2, gives the bits. */
    unsigned next[HUFFMAN_MAX_LENGTH + 1] = {0};
    memset(codes, 0, (size_t)symbols * sizeof *codes);
    for (int length = 1; length <= max_length; length++)
        next[length] = (next[length - 1] + per_length[length - 1]) << 1;
    for (int leaf = 0, length = max_length; leaf < count; leaf++) {
        while (!per_length[length])
            length--;
        per_length[length]--;
        codes[leaves[leaf] & SYMBOL_MASK].length = (uint8_t)length;
    }
    for (huffman_code *code = codes; code < codes + symbols; code++)
        if (code->length)
            code->bits = reverse(next[code->length]++, code->length);
}
