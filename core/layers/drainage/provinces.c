/* Where a river runs depends on all the land that it could drain, so the world is cut into
 * provinces that no trunk leaves, and each is solved whole. They are the Voronoi cells of a lattice
 * that is jittered so little that their corners stay blunt, which keeps each one's nodes connected.
 */
#include "core/layers/drainage/provinces.h"

#include <string.h>

#include "core/base/hash.h"
#include "core/layers/drainage/continents.h"
#include "core/layers/drainage/laws.h"

#define PROVINCE_CELLS 26
#define PROVINCE_JITTER 3 /* In cells. */

/* In cells from a province's lattice point: 21 hold the province, and 2 more its coasts. */
#define PROVINCE_REACH 23
#define WINDOW (2 * PROVINCE_REACH + 1)
#define STRIDE ((WINDOW + MAX_LANES - 1) / MAX_LANES * MAX_LANES)
#define NODE_JITTER 0.27f
#define PASSES 2

enum { SEED_CENTRES = 100, SEED_NODES };

/* What a province's solution holds for the nodes of other provinces. */
#define FOREIGN 255

/* A cost's bits above a node's index, so that offers compare as integers and never tie. */
typedef uint64_t offer;

typedef struct {
    const drainage *drainage;
    lattice window;
    bool *own;
    float *cost;   /* Of the best way down so far; 0 for a node that takes none. */
    float *effort; /* What a metre of the way down costs. */
    offer *heap;
    int heap_size;
    int *order; /* Of own land, each node after the one that it drains to. */
    int count;
} province;

static rect window_of(spot id)
{
    return rect_grown((rect){0, id.u * PROVINCE_CELLS / 2, id.row * PROVINCE_CELLS, 1, 1},
                      PROVINCE_REACH);
}

/* A province's jittered centre. Unlike in other spots, `row` counts half cells too. */
static spot centre_of(const drainage *d, spot id)
{
    uint64_t hash = hash_cell(d->seed + SEED_CENTRES, id.u, id.row);
    int span = 4 * PROVINCE_JITTER + 1;
    return (spot){id.u * PROVINCE_CELLS + (int64_t)(hash % span) - span / 2,
                  2 * id.row * PROVINCE_CELLS + (int64_t)((hash >> 32) % span) - span / 2};
}

static int64_t distance2(spot s, spot centre)
{
    int64_t x = s.u - centre.u, z = 2 * s.row - centre.row;
    return x * x + z * z;
}

typedef struct {
    spot own, rivals[DIRECTIONS];
} centres;

static centres centres_around(const drainage *d, spot id)
{
    centres c = {centre_of(d, id)};
    FOR_EACH_DIRECTION (k)
        c.rivals[k] = centre_of(d, spot_step(id, k));
    return c;
}

/* A tie goes to the province in the first three directions. */
static bool is_own(const centres *c, spot s)
{
    bool own = true;
    FOR_EACH_DIRECTION (k)
        own &= distance2(s, c->own) + (k < 3) <= distance2(s, c->rivals[k]);
    return own;
}

static uint64_t node_hash(const province *p, spot s)
{
    return hash_cell(p->drainage->seed + SEED_NODES, s.u, s.row);
}

static status survey(province *p, work *w)
{
    rect area = p->window.area;
    rect samples = {p->drainage->trunk_lod - 1, 2 * area.x, 2 * area.z, 2 * WINDOW, 2 * WINDOW};
    float *inland, *steepness, jitter = 2 * NODE_JITTER * p->window.cell_m;
    TRY(continents_fill(p->drainage, w, samples, &inland, &steepness));

    FOR_EACH_SPOT (s, area) {
        uint64_t hash = node_hash(p, s);
        size_t at = rect_index(samples, s.u, 2 * s.row);
        *node_at(&p->window, s) = (node){(hash_unit(hash, 0) - 0.5f) * jitter,
                                         (hash_unit(hash, 1) - 0.5f) * jitter,
                                         .steepness = steepness[at],
                                         .inland = inland[at],
                                         .floor = MAX(0, -inland[at] / 2),
                                         .down = NO_DIRECTION,
                                         .kind = inland[at] < 0 ? NODE_SEA : NODE_LAND};
    }
    return STATUS_OK;
}

static spot spot_of(const province *p, int index)
{
    return spot_at(p->window.area.x + index % STRIDE, p->window.area.z + index / STRIDE);
}

static void heap_push(province *p, float cost, int index)
{
    uint32_t bits;
    memcpy(&bits, &cost, sizeof bits);
    offer o = (uint64_t)bits << 32 | (uint32_t)index;

    int at = p->heap_size++;
    for (; at > 0 && o < p->heap[(at - 1) / 2]; at = (at - 1) / 2)
        p->heap[at] = p->heap[(at - 1) / 2];
    p->heap[at] = o;
}

/* Returns the index of the cheapest. */
static int heap_pop(province *p)
{
    offer cheapest = p->heap[0], last = p->heap[--p->heap_size];
    int at = 0;
    for (int child = 1; child < p->heap_size; at = child, child = 2 * at + 1) {
        child += p->heap[child + 1] < p->heap[child];
        if (p->heap[child] >= last)
            break;
        p->heap[at] = p->heap[child];
    }
    p->heap[at] = last;
    return (int)(uint32_t)cheapest;
}

