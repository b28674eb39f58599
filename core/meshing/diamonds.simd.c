/* core/meshing/diamonds.simd.c: true error bounds for a hierarchy of right triangles.
 *
 * Each sample is the middle of one hypotenuse, which a diamond of two triangles shares. From the
 * smallest diamonds up, each gets a bound on its error: the miss at its middle plus the worst of
 * its halves' bounds. Only where that is too much, but might not be, are all of its samples
 * measured. */
#include "core/meshing/diamonds.h"
#include "core/vector/vector.h"

typedef struct {
    const float *heights;
    float *errors;
    ptrdiff_t stride;
    int cells;
    float limit;
} error_grid;

INLINE vfloat miss_between(const float *h, ptrdiff_t along)
{
    return vabs(vload(h) - (vload(h + along) + vload(h - along)) * 0.5f);
}

/* Three quarters of all diamonds reach one sample each way. They hold no samples but their own
 * middle and those of their halves, so the worst of those misses is their exact error. */
static void bound_smallest(error_grid l)
{
    vint odd = (vlanes() & 1) != 0;
    for (int z = 1; z < l.cells; z++)
        for (ptrdiff_t row = z * l.stride, at = row; at < row + l.cells; at += LANES) {
            vfloat miss = miss_between(l.heights + at, z & 1 ? l.stride : 1);
            vstore(l.errors + at, vload(l.errors + at) + vwhere(z & 1 ? ~odd : odd, miss));
        }

    /* The squares start at x = 1, so that nothing before the plane is read. */
    for (int z = 1; z < l.cells; z += 2) {
        vint rising = ((vlanes() ^ (uint32_t)z) & 2) != 0;
        for (ptrdiff_t row = z * l.stride, at = row + 1; at < row + l.cells; at += LANES) {
            const float *h = l.heights + at;
            float *e = l.errors + at;
            vfloat miss =
                vselect(rising, miss_between(h, l.stride - 1), miss_between(h, l.stride + 1));
            vfloat halves = vmax(vmax(vload(e - 1), vload(e + 1)),
                                 vmax(vload(e - l.stride), vload(e + l.stride)));
            vstore(e, vload(e) + vwhere(~odd, vmax(miss, halves)));
        }
    }
}

/* (ux, uz) leads from the middle to one end of the hypotenuse. */
INLINE float measure_diamond(error_grid l, ptrdiff_t middle, int ux, int uz)
{
    const float *h = l.heights + middle;
    ptrdiff_t along = uz * l.stride + ux, across = ux * l.stride - uz;
    int reach = MAX(ux, uz), inner = reach - !(ux && uz); /* A pointed row holds just a corner. */
    float level = (h[along] + h[-along]) / 2, tilt = h[along] - level;
    float left = h[across] - level, right = h[-across] - level;
    float per_length2 = 1 / (float)(ux * ux + uz * uz);
    float step_x = (float)ux * per_length2, step_z = (float)uz * per_length2;
    vfloat worst = vall(0);

    for (int first = -inner; first <= inner; first += LANES) {
        vfloat x = vto_float((vint)vlanes() + first);
        vfloat on = x * step_x - (float)inner * step_z, side = -x * step_z - (float)inner * step_x;
        for (int z = -inner; z <= inner; z++, on += step_z, side += step_x) {
            vfloat aside = vabs(side);
            vfloat guess = level + on * tilt + aside * vselect(side > 0, vall(left), vall(right));
            vfloat miss = vabs(vload(h + z * l.stride + first) - guess);
            worst = vmax(worst, vwhere(vabs(on) + aside <= 1, miss));
        }
    }
    float most = 0;
#pragma GCC unroll 16
    for (int lane = 0; lane < LANES; lane++)
        most = MAX(most, worst[lane]);
    return most;
}

/* `a` and `b` lead to the middles of the halves, each both ways. */
INLINE void bound_diamond(error_grid l, ptrdiff_t middle, int ux, int uz, ptrdiff_t a, ptrdiff_t b)
{
    const float *h = l.heights + middle;
    float *e = l.errors + middle;
    ptrdiff_t along = uz * l.stride + ux;
    float miss = fabsf(h[0] - (h[along] + h[-along]) / 2);
    float halves = MAX(MAX(e[a], e[-a]), MAX(e[b], e[-b]));
    bool in_doubt = (miss + halves > l.limit) & (MAX(miss, halves) <= l.limit);
    *e += in_doubt ? measure_diamond(l, middle, ux, uz) : miss + halves;
}

/* The diamonds that reach `s` samples each way. */
INLINE void bound_size(error_grid l, int s)
{
    ptrdiff_t a = s / 2 * (l.stride + 1), b = s / 2 * (l.stride - 1);
    for (int z = s; z < l.cells; z += 2 * s)
        for (int x = 2 * s; x < l.cells; x += 2 * s)
            bound_diamond(l, z * l.stride + x, 0, s, a, b);
    for (int z = 2 * s; z < l.cells; z += 2 * s)
        for (int x = s; x < l.cells; x += 2 * s)
            bound_diamond(l, z * l.stride + x, s, 0, a, b);
    for (int z = s; z < l.cells; z += 2 * s)
        for (int x = s; x < l.cells; x += 2 * s)
            bound_diamond(l, z * l.stride + x, s, (x ^ z) & 2 * s ? -s : s, s, s * l.stride);
}

void KERNEL(diamonds_bound)(const triangulation *t, float *errors)
{
    error_grid l = {t->heights, errors, (ptrdiff_t)rect_stride(t->tile), t->tile.width - 1,
                    t->error_m};
    bound_smallest(l);
    bound_size(l, 2); /* On its own, as a constant size makes the commonest case fast. */
    for (int s = 4; s < l.cells; s *= 2)
        bound_size(l, s);
}
