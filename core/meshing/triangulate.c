/* core/meshing/triangulate.c: right-triangulated irregular networks (Evans et al. 2001).
 *
 * The tile starts as two right triangles. A triangle is halved at the middle of its hypotenuse for
 * as long as the error there, which diamonds_bound gives, is too large. */
#include "core/meshing/triangulate.h"

#include "core/meshing/diamonds.h"
#include "core/vector/planes.h"

typedef struct {
    triangulation job;
    int cells;
    uint32_t stride;
    float *errors; /* A plane. Above the bound, the sample is needed. */
} rtin;

static void keep_outline(const rtin *n, int west, int north, int cells)
{
    size_t stride = n->stride;
    float *corner = n->errors + north * stride + west;
    for (int k = 0; k <= cells; k++)
        corner[k] = corner[cells * stride + k] = corner[k * stride] = corner[k * stride + cells] =
            INFINITY;
}

static uint32_t *put_triangle(uint32_t *to, uint32_t a, uint32_t b, uint32_t c)
{
    to[0] = a, to[1] = b, to[2] = c;
    return to + 3;
}

/* a to b is the hypotenuse. `splits` is how often the triangle can still be halved. */
static uint32_t *descend(const rtin *n, uint32_t *to, uint32_t a, uint32_t b, uint32_t apex,
                         int splits)
{
    for (; splits > 1 && n->errors[(a + b) / 2] > n->job.error_m; splits--) {
        uint32_t middle = (a + b) / 2;
        to = descend(n, to, apex, a, middle, splits - 1);
        a = b, b = apex, apex = middle;
    }
    if (splits > 1)
        return put_triangle(to, a, b, apex);

    /* The last split is the hardest to predict, so it is made without a branch. */
    uint32_t middle = (a + b) / 2, split = n->errors[middle] > n->job.error_m;
    put_triangle(to, apex, a, split ? middle : b);
    put_triangle(to + 3, b, apex, middle);
    return to + 3 + 3 * (size_t)split;
}

static uint32_t *put_grid(const rtin *n, uint32_t *to)
{
    for (uint32_t row = 0; row < n->cells * n->stride; row += n->stride)
        for (uint32_t at = row; at < row + n->cells; at++) {
            to = put_triangle(to, at, at + n->stride, at + 1);
            to = put_triangle(to, at + 1, at + n->stride, at + n->stride + 1);
        }
    return to;
}

/* No triangle crosses the rim of a hole, so its centre tells. */
static uint32_t *drop_holes(const rtin *n, uint32_t *first, const uint32_t *end)
{
    uint32_t *to = first, stride = n->stride;
    for (const uint32_t *c = first; c < end; c += 3)
        if (!in_hole(&n->job, (int)(c[0] % stride + c[1] % stride + c[2] % stride) / 3,
                     (int)(c[0] / stride + c[1] / stride + c[2] / stride) / 3))
            to = put_triangle(to, c[0], c[1], c[2]);
    return to;
}

status triangulate(const triangulation *t, work *w, triangle_list *out)
{
    rtin n = {*t, t->tile.width - 1, .stride = (uint32_t)rect_stride(t->tile)};
    SCRATCH(w, out->corners, 6 * n.cells * n.cells);
    uint32_t *end = out->corners;

    if (t->error_m == 0) {
        end = put_grid(&n, end);
    } else {
        SCRATCH(w, n.errors, rect_size(t->tile));
        plane_set(t->tile, n.errors, 0);
        keep_outline(&n, 0, 0, n.cells);
        for (int j = 0; j + CHUNK_CELLS <= n.cells; j += CHUNK_CELLS)
            for (int i = 0; i + CHUNK_CELLS <= n.cells; i += CHUNK_CELLS)
                if (in_hole(t, i, j))
                    keep_outline(&n, i, j, CHUNK_CELLS);
        DISPATCH(w->isa, diamonds_bound)(t, n.errors);

        uint32_t east = n.cells, south = n.cells * n.stride;
        int splits = 2 * __builtin_ctz((unsigned)n.cells);
        end = descend(&n, end, 0, south + east, east, splits);
        end = descend(&n, end, south + east, 0, south, splits);
    }
    if (t->holes)
        end = drop_holes(&n, out->corners, end);
    out->count = (size_t)(end - out->corners);
    return STATUS_OK;
}