/* Offers the node at s to its neighbours as their way down. */
static void offer_way(province *p, spot s, float cost)
{
    uint64_t hash = node_hash(p, s);
    FOR_EACH_DIRECTION (direction) {
        node *n = node_beside(&p->window, s, direction);
        int index = (int)(n - p->window.nodes);
        float chance = (float)(hash >> (16 + 8 * direction) & 255) / 255;
        float total = cost + offset_length(offset_to(&p->window, s, direction)) * p->effort[index] *
                                 (0.15f + chance * chance);
        if (total < p->cost[index]) {
            n->down = (int16_t)turned(direction, 3);
            heap_push(p, p->cost[index] = total, index);
        }
    }
}

/* A way costs about the height that it needs, so once rivers have lengths, the large ones capture
 * what lies beside them. */
static void offer_coasts(province *p)
{
    const drainage *d = p->drainage;
    for (int i = 0; i < WINDOW * STRIDE; i++) {
        const node *n = &p->window.nodes[i];
        bool drains = p->own[i] && n->kind != NODE_SEA;
        p->cost[i] = drains ? INFINITY : 0;
        p->effort[i] = drains ? (n->steepness + d->mountain_slope / 8) *
                                    relative_slope(d, n->length + d->trunk_m)
                              : 0;
    }
    FOR_EACH_SPOT (s, rect_grown(p->window.area, -1)) {
        const node *n = node_at(&p->window, s);
        float cost_beside = 0;
        FOR_EACH_DIRECTION (direction)
            cost_beside += p->cost[node_beside(&p->window, s, direction) - p->window.nodes];
        if (n->kind == NODE_SEA && cost_beside > 0)
            offer_way(p, s, 0);
    }
}

/* A province with no coast gets an inland sea, in its lowest plain. */
static void sink_inland_sea(province *p)
{
    node *lowest = NULL;
    for (int i = 0; i < WINDOW * STRIDE; i++) {
        node *n = &p->window.nodes[i];
        if (!p->own[i] || n->kind == NODE_SEA)
            continue;
        spot s = spot_of(p, i);
        bool inner = true;
        for (int k = 0; k < DIRECTIONS; k++)
            inner &= p->own[node_beside(&p->window, s, k) - p->window.nodes];
        if (inner && (!lowest || n->inland * n->steepness < lowest->inland * lowest->steepness))
            lowest = n;
    }
    if (!lowest)
        return;
    spot s = spot_of(p, (int)(lowest - p->window.nodes));
    for (int k = 0; k < DIRECTIONS; k++) {
        node *shore = node_beside(&p->window, s, k);
        shore->inland = (hash_unit(node_hash(p, spot_step(s, k)), 2) - 0.4f) * p->window.cell_m;
        shore->kind = shore->inland < 0 ? NODE_SEA : NODE_LAND;
    }
    lowest->kind = NODE_SEA;
    lowest->inland = -p->window.cell_m;
}

/* Dijkstra's search, up from the sea. */
static void route(province *p)
{
    offer_coasts(p);
    if (p->heap_size == 0) {
        sink_inland_sea(p);
        offer_coasts(p);
    }
    for (p->count = 0; p->heap_size > 0;) {
        int index = heap_pop(p);
        float cost = p->cost[index];
        if (cost == 0)
            continue;
        p->cost[index] = 0;
        p->order[p->count++] = index;
        offer_way(p, spot_of(p, index), cost);
    }
}

/* The area that a river drains goes with the square of its length. So where rivers meet, the
 * squares of their lengths add up. */
static void measure_lengths(province *p)
{
    for (int k = 0; k < p->count; k++)
        p->window.nodes[p->order[k]].length = 0;

    for (int k = p->count - 1; k >= 0; k--) {
        spot s = spot_of(p, p->order[k]);
        node *n = node_at(&p->window, s), *below = node_beside(&p->window, s, n->down);
        float arriving = n->length + offset_length(offset_to(&p->window, s, n->down));
        if (below->kind != NODE_SEA)
            below->length = sqrtf(below->length * below->length + arriving * arriving);
    }
}

/* Long lakes lie where large valleys leave the mountains, and tend to run on. */
static bool holds_lake(const drainage *d, const node *n, const node *below, float chance)
{
    float mountainous = n->steepness / d->mountain_slope;
    float likelihood =
        d->params->lakes * (below->kind == NODE_LAKE ? 1.2f : 0.02f + 0.4f * mountainous);
    return n->length > 2 * d->trunk_m && chance < MIN(likelihood, 0.6f);
}

