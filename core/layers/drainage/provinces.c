/* Where a river runs depends on all the land that it could drain, so the world is cut into
 * provinces that no trunk leaves, and each is solved whole. They are the Voronoi cells of a lattice
 * that is jittered so little that their corners stay blunt, which keeps each one's nodes connected.
 */
#include "core/layers/drainage/provinces.h"

#include <string.h>

#include "core/base/hash.h"
#include "core/layers/drainage/laws.h"

#define PROVINCE_CELLS 26
#define PROVINCE_JITTER 3 /* In cells. */

/* In cells from a province's lattice point: 21 hold the province, and 2 more its coasts. */
#define PROVINCE_REACH 23
#define PASSES 2

#define SEED_CENTRES 100

/* What a province's solution holds for the nodes of other provinces. */
#define FOREIGN 255

/* A cost's bits above a node's index, so that offers compare as integers and never tie. */
typedef uint64_t offer;

typedef struct {
    const drainage *drainage;
    lattice window;
    int size; /* Of the window's plane, and of the next four. */
    bool *own;
    way_tolls *tolls;
    float *cost;   /* Of the best way down so far; 0 for a node that takes none. */
    float *effort; /* What a metre of the way down costs. */
    offer *heap;
    int heap_size;
    int *order; /* Of own land, each node after the one that it drains to. */
    int count;
} province;

static rect window_of(const drainage *d, spot id)
{
    if (d->sole_province.width)
        return d->sole_province;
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

static spot spot_of(const province *p, int index)
{
    int stride = (int)rect_stride(p->window.area);
    return spot_at(p->window.area.x + index % stride, p->window.area.z + index / stride);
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
    const float *tolls = p->tolls[node_at(&p->window, s) - p->window.nodes];
    FOR_EACH_DIRECTION (direction) {
        node *n = node_beside(&p->window, s, direction);
        int index = (int)(n - p->window.nodes);
        float total = cost + offset_length(offset_to(&p->window, s, direction)) * p->effort[index] *
                                 tolls[direction];
        if (total < p->cost[index]) {
            n->down = (int8_t)turned(direction, 3);
            heap_push(p, p->cost[index] = total, index);
        }
    }
}

/* A way costs about the height that it needs, so once rivers have lengths, the large ones capture
 * what lies beside them. */
static void offer_coasts(province *p)
{
    const drainage *d = p->drainage;
    for (int i = 0; i < p->size; i++) {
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
    for (int i = 0; i < p->size; i++) {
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
        shore->inland =
            (hash_unit(trunk_hash(p->drainage, spot_step(s, k)), 2) - 0.4f) * p->window.cell_m;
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

/* Moves each node of a large river towards the line through the nodes before and after it. */
static void straighten(province *p)
{
    const drainage *d = p->drainage;
    for (int k = 0; k < p->count; k++) {
        spot s = spot_of(p, p->order[k]);
        node *n = node_at(&p->window, s);
        int source = main_source(&p->window, s);
        if (source == NO_DIRECTION)
            continue;
        offset back = offset_to(&p->window, s, source), on = offset_to(&p->window, s, n->down);
        node_move(d, n, (offset){back.x + on.x, back.z + on.z},
                  0.22f * n->length / (n->length + 2 * d->trunk_m));
    }
}

static void raise_land(province *p)
{
    const drainage *d = p->drainage;
    for (int k = 0; k < p->count; k++) {
        spot s = spot_of(p, p->order[k]);
        node *n = node_at(&p->window, s), *below = node_beside(&p->window, s, n->down);
        float run = offset_length(offset_to(&p->window, s, n->down));
        d->laws->raise_trunk(d, n, below, run, trunk_hash(d, s));
        n->water_table = is_wet(d, n) ? n->height : below->water_table;
        n->phase = below->phase + run / meander_length(d, n->length + run / 2);
    }
}

/* Leaves the window's nodes in scratch. */
static status solve(const drainage *d, work *w, spot id, lattice *out)
{
    province p = {d, .size = (int)rect_size(window_of(d, id))};
    TRY(work_spend(w, 180 * (size_t)p.size));
    TRY(lattice_create(&p.window, d, w, window_of(d, id)));
    SCRATCH(w, p.own, p.size);
    SCRATCH(w, p.tolls, p.size);
    SCRATCH(w, p.cost, p.size);
    SCRATCH(w, p.effort, p.size);
    SCRATCH(w, p.order, p.size);
    SCRATCH(w, p.heap, p.size * DIRECTIONS);

    centres c = centres_around(d, id);
    memset(p.own, 0, (size_t)p.size * sizeof *p.own);
    FOR_EACH_SPOT (s, rect_grown(p.window.area, -2))
        p.own[node_at(&p.window, s) - p.window.nodes] = d->sole_province.width || is_own(&c, s);
    TRY(d->laws->survey(d, w, &p.window, p.tolls));
    for (int pass = 0; pass < PASSES; pass++) {
        route(&p);
        measure_lengths(&p);
    }
    for (int pass = 0; pass < d->laws->straightenings; pass++)
        straighten(&p);
    raise_land(&p);

    for (int i = 0; i < p.size; i++)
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
    size_t size = rect_size(out->area) * sizeof(node);
    void *kept = work_allocate(w, size);
    if (kept)
        memo_add(w->memo, key, memcpy(kept, out->nodes, size));
    return STATUS_OK;
}

/* Unless it may wait, it is STATUS_WOULD_BLOCK while another thread solves the province. */
static status copy_province(const drainage *d, work *w, spot id, bool may_wait,
                            const lattice *trunks)
{
    rect shared = rect_common(trunks->area, rect_grown(window_of(d, id), -2));
    if (!(d->sole_province.width ? shared.width && shared.height : owns_any(d, id, shared)))
        return STATUS_OK;

    size_t saved = scratch_save(w);
    memo_claim claim = {drainage_key(d, MEMO_PROVINCE, 0)};
    claim.key.x = id.u;
    claim.key.z = id.row;
    lattice solved = {window_of(d, id), .nodes = (node *)work_recall(w, &claim.key)};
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
    if (d->sole_province.width) {
        TRY(d->laws->survey(d, w, trunks, NULL));
        return copy_province(d, w, (spot){0}, true, trunks);
    }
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
