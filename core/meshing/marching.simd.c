/* core/meshing/marching.simd.c: marching cubes over rows of sign bits.
 *
 * A row of samples is one word, so a few logical operations find the edges and cells that the
 * surface crosses, and all the others cost nothing. */
#include "core/meshing/marching.h"
#include "core/vector/vector.h"

#define SAMPLES (CHUNK_CELLS + 1)
#define ROW MARCHING_ROW
#define LAYER MARCHING_LAYER
#define CELL_BITS ((1ull << CHUNK_CELLS) - 1)

#ifdef __OPTIMIZE_SIZE__ /* As in the WebAssembly module. */
#define UNROLL
#else
#define UNROLL _Pragma("GCC unroll 9")
#endif

typedef VECTOR_OF(float, 4) quad;

/* The samples of one horizontal layer: which are solid, and the vertices beside them. */
typedef struct {
    uint64_t solid[SAMPLES];
    uint32_t vertices[3][SAMPLES][SAMPLES]; /* On the edge from each sample along x, z and y. */
} slab;

static const ptrdiff_t steps[3] = {1, ROW, LAYER};

#define FOR_EACH_BIT(bit, word)                                                                 \
    for (uint64_t rest_ = (word), bit; rest_ && (bit = (uint64_t)__builtin_ctzll(rest_), true); \
         rest_ &= rest_ - 1)

static void find_signs(const float *layer, slab *s)
{
    for (int z = 0; z < SAMPLES; z++) {
        const float *row = layer + z * ROW;
        uint64_t solid = (uint64_t)(row[CHUNK_CELLS] > 0) << CHUNK_CELLS;
        for (int x = 0; x < CHUNK_CELLS; x += LANES)
            solid |= (uint64_t)vbits(vload(row + x) > 0) << x;
        s->solid[z] = solid;
    }
}

INLINE quad towards_air(const float *d)
{
    return (quad){d[-1], d[-LAYER], d[-ROW]} - (quad){d[1], d[LAYER], d[ROW]};
}

INLINE void add_vertices(const mesh_field *voxels, ptrdiff_t row, uint64_t crossed, int axis,
                         quad start, float spacing_m, uint32_t *numbers, mesh *m)
{
    const quad way = {axis == 0, axis == 2, axis == 1};
    mesh_vertex *v = m->vertices + m->vertex_count;

    FOR_EACH_BIT (x, crossed) {
        const float *from = voxels->density + row + x, *to = from + steps[axis];
        const float *shape = voxels->blunted + row + x;
        float t = marching_crossing(shape[0], shape[steps[axis]]);
        quad normal = towards_air(from) * (1 - t) + towards_air(to) * t, square = normal * normal;
        float length2 = square[0] + square[1] + square[2];
        normal = length2 > 1e-20f ? normal * (1 / sqrtf(length2)) : *shape > 0 ? way : -way;

        /* Each store's fourth number lands on the next member, which is written after it. */
        quad position = (start + (quad){(float)(int)x} + way * t) * spacing_m;
        memcpy((char *)v + offsetof(mesh_vertex, position), &position, sizeof position);
        memcpy((char *)v + offsetof(mesh_vertex, normal), &normal, sizeof normal);
        numbers[x] = (uint32_t)(v++ - m->vertices);
    }
    m->vertex_count = (size_t)(v - m->vertices);
}

static void add_triangles(const cube_case cases[256], const slab *low, const slab *high, mesh *m)
{
    const uint32_t *edges[CUBE_EDGE_NUMBERS];
    for (int e = 0; e < CUBE_EDGE_NUMBERS; e++)
        edges[e] = &(e & 4 ? high : low)->vertices[e >> 3][e >> 1 & 1][e & 1];
    uint32_t *next = m->indices + m->index_count;

    for (int z = 0; z < CHUNK_CELLS; z++) {
        uint64_t a = low->solid[z], b = low->solid[z + 1], c = high->solid[z],
                 d = high->solid[z + 1];
        uint64_t any = a | b | c | d, all = a & b & c & d;

        FOR_EACH_BIT (x, (any | any >> 1) & ~(all & all >> 1) & CELL_BITS) {
            const cube_case *found =
                &cases[(a >> x & 3) | (b >> x & 3) << 2 | (c >> x & 3) << 4 | (d >> x & 3) << 6];
            size_t at = (size_t)z * SAMPLES + (size_t)x;

            /* Most cells have up to three triangles. Writing that many saves guessing how many. */
            UNROLL
            for (int k = 0; k < 9; k++)
                next[k] = edges[found->edges[k]][at];
            for (int k = 9; k < found->count; k++)
                next[k] = edges[found->edges[k]][at];
            next += found->count;
        }
    }
    m->index_count = (size_t)(next - m->indices);
}

void KERNEL(march)(const cube_case cases[256], const mesh_field *source, float spacing_m, mesh *out)
{
    const mesh_field voxels = *source;
    int below = voxels.samples.layers - SAMPLES - 1;
    slab slabs[2];
    for (int y = 0; y < SAMPLES; y++) {
        ptrdiff_t layer = (y + below) * LAYER + ROW + 1;
        slab *high = &slabs[y & 1], *low = &slabs[~y & 1];
        find_signs(voxels.blunted + layer, high);

        for (int z = 0; z < SAMPLES; z++) {
            ptrdiff_t row = layer + z * ROW;
            uint64_t solid = high->solid[z];
            const uint64_t crossed[3] = {(solid ^ solid >> 1) & CELL_BITS,
                                         z < CHUNK_CELLS ? solid ^ high->solid[z + 1] : 0,
                                         y > 0 ? solid ^ low->solid[z] : 0};
            UNROLL
            for (int axis = 0; axis < 3; axis++) {
                int down = axis == 2; /* Upright edges start in the layer below. */
                if (crossed[axis])
                    add_vertices(&voxels, row - down * LAYER, crossed[axis], axis,
                                 (quad){0, (float)(y - down), (float)z}, spacing_m,
                                 (down ? low : high)->vertices[axis][z], out);
            }
        }
        if (y > 0)
            add_triangles(cases, low, high, out);
    }
}
