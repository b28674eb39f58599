/* Each level of the lattice is made from the one before, by splitting each triangle in four
 * (Derzapf et al. 2011).
 *
 * Every edge gets a node at its middle. If a river runs along the edge, that node joins the river.
 * Otherwise it is the source of a new stream, which runs to the neighbour that lets it lie lowest.
 * A source is placed as high as a ridge. Its stream becomes a valley only when that is split in
 * turn, so the ridges stay whole. */
#include "core/layers/drainage/network.h"

#include "core/base/blocks.h"
#include "core/base/hash.h"
#include "core/layers/drainage/laws.h"
#include "core/layers/drainage/outlets.h"
#include "core/layers/drainage/provinces.h"

#define BLOCK_SIDE 8 /* Blocks must start on even rows and columns. */

#define SIDEWAYS 0.25f   /* How far a new node moves towards the far corner of a triangle. */
#define LENGTHWAYS 0.09f /* And along its edge. */
#define EVENING 0.05f    /* How far a node moves towards each neighbour, */
#define ROUNDING 0.14f   /* and towards those on its own river. */
#define COAST_ROUGHNESS 0.9f

/* The `down` of a new node that is on no river, until it has chosen where to drain. */
#define UNROUTED (-2)

/* An edge that a river runs along. Which edges those are is as good as random, so they are listed
 * without a branch as they are split, and joined to their rivers afterwards. */
typedef struct {
    node *middle;
    const node *up, *down;
    float run;
    uint64_t hash;
} river_edge;

typedef struct {
    const drainage *drainage;
    uint64_t seed;
    float brook_meander_m; /* The meander_length at a source. */
    lattice coarse, fine;
    river_edge *next_edge;
} refinement;

static spot doubled(spot s)
{
    return (spot){2 * s.u, 2 * s.row};
}

/* A river's bends are rounded off. Other nodes make room, so that no triangle gets thin. */
static void round_off(const drainage *d, const lattice *sharp, spot s, node *out)
{
    static const float shares[] = {EVENING, EVENING + (ROUNDING - EVENING)};
    *out = *node_at(sharp, s);
    int source = main_source(sharp, s);
    bool is_bend = (source != NO_DIRECTION) & (out->down != NO_DIRECTION);
    offset pull = {0};
    FOR_EACH_DIRECTION (direction) {
        float share = shares[is_bend & ((direction == source) | (direction == out->down))];
        offset way = offset_to(sharp, s, direction);
        pull = (offset){pull.x + way.x * share, pull.z + way.z * share};
    }
    node_move(d, out, pull, 1);
}

static void join_river(const drainage *d, const river_edge *r)
{
    node *middle = r->middle;
    uint64_t hash = hash_mix(r->hash);
    float arriving = r->up->length + r->run / 2;
    middle->down = r->up->down;
    middle->length = r->down->kind == NODE_SEA ? arriving : MIN(arriving, r->down->length);
    middle->phase = lerp(r->down->phase, r->up->phase, 0.4f + 0.2f * hash_unit(hash, 0));
    d->laws->raise_middle(d, middle, r->up, r->down, r->run, hash);
    middle->water_table = is_wet(d, middle) ? middle->height : r->down->water_table;
}

static void set_inland(node *n, float inland, bool at_sea, float run)
{
    n->inland = at_sea ? MIN(inland, -run / 16) : MAX(inland, run / 16);
    if (at_sea) {
        n->kind = NODE_SEA;
        n->height = 0;
        n->down = NO_DIRECTION;
        n->floor = -n->inland / 2;
    }
}

/* Decides whether a new node is land or sea. Between two of a kind it is of that kind, so the sea
 * stays connected. The sea reaches further up a valley than over a ridge. */
static void place_coast(node *middle, const node *a, const node *b, bool on_river, float run,
                        float chance)
{
    bool a_sea = a->kind == NODE_SEA, b_sea = b->kind == NODE_SEA;
    static const float biases[] = {0.1f, -0.15f};
    float inland =
        (a->inland + b->inland) / 2 + (chance - 0.5f + biases[on_river]) * run * COAST_ROUGHNESS;
    set_inland(middle, inland, a_sea == b_sea ? a_sea : inland < 0, run);
}

/* The same by the painting, with a little jitter. A node on a river between two on land stays land,
 * so that the river is not cut. */
