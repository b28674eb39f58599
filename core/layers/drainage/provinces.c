/* Where a river runs depends on all the land that it could drain, so the world is cut into
 * provinces that no trunk leaves, and each is solved whole.
 *
 * Dijkstra's search, up from the coast, gives every node its cheapest way to the sea. That gives
 * each river a length. A second search then prefers the long rivers, whose slope is gentle. Last,
 * heights are added up from the coast. */
#include "core/layers/drainage/provinces.h"

#include <string.h>

#include "core/layers/drainage/laws.h"
#include "core/layers/drainage/territory.h"

/* Around a province: the sea that it drains to, and that sea's neighbours. */
#define COAST_CELLS 2

#define PASSES 2

/* How far one straightening moves a great river's node towards each neighbour on that river. At a
 * quarter, it would get halfway to the middle between them. */
#define STRAIGHTENING 0.22f

/* What a province's solution holds for the nodes of other provinces. */
#define FOREIGN 255

/* An entry of the search's priority queue: a cost's bits above a node's index, so that entries
 * compare as integers and never tie. */
typedef uint64_t offer;
#define NO_OFFER UINT64_MAX

typedef struct {
    const drainage *drainage;
    lattice window;
    int size; /* Of the window's plane, and of the next five. */
    bool *own;
    cost_factors *factors;
    float (*runs)[DIRECTIONS]; /* To each neighbour of own land, before it is straightened. */
    float *cost;               /* Of the best way down so far; 0 for a node that takes none. */
    float *effort;             /* What a metre of the way down costs. */

    /* A tournament tree: node i's offer is at leaves + i, entry k holds the cheaper of 2k and
     * 2k + 1, and so entry 1 the cheapest. Unlike a heap, it has no branch to mispredict. */
    offer *offers;
    size_t leaves;

    spot *order; /* Of own land, each node after the one that it drains to. */
    int count;
} province;

/* What the memo keeps. */
typedef struct {
    rect area;
    node nodes[];
} solution;

static bool drains(const province *p, int index)
{
    return p->own[index] && p->window.nodes[index].kind != NODE_SEA;
}

static offer offer_for(const province *p, int index)
{
    return (uint64_t)bits_of(p->cost[index]) << 32 | (uint32_t)index;
}

static void set_offer(const province *p, int index, offer cheapest)
{
    offer *offers = p->offers;
    size_t at = p->leaves + (size_t)index;
    for (; at > 1; at /= 2) {
        offers[at] = cheapest;
        cheapest = MIN(cheapest, offers[at ^ 1]);
    }
    offers[at] = cheapest;
}

/* Relaxes the edges of the node at s: each neighbour for which this is the cheapest way so far
 * drains to it. */
static void offer_way(const province *p, spot s, float cost)
{
    const ptrdiff_t *steps = p->window.steps[s.row & 1];
    int from = index_of(&p->window, s);
    float totals[DIRECTIONS];
    unsigned takers = 0;
    FOR_EACH_DIRECTION (direction) {
        ptrdiff_t to = from + steps[direction];
        totals[direction] =
            cost + p->runs[to][turned(direction, 3)] * p->effort[to] * p->factors[from][direction];
        takers |= (unsigned)(totals[direction] < p->cost[to]) << direction;
    }
    for (; takers; takers &= takers - 1) {
        int direction = __builtin_ctz(takers), to = from + (int)steps[direction];
        p->cost[to] = totals[direction];
        set_offer(p, to, offer_for(p, to));
        p->window.nodes[to].down = (int8_t)turned(direction, 3);
    }
}

/* Begins a search from the sea. An edge costs about the height that a river falls along it. That is
 * less for a long river, so in the second search the large ones capture the land beside them. */
