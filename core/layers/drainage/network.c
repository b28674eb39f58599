/* Each level of the lattice is made from the one before.
 *
 * Every edge gets a node at its middle. On a river's edge, that node joins the river. Elsewhere it
 * is the source of a new stream, which runs to the neighbour that lets it lie lowest. A source
 * stands as high as a ridge and its stream hollows out as it is split in turn, so the ridges stay
 * whole. Splitting triangles to grow rivers is from Derzapf et al. 2011. */
#include "core/layers/drainage/network.h"

#include "core/base/blocks.h"
#include "core/base/hash.h"
#include "core/layers/drainage/laws.h"
#include "core/layers/drainage/provinces.h"

#define BLOCK_SIDE 8

#define SIDEWAYS 0.25f   /* How far a new node moves towards the far corner of a triangle. */
#define LENGTHWAYS 0.09f /* And along its edge. */
#define EVENING 0.05f    /* How far a node moves towards each neighbour, */
#define ROUNDING 0.14f   /* and towards those on its own river. */
#define COAST_ROUGHNESS 0.9f

/* Marks a new node on no river, until it has chosen where to drain. */
#define UNROUTED (-2)

typedef struct {
    const drainage *drainage;
    uint64_t seed;
    lattice coarse, fine;
    float mean_slope; /* Of a new stream, as a share of the steepness. */
} refinement;

static spot doubled(spot s)
{
    return (spot){2 * s.u, 2 * s.row};
}

/* A river's bends are rounded off. Other nodes make room, so that no triangle gets thin. */
static node rounded(const drainage *d, const lattice *sharp, spot s)
{
    node n = *node_at(sharp, s);
    int source = n.down == NO_DIRECTION ? NO_DIRECTION : main_source(sharp, s);
    offset pull = {0};
    FOR_EACH_DIRECTION (direction) {
        bool along_river =
            (source != NO_DIRECTION) & ((direction == source) | (direction == n.down));
        offset way = offset_to(sharp, s, direction);
        float share = EVENING + (ROUNDING - EVENING) * (float)along_river;
        pull = (offset){pull.x + way.x * share, pull.z + way.z * share};
    }
    node_move(d, &n, pull, 1);
    return n;
}

