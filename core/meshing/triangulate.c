/* core/meshing/triangulate.c: right-triangulated irregular networks (Evans et al. 2001).
 *
 * Each sample is the middle of one hypotenuse, which a diamond of two triangles shares. From the
 * smallest diamonds up, each gets a bound on its error: the miss at its middle plus the worst of
 * its halves' bounds. Only where that is too much, but might not be, are all of its samples
 * measured. */
#include "core/meshing/triangulate.h"

#include "core/vector/planes.h"

typedef struct {
    triangulation job;
    int cells;
    ptrdiff_t stride;
    float *errors; /* A plane. Above the bound, the sample is needed. */
    uint32_t *next;
} network;

/* (ux, uz) leads from the middle to one end of the hypotenuse. */
static float measure_diamond(const network *n, ptrdiff_t middle, int ux, int uz)
{
    const float *h = n->job.heights + middle;
    ptrdiff_t along = uz * n->stride + ux, across = ux * n->stride - uz;
    int reach = MAX(ux, uz), square = ux && uz;
    float per_length2 = 1 / (float)(ux * ux + uz * uz), level = (h[along] + h[-along]) / 2;
    float tilt = (h[along] - level) * per_length2;
    float left = (h[across] - level) * per_length2, right = (h[-across] - level) * per_length2,
          worst = 0;

    for (int z = -reach; z <= reach && worst <= n->job.error_m; z++) {
        int half_width = square ? reach : reach - (z < 0 ? -z : z);
        for (int x = -half_width; x <= half_width; x++) {
            float side = (float)(z * ux - x * uz);
            float guess = level + (float)(x * ux + z * uz) * tilt + MAX(side, 0) * left +
                          MAX(-side, 0) * right;
            worst = MAX(worst, fabsf(h[z * n->stride + x] - guess));
        }
    }
    return worst;
}

/* `a` and `b` lead to the middles of the halves, each both ways; 0 if there are none. */
static inline void bound_diamond(const network *n, ptrdiff_t middle, int ux, int uz, ptrdiff_t a,
                                 ptrdiff_t b)
{
    const float *h = n->job.heights + middle;
    float *e = n->errors + middle, limit = n->job.error_m;
    ptrdiff_t along = uz * n->stride + ux;
    float miss = fabsf(h[0] - (h[along] + h[-along]) / 2);
    float halves = a ? MAX(MAX(e[a], e[-a]), MAX(e[b], e[-b])) : 0;

    if ((miss + halves > limit) & (MAX(miss, halves) <= limit))
        *e += measure_diamond(n, middle, ux, uz);
    else
        *e += miss + halves;
}

static void bound_all(const network *n)
{
    int cells = n->cells;
    ptrdiff_t stride = n->stride;

    for (int s = 1; s < cells; s *= 2) {
        ptrdiff_t a = s / 2 * (stride + 1), b = s / 2 * (stride - 1);
        for (int z = s; z < cells; z += 2 * s)
            for (int x = 2 * s; x < cells; x += 2 * s)
                bound_diamond(n, z * stride + x, 0, s, a, b);
        for (int z = 2 * s; z < cells; z += 2 * s)
            for (int x = s; x < cells; x += 2 * s)
                bound_diamond(n, z * stride + x, s, 0, a, b);
        for (int z = s; z < cells; z += 2 * s)
            for (int x = s; x < cells; x += 2 * s)
                bound_diamond(n, z * stride + x, s, (x ^ z) & 2 * s ? -s : s, s, s * stride);
    }
}

static void keep_outline(const network *n, int west, int north, int cells)
{
    float *corner = n->errors + north * n->stride + west;
    for (int k = 0; k <= cells; k++)
        corner[k] = corner[cells * n->stride + k] = corner[k * n->stride] =
            corner[k * n->stride + cells] = INFINITY;
}

static void add_triangle(network *n, ptrdiff_t a, ptrdiff_t b, ptrdiff_t c)
{
    if (n->job.holes && in_hole(&n->job, (int)(a % n->stride + b % n->stride + c % n->stride) / 3,
                                (int)(a / n->stride + b / n->stride + c / n->stride) / 3))
        return;
    n->next[0] = (uint32_t)a, n->next[1] = (uint32_t)b, n->next[2] = (uint32_t)c;
    n->next += 3;
}

/* a to b is the hypotenuse. `splits` is how often the triangle can still be halved. */
static void descend(network *n, ptrdiff_t a, ptrdiff_t b, ptrdiff_t apex, int splits)
{
    for (; splits > 0 && n->errors[(a + b) / 2] > n->job.error_m; splits--) {
        ptrdiff_t middle = (a + b) / 2;
        descend(n, apex, a, middle, splits - 1);
        a = b, b = apex, apex = middle;
    }
    add_triangle(n, a, b, apex);
}

static void add_grid(network *n)
{
    for (ptrdiff_t row = 0; row < n->cells * n->stride; row += n->stride)
        for (ptrdiff_t at = row; at < row + n->cells; at++) {
            add_triangle(n, at, at + n->stride, at + 1);
            add_triangle(n, at + 1, at + n->stride, at + n->stride + 1);
        }
}

status triangulate(const triangulation *t, work *w, triangle_list *out)
{
    network n = {*t, t->tile.width - 1, .stride = (ptrdiff_t)rect_stride(t->tile)};
    SCRATCH(w, out->corners, 6 * n.cells * n.cells);
    n.next = out->corners;

    if (t->error_m == 0) {
        add_grid(&n);
    } else {
        SCRATCH(w, n.errors, rect_size(t->tile));
        plane_set(t->tile, n.errors, 0);
        keep_outline(&n, 0, 0, n.cells);
        for (int j = 0; j + COLUMN_CELLS <= n.cells; j += COLUMN_CELLS)
            for (int i = 0; i + COLUMN_CELLS <= n.cells; i += COLUMN_CELLS)
                if (in_hole(t, i, j))
                    keep_outline(&n, i, j, COLUMN_CELLS);
        bound_all(&n);

        ptrdiff_t east = n.cells, south = n.cells * n.stride;
        int splits = 2 * __builtin_ctz((unsigned)n.cells);
        descend(&n, 0, south + east, east, splits);
        descend(&n, south + east, 0, south, splits);
    }
    out->count = (size_t)(n.next - out->corners);
    return STATUS_OK;
}