static void place_painted_coast(const refinement *r, spot at, const node *a, const node *b,
                                bool on_river, float run, float chance)
{
    const drainage *d = r->drainage;
    double position[2];
    node_position(&r->fine, at, position);
    float inland = d->laws->inland_at(d, position) +
                   (chance - 0.5f) * MIN(run * COAST_ROUGHNESS, d->coast_jitter_m);
    bool is_kept = on_river && a->kind != NODE_SEA && b->kind != NODE_SEA;
    set_inland(node_at(&r->fine, at), inland, inland < 0 && !is_kept, run);
}

static inline __attribute__((always_inline)) void split_edge(refinement *r, spot s, int direction)
{
    const drainage *d = r->drainage;
    const node *a = node_at(&r->coarse, s), *b = node_beside(&r->coarse, s, direction);
    spot at = spot_step(doubled(s), direction);
    uint64_t hash = hash_cell(r->seed, at.u, at.row);
    bool forward = a->down == direction, on_river = forward | (b->down == turned(direction, 3));

    node *n = node_at(&r->fine, at);
    *n = (node){(a->dx + b->dx) / 2,
                (a->dz + b->dz) / 2,
                .height = (a->height + b->height) / 2,
                .steepness = (a->steepness + b->steepness) / 2,
                .ice = (uint8_t)((a->ice + b->ice) / 2),
                .down = UNROUTED};

    /* The node moves towards one of the two triangles beside the edge. Both are worked out, and a
     * random index picks one, which costs less than a branch. */
    offset edge = offset_to(&r->coarse, s, direction);
    offset corners[] = {offset_to(&r->coarse, s, turned(direction, 1)),
                        offset_to(&r->coarse, s, turned(direction, 5))};
    float chance = 2 * hash_unit(hash, 0) - 1, size = fabsf(chance);
    float sideways[] = {size / 2, size * (2 - size)};
    offset corner = corners[chance < 0];
    node_move(d, n, (offset){corner.x - edge.x / 2, corner.z - edge.z / 2},
              sideways[on_river] * SIDEWAYS);
    node_move(d, n, edge, (2 * hash_unit(hash, 1) - 1) * LENGTHWAYS);

    float run = offset_length(edge);
    if (d->is_painted)
        place_painted_coast(r, at, a, b, on_river, run, hash_unit(hash, 2));
    else
        place_coast(n, a, b, on_river, run, hash_unit(hash, 2));
    *r->next_edge = (river_edge){n, forward ? a : b, forward ? b : a, run, hash};
    r->next_edge += on_river & (n->kind != NODE_SEA);
}

static status outlets_create(outlets *o, work *w, rect area, float cell_m)
{
    *o = (outlets){area, cell_m};
    float **planes[] = {&o->dx, &o->dz, &o->floor, &o->height, &o->slope, &o->run};
    uint32_t **integers[] = {&o->jitters[0], &o->jitters[1], &o->direction};
    for (size_t k = 0; k < COUNT_OF(planes); k++)
        SCRATCH(w, *planes[k], rect_size(area));
    for (size_t k = 0; k < COUNT_OF(integers); k++)
        SCRATCH(w, *integers[k], rect_size(area));
    return STATUS_OK;
}

static uint64_t source_hash(const refinement *r, spot s)
{
    return hash_cell(~r->seed, s.u, s.row);
}

/* Allocates the planes in scratch. */
static status find_outlets(const refinement *r, work *w, rect area, outlets *out)
{
    static const float barriers[] = {0, INFINITY};
    float mean_slope = relative_fall(r->drainage, r->fine.cell_m) / r->fine.cell_m;
    outlets o;
    TRY(outlets_create(&o, w, rect_grown(area, 1), r->fine.cell_m));
    FOR_EACH_SPOT (s, o.area) {
        const node *n = node_at(&r->fine, s);
        size_t at = rect_index(o.area, s.u >> 1, s.row);
        uint64_t hash = source_hash(r, s);
        o.dx[at] = n->dx, o.dz[at] = n->dz, o.floor[at] = n->floor;
        o.height[at] = n->height + barriers[n->down == UNROUTED];
        o.slope[at] = source_steepness(n, hash) * mean_slope;
        o.jitters[0][at] = (uint32_t)hash, o.jitters[1][at] = (uint32_t)(hash >> 32);
    }
    DISPATCH(w->isa, outlets_choose)(&o);
    *out = o;
    return STATUS_OK;
}