static void join_river(const drainage *d, node *middle, const node *up, const node *down, float run,
                       uint64_t hash)
{
    float arriving = up->length + run / 2;
    middle->length = down->kind == NODE_SEA ? arriving : MIN(arriving, down->length);
    middle->phase = lerp(down->phase, up->phase, 0.4f + 0.2f * hash_unit(hash, 0));
    d->laws->raise_middle(d, middle, up, down, run, hash);
    middle->water_table = is_wet(d, middle) ? middle->height : down->water_table;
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

/* The sea stays connected, and reaches further up a valley than over a ridge. */
static void settle_coast(node *middle, const node *a, const node *b, bool on_river, float run,
                         float chance)
{
    bool a_sea = a->kind == NODE_SEA, b_sea = b->kind == NODE_SEA;
    float bias = on_river ? -0.15f : 0.1f;
    float inland = (a->inland + b->inland) / 2 + (chance - 0.5f + bias) * run * COAST_ROUGHNESS;
    set_inland(middle, inland, a_sea == b_sea ? a_sea : inland < 0, run);
}

/* A painted coast strays less, and only a river on its way can keep the sea from its place. */
static void chart_coast(const refinement *r, spot at, const node *a, const node *b, bool on_river,
                        float run, float chance)
{
    const drainage *d = r->drainage;
    double position[2];
    node_position(&r->fine, at, position);
    float inland =
        d->laws->chart(d, position) + (chance - 0.5f) * MIN(run * COAST_ROUGHNESS, d->coast_play_m);
    bool is_kept = on_river && a->kind != NODE_SEA && b->kind != NODE_SEA;
    set_inland(node_at(&r->fine, at), inland, inland < 0 && !is_kept, run);
}

static inline __attribute__((always_inline)) void split_edge(const refinement *r, spot s,
                                                             int direction)
{
    const drainage *d = r->drainage;
    const node *a = node_at(&r->coarse, s), *b = node_beside(&r->coarse, s, direction);
    spot at = spot_step(doubled(s), direction);
    uint64_t hash = hash_cell(r->seed, at.u, at.row);
    bool forward = a->down == direction, on_river = forward || b->down == turned(direction, 3);
    const node *up = forward ? a : b, *down = forward ? b : a;

    node middle = {(a->dx + b->dx) / 2,
                   (a->dz + b->dz) / 2,
                   .height = (a->height + b->height) / 2,
                   .steepness = (a->steepness + b->steepness) / 2,
                   .ice = (uint8_t)((a->ice + b->ice) / 2),
                   .down = UNROUTED};
    offset edge = offset_to(&r->coarse, s, direction);
    float chance = 2 * hash_unit(hash, 0) - 1;
    float sideways = on_river ? chance * (2 - fabsf(chance)) : chance / 2;
    offset corner = offset_to(&r->coarse, s, turned(direction, sideways < 0 ? 5 : 1));
    node_move(d, &middle, (offset){corner.x - edge.x / 2, corner.z - edge.z / 2},
              fabsf(sideways) * SIDEWAYS);
    node_move(d, &middle, edge, (2 * hash_unit(hash, 1) - 1) * LENGTHWAYS);

    float run = offset_length(edge);
    node *n = node_at(&r->fine, at);
    *n = middle;
    if (d->is_painted)
        chart_coast(r, at, a, b, on_river, run, hash_unit(hash, 2));
    else
        settle_coast(n, a, b, on_river, run, hash_unit(hash, 2));
    if (on_river && n->kind != NODE_SEA) {
        n->down = up->down;
        join_river(d, n, up, down, run, hash_mix(hash));
    }
}

/* The neighbour that lets a source lie lowest. Chance, and a dislike of the older nodes, spread the
 * streams along a river. */
static int choose_outlet(const refinement *r, spot s, float slope, uint64_t hash)
{
    float best = INFINITY;
    int chosen = 0;
    FOR_EACH_DIRECTION (direction) {
        const node *below = node_beside(&r->fine, s, direction);
        float way = offset_length(offset_to(&r->fine, s, direction));
        float whim = 1 + (float)(hash >> 8 * direction & 255) * (0.4f / 255) +
                     0.7f * (float)is_old(spot_step(s, direction));
        float score = below->height + slope * whim * MAX(way - below->floor, way / 64) +
                      1e9f * (float)(below->down == UNROUTED);
        chosen = score < best ? direction : chosen;
        best = MIN(best, score);
    }
    return chosen;
}

static node new_source(const refinement *r, spot s)
{
    const drainage *d = r->drainage;
    node n = *node_at(&r->fine, s);
    uint64_t hash = hash_cell(~r->seed, s.u, s.row);
    n.down = (int8_t)choose_outlet(r, s, source_steepness(&n, hash) * r->mean_slope, hash);

    const node *below = node_beside(&r->fine, s, n.down);
    float run = offset_length(offset_to(&r->fine, s, n.down));
    n.length = MIN(d->laws->head_length * r->fine.cell_m,
                   below->kind == NODE_SEA ? INFINITY : below->length);
    d->laws->raise_source(d, &n, below, run, r->fine.cell_m, hash);
    n.water_table = below->water_table;
    n.phase = below->phase + run / meander_length(d, 0);
    return n;
}

/* Fills one block of a level from the level before: rounds the old nodes, splits the edges, and
 * routes the new sources. Each step reads its neighbours, so the earlier ones cover a wider area.
 */
static status refine(const void *context, work *w, const grid *out)
{
    const drainage *d = context;
    rect area = out->area;
    rect parents = {area.lod - 1, area.x / 2, area.z / 2, area.width / 2, area.height / 2};
    lattice result = {area, .nodes = out->planes[0]};
    refinement r = {d, hash_with(d->seed, (uint64_t)area.lod)};
    lattice sharp;
    TRY(work_spend(w, 150 * rect_size(rect_grown(area, 4))));
    TRY(network_fill(d, w, rect_grown(parents, 3), &sharp));
    TRY(lattice_create(&r.coarse, d, w, rect_grown(parents, 2)));
    TRY(lattice_create(&r.fine, d, w, rect_grown(area, 4)));

    r.mean_slope = relative_fall(d, r.fine.cell_m) / r.fine.cell_m;

    FOR_EACH_SPOT (s, r.coarse.area)
        *node_at(&r.coarse, s) = rounded(d, &sharp, s);
    FOR_EACH_SPOT (s, rect_grown(parents, 1)) {
        *node_at(&r.fine, doubled(s)) = *node_at(&r.coarse, s);
        split_edge(&r, s, 0);
        split_edge(&r, s, 1);
        split_edge(&r, s, 2);
    }
    FOR_EACH_SPOT (s, area)
        *node_at(&result, s) = node_at(&r.fine, s)->down == UNROUTED ? new_source(&r, s)
                               : d->laws->adjust ? d->laws->adjust(d, &r.fine, s)
                                                 : *node_at(&r.fine, s);
    return STATUS_OK;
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
