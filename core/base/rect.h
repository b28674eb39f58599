/* core/base/rect.h: rectangles of samples, and the layout of planes over them.
 *
 * Sample (i, j) of a lod lies at x = i * s, z = j * s, where s = spacing * 2^lod. A plane holds one
 * value a sample: (i, j) is at [(j - z) * rect_stride + (i - x)]. Rows are padded to whole vectors
 * of the widest kind, so kernels have no tails. Padding may hold anything. */
#pragma once
#include "core/base/numbers.h"

#define MAX_LOD 16
#define MAX_LANES 16
#define CHUNK_CELLS 32                 /* Along each side of a chunk of the volume. */
#define WORLD_REACH ((int64_t)1 << 31) /* In lod-0 samples, each way from the origin. */

typedef struct {
    int lod;
    int64_t x, z;
    int width, height;
} rect;

static inline size_t rect_stride(rect r)
{
    return round_up((size_t)r.width, MAX_LANES);
}

/* Values in a plane, padding included. */
static inline size_t rect_size(rect r)
{
    return rect_stride(r) * (size_t)r.height;
}

static inline size_t rect_index(rect r, int64_t i, int64_t j)
{
    return (size_t)(j - r.z) * rect_stride(r) + (size_t)(i - r.x);
}

static inline rect rect_grown(rect r, int margin)
{
    return (rect){r.lod, r.x - margin, r.z - margin, r.width + 2 * margin, r.height + 2 * margin};
}

/* From the first sample to the last, both included. */
static inline rect rect_between(int lod, int64_t x0, int64_t z0, int64_t x1, int64_t z1)
{
    return (rect){lod, x0, z0, (int)(x1 - x0 + 1), (int)(z1 - z0 + 1)};
}

/* The samples of another lod at the corners of all its cells that hold a sample of r. */
static inline rect rect_at_lod(rect r, int lod)
{
    int64_t from = (int64_t)1 << r.lod;
    return rect_between(lod, r.x * from >> lod, r.z * from >> lod,
                        ((r.x + r.width - 1) * from >> lod) + 1,
                        ((r.z + r.height - 1) * from >> lod) + 1);
}

/* The samples of lod 0 in the cells that start at the samples of r. */
static inline rect rect_cells(rect r)
{
    int step = 1 << r.lod;
    return (rect){0, r.x * step, r.z * step, r.width * step, r.height * step};
}

/* Its width or height is 0 if they have nothing in common. */
static inline rect rect_common(rect a, rect b)
{
    int64_t x = MAX(a.x, b.x), z = MAX(a.z, b.z);
    return (rect){a.lod, x, z, (int)MAX(0, MIN(a.x + a.width, b.x + b.width) - x),
                  (int)MAX(0, MIN(a.z + a.height, b.z + b.height) - z)};
}

/* The aligned squares of `side` samples that hold the area, by their indices. */
static inline rect rect_blocks(rect r, int side)
{
    return rect_between(r.lod, floor_div(r.x, side), floor_div(r.z, side),
                        floor_div(r.x + r.width - 1, side), floor_div(r.z + r.height - 1, side));
}
