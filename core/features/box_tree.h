/* core/features/box_tree.h: a fixed set of boxes, and which of them meet another. Immutable. */
#pragma once
#include "core/base/pool.h"
#include "core/base/status.h"
#include "core/features/plan.h"

/* A binary heap of bounds, from nodes[1]. Its last `count` nodes are the boxes themselves. */
typedef struct {
    bounds2 *nodes;
    uint32_t *numbers; /* Of each of those. */
    size_t count;
} box_tree;

/* There must be at least one. */
status box_tree_build(box_tree *out, pool *memory, const bounds2 *boxes, size_t count);

/* Returns how many meet the box, and writes their numbers in rising order unless `out` is NULL. */
size_t box_tree_find(const box_tree *tree, bounds2 box, uint32_t *out);
