/* A packed R-tree: boxes are sorted along a Z-order curve, and neighbours are paired upwards. */
#include "core/features/box_tree.h"

#include <stdlib.h>

typedef struct {
    uint64_t order;
    uint32_t number;
} ranked_box;

static uint64_t z_order(bounds2 box, bounds2 all)
{
    double scale = UINT32_MAX / (1 + MAX(all.east - all.west, all.south - all.north));
    uint64_t x = (uint64_t)((box.west - all.west) * scale);
    uint64_t z = (uint64_t)((box.north - all.north) * scale), order = 0;
    for (int bit = 0; bit < 32; bit++)
        order |= (x >> bit & 1) << 2 * bit | (z >> bit & 1) << (2 * bit + 1);
    return order;
}

static int by_order(const void *left, const void *right)
{
    uint64_t a = ((const ranked_box *)left)->order, b = ((const ranked_box *)right)->order;
    return (a > b) - (a < b);
}

status box_tree_build(box_tree *out, pool *memory, const bounds2 *boxes, size_t count)
{
    *out = (box_tree){pool_alloc(memory, 2 * count * sizeof *out->nodes),
                      pool_alloc(memory, count * sizeof *out->numbers), count};
    ranked_box *ranked = out->nodes && out->numbers ? malloc(count * sizeof *ranked) : NULL;
    if (!ranked)
        return STATUS_NO_MEMORY;

    bounds2 all = boxes[0];
    for (size_t k = 1; k < count; k++)
        all = bounds_around(all, boxes[k]);
    for (size_t k = 0; k < count; k++)
        ranked[k] = (ranked_box){z_order(boxes[k], all), (uint32_t)k};
    qsort(ranked, count, sizeof *ranked, by_order);

    for (size_t k = 0; k < count; k++)
        out->nodes[count + k] = boxes[out->numbers[k] = ranked[k].number];
    for (size_t k = count - 1; k > 0; k--)
        out->nodes[k] = bounds_around(out->nodes[2 * k], out->nodes[2 * k + 1]);
    free(ranked);
    return STATUS_OK;
}

static size_t find_under(const box_tree *tree, size_t node, bounds2 box, uint32_t *out,
                         size_t found)
{
    if (!bounds_meet(tree->nodes[node], box))
        return found;
    if (node < tree->count)
        return find_under(tree, 2 * node + 1, box, out,
                          find_under(tree, 2 * node, box, out, found));
    if (out)
        out[found] = tree->numbers[node - tree->count];
    return found + 1;
}

static int by_number(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

size_t box_tree_find(const box_tree *tree, bounds2 box, uint32_t *out)
{
    size_t found = tree->count ? find_under(tree, 1, box, out, 0) : 0;
    if (out)
        qsort(out, found, sizeof *out, by_number);
    return found;
}