static void start_stream(const refinement *r, const outlets *o, spot s, node *n)
{
    const drainage *d = r->drainage;
    size_t at = rect_index(o->area, s.u >> 1, s.row);
    const node *below = node_beside(&r->fine, s, (int)o->direction[at]);
    n->down = (int8_t)o->direction[at];
    n->length = MIN(d->laws->head_length * r->fine.cell_m,
                    below->kind == NODE_SEA ? INFINITY : below->length);
    d->laws->raise_source(d, n, below, o->run[at], r->fine.cell_m, source_hash(r, s));
    n->water_table = below->water_table;
    n->phase = below->phase + o->run[at] / r->brook_meander_m;
}

/* Makes the fine lattice, whose new sources drain nowhere yet. */
static status split_edges(refinement *r, work *w, rect parents)
{
    river_edge *edges;
    SCRATCH(w, edges, 3 * rect_size(parents));
    r->next_edge = edges;
    FOR_EACH_SPOT (s, parents) {
        *node_at(&r->fine, doubled(s)) = *node_at(&r->coarse, s);
        split_edge(r, s, 0);
        split_edge(r, s, 1);
        split_edge(r, s, 2);
    }
    for (const river_edge *each = edges; each < r->next_edge; each++)
        join_river(r->drainage, each);
    return STATUS_OK;
}

/* Copies the fine lattice a row at a time, and starts the streams of its sources. */
static status finish_nodes(const refinement *r, work *w, const lattice *result)
{
    const drainage *d = r->drainage;
    outlets o;
    spot *sources;
    TRY(find_outlets(r, w, result->area, &o));
    SCRATCH(w, sources, result->area.width);

    rect row = result->area;
    for (row.height = 1; row.z < result->area.z + result->area.height; row.z++) {
        size_t count = 0;
        FOR_EACH_SPOT (s, row) {
            bool is_source = node_at(&r->fine, s)->down == UNROUTED;
            *node_at(result, s) = d->laws->adjust && !is_source ? d->laws->adjust(d, &r->fine, s)
                                                                : *node_at(&r->fine, s);
            sources[count] = s;
            count += is_source;
        }
        for (size_t k = 0; k < count; k++)
            start_stream(r, &o, sources[k], node_at(result, sources[k]));
    }
    return STATUS_OK;
}

/* Fills one block of a level from the level before: rounds the old nodes, splits the edges, and
 * routes the new sources. Each step reads its neighbours, so the earlier ones cover a wider
 * area. */
static status refine(const void *context, work *w, const grid *out)
{
    const drainage *d = context;
    rect area = out->area;
    rect parents = {area.lod - 1, area.x / 2, area.z / 2, area.width / 2, area.height / 2};
    refinement r = {d, hash_with(d->seed, (uint64_t)area.lod), meander_length(d, 0)};
    lattice sharp;
    TRY(work_spend(w, 150 * rect_size(rect_grown(area, 4))));
    TRY(network_fill(d, w, rect_grown(parents, 3), &sharp));
    TRY(lattice_create(&r.coarse, d, w, rect_grown(parents, 2)));
    TRY(lattice_create(&r.fine, d, w, rect_grown(area, 4)));

    FOR_EACH_SPOT (s, r.coarse.area)
        round_off(d, &sharp, s, node_at(&r.coarse, s));
    TRY(split_edges(&r, w, rect_grown(parents, 1)));
    return finish_nodes(&r, w, &(lattice){area, .nodes = out->planes[0]});
}

status network_fill(const drainage *d, work *w, rect area, lattice *out)
{
    TRY(lattice_create(out, d, w, area));
    if (area.lod == 0)
        return provinces_fill(d, w, out);
    return blocks_fill(w, drainage_key(d, MEMO_NODES, area.lod), BLOCK_SIDE, refine, d,
                       &(grid){area, sizeof(node), 1, {out->nodes}});
}

rect network_around(const drainage *d, int level, rect samples, float margin_m)
{
    float cell_m = cell_size(d, level);
    rect nodes = rect_at_lod(samples, d->trunk_lod - level);
    nodes.lod = level;
    return rect_grown(nodes, (int)((d->max_drift * d->trunk_m + margin_m) / cell_m) + 1);
}