static void offer_coasts(const province *p)
{
    const drainage *d = p->drainage;
    for (int i = 0; i < p->size; i++) {
        const node *n = &p->window.nodes[i];
        p->cost[i] = drains(p, i) ? INFINITY : 0;
        p->effort[i] = drains(p, i) ? (n->steepness + d->mountain_slope / 8) *
                                          relative_slope(d, n->length + d->trunk_m)
                                    : 0;
    }
    rect inner = rect_grown(p->window.area, -1);
    FOR_EACH_SPOT (s, inner) {
        if (node_at(&p->window, s)->kind != NODE_SEA)
            continue;
        float cost_beside = 0;
        FOR_EACH_DIRECTION (direction)
            cost_beside += p->cost[node_beside(&p->window, s, direction) - p->window.nodes];
        if (cost_beside > 0)
            offer_way(p, s, 0);
    }
}

/* A province with no coast gets an inland sea, in its lowest plain. */
static void sink_inland_sea(province *p)
{
    node *lowest = NULL;
    for (int i = 0; i < p->size; i++) {
        node *n = &p->window.nodes[i];
        if (!drains(p, i))
            continue;
        spot s = spot_of(&p->window, i);
        bool inner = true;
        for (int k = 0; k < DIRECTIONS; k++)
            inner &= p->own[node_beside(&p->window, s, k) - p->window.nodes];
        if (inner && (!lowest || n->inland * n->steepness < lowest->inland * lowest->steepness))
            lowest = n;
    }
    if (!lowest)
        return;
    spot s = spot_of(&p->window, (int)(lowest - p->window.nodes));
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
    if (p->offers[1] == NO_OFFER) {
        sink_inland_sea(p);
        offer_coasts(p);
    }
    for (p->count = 0; p->offers[1] != NO_OFFER; p->count++) {
        int index = (int)(uint32_t)p->offers[1];
        float cost = p->cost[index];
        p->cost[index] = 0;
        set_offer(p, index, NO_OFFER);
        p->order[p->count] = spot_of(&p->window, index);
        offer_way(p, p->order[p->count], cost);
    }
}

/* The area that a river drains goes with the square of its length. So where rivers meet, the
 * squares of their lengths add up. */
static void measure_lengths(province *p)
{
    float head_m = p->drainage->laws->trunk_head_length * p->drainage->trunk_m;
    for (int k = 0; k < p->count; k++)
        node_at(&p->window, p->order[k])->length = head_m;

    for (int k = p->count - 1; k >= 0; k--) {
        spot s = p->order[k];
        node *n = node_at(&p->window, s), *below = node_below(&p->window, s);
        float arriving = n->length + p->runs[index_of(&p->window, s)][n->down];
        if (below->kind != NODE_SEA)
            below->length = sqrtf(below->length * below->length + arriving * arriving);
    }
}

/* Moves each node of a large river towards the line through the nodes before and after it. */
static void straighten(province *p)
{
    const drainage *d = p->drainage;
    for (int k = 0; k < p->count; k++) {
        spot s = p->order[k];
        node *n = node_at(&p->window, s);
        int source = main_source(&p->window, s);
        if (source == NO_DIRECTION)
            continue;
        offset back = offset_to(&p->window, s, source), on = offset_to(&p->window, s, n->down);
        node_move(d, n, (offset){back.x + on.x, back.z + on.z},
                  STRAIGHTENING * n->length / (n->length + 2 * d->trunk_m));
    }
}

static void raise_land(province *p)
{
    const drainage *d = p->drainage;
    for (int k = 0; k < p->count; k++) {
        spot s = p->order[k];
        node *n = node_at(&p->window, s), *below = node_below(&p->window, s);
        float run = run_to(&p->window, s, n->down);
        d->laws->raise_trunk(d, n, below, run, trunk_hash(d, s));
        n->water_table = is_wet(d, n) ? n->height : below->water_table;
        n->phase = below->phase + run / meander_length(d, n->length + run / 2);
    }
}

