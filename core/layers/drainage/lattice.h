/* core/layers/drainage/lattice.h: the lattice of triangles whose edges the rivers run along. */
#pragma once
#include <string.h>

#include "core/base/hash.h"
#include "core/layers/drainage/drainage.h"

typedef enum { NODE_LAND, NODE_LAKE, NODE_SEA } node_kind;

#define NO_DIRECTION (-1)

/* Added to the layer's seed, so that these two draw independent random numbers. */
enum { SEED_PROVINCES = 100, SEED_TRUNKS };

typedef struct {
    float dx, dz;      /* From its lattice point. */
    float height;      /* Of its water; 0 at sea. */
    float length;      /* Of the river upstream, as a measure of the area that it drains. */
    float steepness;   /* Of the hillsides here. */
    float inland;      /* Roughly the distance to the coast; negative at sea. */
    float floor;       /* How far level ground, or a lake, reaches from it. */
    float water_table; /* The height of the first river, lake or sea that it drains to. */
    float phase;       /* How many meanders lie between it and the sea. */
    uint8_t ice;       /* How much glaciers have shaped its valley, up to 255. */
    int8_t down;       /* The direction in which it drains, or NO_DIRECTION. */
    uint8_t kind;      /* node_kind */
} node;

/* A lattice point. Rows are one cell apart, and u counts half cells: it is even in even rows. */
typedef struct {
    int64_t u, row;
} spot;

#define DIRECTIONS 6

#define FOR_EACH_DIRECTION(direction) \
    _Pragma("GCC unroll 6") for (int direction = 0; direction < DIRECTIONS; direction++)

static inline spot spot_step(spot s, int direction)
{
    static const int8_t steps[DIRECTIONS][2] = {{2, 0},  {1, 1},   {-1, 1},
                                                {-2, 0}, {-1, -1}, {1, -1}};
    return (spot){s.u + steps[direction][0], s.row + steps[direction][1]};
}

/* Clockwise, as seen from above. Three sixths give the opposite direction. */
static inline int turned(int direction, int sixths)
{
    return (direction + sixths) % DIRECTIONS;
}

/* Whether the level before has this point too. Works on integers and on vectors. */
#define IS_OLD(u, row) ((((row)&1) | (((u) + (row)) & 3)) == 0)

static inline bool is_old(spot s)
{
    return IS_OLD(s.u, s.row);
}

/* A plane of the nodes of one level. Column i of the area holds u = 2i or 2i + 1. */
typedef struct {
    rect area; /* Its lod is the level. */
    float cell_m;
    double exact_cell_m; /* For positions: far out, a float's error comes to whole cells. */
    node *nodes;
    ptrdiff_t steps[2][DIRECTIONS]; /* To each neighbour, from an even row and an odd one. */
} lattice;

static inline spot spot_at(int64_t column, int64_t row)
{
    return (spot){2 * column + (row & 1), row};
}

#define FOR_EACH_SPOT(s, area)                                             \
    for (int64_t row_ = (area).z; row_ < (area).z + (area).height; row_++) \
        for (spot s = spot_at((area).x, row_); s.u >> 1 < (area).x + (area).width; s.u += 2)

static inline node *node_at(const lattice *l, spot s)
{
    return l->nodes + rect_index(l->area, s.u >> 1, s.row);
}

/* Of the node at an index of the plane. */
static inline spot spot_of(const lattice *l, int index)
{
    int stride = (int)rect_stride(l->area);
    return spot_at(l->area.x + index % stride, l->area.z + index / stride);
}

static inline int index_of(const lattice *l, spot s)
{
    return (int)rect_index(l->area, s.u >> 1, s.row);
}

static inline node *node_beside(const lattice *l, spot s, int direction)
{
    return node_at(l, s) + l->steps[s.row & 1][direction];
}

/* Of a node that drains. */
static inline int down_from(const lattice *l, spot s)
{
    return (uint8_t)node_at(l, s)->down;
}

static inline node *node_below(const lattice *l, spot s)
{
    return node_beside(l, s, down_from(l, s));
}

typedef struct {
    float x, z;
} offset;

/* From the node at s to its neighbour. */
static inline offset offset_to(const lattice *l, spot s, int direction)
{
    const node *from = node_at(l, s), *to = node_beside(l, s, direction);
    spot step = spot_step((spot){0}, direction);
    return (offset){(float)step.u * l->cell_m / 2 + (to->dx - from->dx),
                    (float)step.row * l->cell_m + (to->dz - from->dz)};
}

static inline float offset_length(offset o)
{
    return sqrtf(o.x * o.x + o.z * o.z);
}

/* The length of the edge from the node at s to its neighbour. */
static inline float run_to(const lattice *l, spot s, int direction)
{
    return offset_length(offset_to(l, s, direction));
}

static inline void node_position(const lattice *l, spot s, double position[2])
{
    position[0] = (double)s.u * (l->exact_cell_m / 2) + node_at(l, s)->dx;
    position[1] = (double)s.row * l->exact_cell_m + node_at(l, s)->dz;
}

/* Moves it by `share` of an offset, but no further than max_drift from its lattice point. */
static inline void node_move(const drainage *d, node *n, offset by, float share)
{
    float limit = d->max_drift * d->trunk_m;
    float dx = MAX(n->dx + by.x * share, -limit), dz = MAX(n->dz + by.z * share, -limit);
    n->dx = MIN(dx, limit);
    n->dz = MIN(dz, limit);
}

static inline uint64_t trunk_hash(const drainage *d, spot s)
{
    return hash_cell(d->seed + SEED_TRUNKS, s.u, s.row);
}

static inline uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* The direction of the longest river that drains to s, or NO_DIRECTION. Of equals, the first wins.
 * A branch here would be mispredicted, so each river gets an integer rank: lengths are never
 * negative, and so sort as their bits do. */
static inline int main_source(const lattice *l, spot s)
{
    uint64_t best = 0;
    FOR_EACH_DIRECTION (direction) {
        const node *n = node_beside(l, s, direction);
        uint64_t rank = (uint64_t)bits_of(n->length) << 8 | (uint64_t)(DIRECTIONS - direction);
        rank &= -(uint64_t)(n->down == turned(direction, 3));
        best = MAX(best, rank);
    }
    return best ? DIRECTIONS - (int)(best & 255) : NO_DIRECTION;
}

/* Allocates nodes in scratch, and leaves them unset. */
status lattice_create(lattice *out, const drainage *d, work *w, rect area);