static void raise_land(province *p)
{
    const drainage *d = p->drainage;
    for (int k = 0; k < p->count; k++) {
        spot s = spot_of(p, p->order[k]);
        node *n = node_at(&p->window, s), *below = node_beside(&p->window, s, n->down);
        uint64_t hash = node_hash(p, s);
        float run = offset_length(offset_to(&p->window, s, n->down));
        float fall = relative_fall(d, n->length + run) - relative_fall(d, n->length);
        float great =
            1 + n->length / (4 * d->trunk_m); /* Great rivers keep pace with any uplift. */

        n->height = climb(d, below->height, n->steepness * fall / great + LEAST_SLOPE * run);
        n->floor = valley_floor(d, n->length, hash_unit(hash, 2));
        if (holds_lake(d, n, below, hash_unit(hash, 3))) {
            n->kind = NODE_LAKE;
            n->height = below->height;
            n->floor = d->trunk_m * (0.14f + 0.16f * hash_unit(hash, 2));
        }
        n->water_table = is_wet(d, n) ? n->height : below->water_table;
        n->phase = below->phase + run / meander_length(d, n->length + run / 2);
    }
}

/* Leaves the window's nodes in scratch. */
static status solve(const drainage *d, work *w, spot id, lattice *out)
{
    province p = {d};
    TRY(work_spend(w, 400000));
    TRY(lattice_create(&p.window, d, w, window_of(id)));
    SCRATCH(w, p.own, WINDOW * STRIDE);
    SCRATCH(w, p.cost, WINDOW * STRIDE);
    SCRATCH(w, p.effort, WINDOW * STRIDE);
    SCRATCH(w, p.order, WINDOW * STRIDE);
    SCRATCH(w, p.heap, WINDOW * STRIDE * DIRECTIONS);

    centres c = centres_around(d, id);
    memset(p.own, 0, sizeof(bool[WINDOW * STRIDE]));
    FOR_EACH_SPOT (s, rect_grown(p.window.area, -2))
        p.own[node_at(&p.window, s) - p.window.nodes] = is_own(&c, s);
    TRY(survey(&p, w));
    for (int pass = 0; pass < PASSES; pass++) {
        route(&p);
        measure_lengths(&p);
    }
    raise_land(&p);

    for (int i = 0; i < WINDOW * STRIDE; i++)
        if (!p.own[i])
            p.window.nodes[i].kind = FOREIGN;
    *out = p.window;
    return STATUS_OK;
}

static bool owns_any(const drainage *d, spot id, rect area)
{
    centres c = centres_around(d, id);
    FOR_EACH_SPOT (s, area)
        if (is_own(&c, s))
            return true;
    return false;
}

static status recall_or_solve(const drainage *d, work *w, spot id, const memo_key *key,
                              lattice *out)
{
    if ((out->nodes = (node *)work_recall(w, key)))
        return STATUS_OK;
    TRY(solve(d, w, id, out));
    void *kept = work_allocate(w, sizeof(node[WINDOW * STRIDE]));
    if (kept)
        memo_add(w->memo, key, memcpy(kept, out->nodes, sizeof(node[WINDOW * STRIDE])));
    return STATUS_OK;
}

/* Unless it may wait, it is STATUS_WOULD_BLOCK while another thread solves the province. */
static status copy_province(const drainage *d, work *w, spot id, bool may_wait,
                            const lattice *trunks)
{
    rect shared = rect_common(trunks->area, rect_grown(window_of(id), -2));
    if (!owns_any(d, id, shared))
        return STATUS_OK;

    size_t saved = scratch_save(w);
    memo_claim claim = {drainage_key(d, MEMO_PROVINCE, 0)};
    claim.key.x = id.u;
    claim.key.z = id.row;
    lattice solved = {window_of(id), .nodes = (node *)work_recall(w, &claim.key)};
    if (!solved.nodes) {
        if (!memo_claim_begin(w->memo, &claim, may_wait))
            return STATUS_WOULD_BLOCK;
        status st = recall_or_solve(d, w, id, &claim.key, &solved);
        memo_claim_end(w->memo, &claim);
        TRY(st);
    }
    FOR_EACH_SPOT (s, shared)
        if (node_at(&solved, s)->kind != FOREIGN)
            *node_at(trunks, s) = *node_at(&solved, s);
    scratch_restore(w, saved);
    return STATUS_OK;
}

/* Threads that need the same provinces share them out: each passes over those that another has
 * begun, and comes back for them. */
status provinces_fill(const drainage *d, work *w, const lattice *trunks)
{
    rect near = rect_grown(trunks->area, PROVINCE_REACH + PROVINCE_CELLS / 2);
    rect ids = rect_between(0, floor_div(near.x, PROVINCE_CELLS), floor_div(near.z, PROVINCE_CELLS),
                            floor_div(near.x + near.width, PROVINCE_CELLS),
                            floor_div(near.z + near.height, PROVINCE_CELLS));
    size_t saved = scratch_save(w), passed_count = 0;
    spot *passed;
    SCRATCH(w, passed, rect_size(ids));
    FOR_EACH_SPOT (id, ids) {
        status st = copy_province(d, w, id, false, trunks);
        if (st == STATUS_WOULD_BLOCK)
            passed[passed_count++] = id;
        else
            TRY(st);
    }
    while (passed_count)
        TRY(copy_province(d, w, passed[--passed_count], true, trunks));
    scratch_restore(w, saved);
    return STATUS_OK;
}