/* Allocates it in scratch, with nothing owned and nothing offered. */
static status province_create(province *p, const drainage *d, work *w, rect window)
{
    *p = (province){d, .size = (int)rect_size(window), .leaves = 1};
    while (p->leaves < (size_t)p->size)
        p->leaves *= 2;
    TRY(lattice_create(&p->window, d, w, window));
    SCRATCH(w, p->own, p->size);
    SCRATCH(w, p->factors, p->size);
    SCRATCH(w, p->runs, p->size);
    SCRATCH(w, p->cost, p->size);
    SCRATCH(w, p->effort, p->size);
    SCRATCH(w, p->order, p->size);
    SCRATCH(w, p->offers, 2 * p->leaves);
    memset(p->own, 0, (size_t)p->size * sizeof *p->own);
    memset(p->runs, 0, (size_t)p->size * sizeof *p->runs);
    memset(p->offers, 0xff, 2 * p->leaves * sizeof *p->offers);
    return STATUS_OK;
}

/* Fills `own` and `runs`, once the nodes are placed. */
static void mark_territory(const province *p, const territory *t, rect bounds)
{
    lattice window = p->window;
    for (int64_t row = bounds.z; row < bounds.z + bounds.height; row++) {
        rect own = territory_row(t, row);
        FOR_EACH_SPOT (s, own) {
            int index = index_of(&window, s);
            p->own[index] = true;
            if (drains(p, index))
                FOR_EACH_DIRECTION (direction)
                    p->runs[index][direction] = run_to(&window, s, direction);
        }
    }
}

/* Leaves the window's nodes in scratch. */
static status solve(const drainage *d, work *w, const territory *t, lattice *out)
{
    rect bounds = territory_bounds(t), window = rect_grown(bounds, COAST_CELLS);
    province p;
    TRY(work_spend(w, 180 * rect_size(window)));
    TRY(province_create(&p, d, w, window));
    TRY(d->laws->place_trunks(d, w, &p.window, p.factors));
    mark_territory(&p, t, bounds);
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

static bool recall(work *w, const memo_key *key, lattice *out)
{
    solution *known = (solution *)work_recall(w, key);
    if (known)
        *out = (lattice){known->area, .nodes = known->nodes};
    return known;
}

static status recall_or_solve(const drainage *d, work *w, const territory *t, const memo_key *key,
                              lattice *out)
{
    if (recall(w, key, out))
        return STATUS_OK;
    TRY(solve(d, w, t, out));
    size_t size = rect_size(out->area) * sizeof(node);
    solution *kept = work_allocate(w, sizeof *kept + size);
    if (kept) {
        kept->area = out->area;
        memcpy(kept->nodes, out->nodes, size);
        memo_add(w->memo, key, kept);
    }
    return STATUS_OK;
}

/* Unless it may wait, it is STATUS_WOULD_BLOCK while another thread solves the province. */
static status copy_province(const drainage *d, work *w, spot id, bool may_wait,
                            const lattice *trunks)
{
    territory t = territory_of(d, id);
    if (!territory_meets(&t, trunks->area))
        return STATUS_OK;

    size_t saved = scratch_save(w);
    memo_lease lease = {drainage_key(d, MEMO_PROVINCE, 0)};
    lease.key.x = id.u;
    lease.key.z = id.row;
    lattice solved;
    if (!recall(w, &lease.key, &solved)) {
        if (!memo_lease_begin(w->memo, &lease, may_wait))
            return STATUS_WOULD_BLOCK;
        status st = recall_or_solve(d, w, &t, &lease.key, &solved);
        memo_lease_end(w->memo, &lease);
        TRY(st);
    }
    lattice to = *trunks;
    rect shared = rect_common(to.area, rect_grown(solved.area, -COAST_CELLS));
    FOR_EACH_SPOT (s, shared)
        if (node_at(&solved, s)->kind != FOREIGN)
            *node_at(&to, s) = *node_at(&solved, s);
    scratch_restore(w, saved);
    return STATUS_OK;
}

/* Threads that need the same provinces share them out: each passes over those that another has
 * begun, and comes back for them. */
status provinces_fill(const drainage *d, work *w, const lattice *trunks)
{
    if (d->is_painted)
        TRY(d->laws->place_trunks(d, w, trunks,
                                  NULL)); /* For the open sea, which no province owns. */

    rect ids = territories_around(d, trunks->area);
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
