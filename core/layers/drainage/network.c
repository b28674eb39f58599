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

#define BLOCK_SIDE 16

#define SIDEWAYS 0.25f    /* How far a new node moves towards the far corner of a triangle. */
#define LENGTHWAYS 0.09f  /* And along its edge. */
#define EVENING 0.05f     /* How far a node moves towards each neighbour, */
#define ROUNDING 0.14f    /* and towards those on its own river. */
#define MAX_DRIFT 0.4375f /* From its lattice point, in the trunks' cells. */
#define MOST_CHANGE 0.36f /* Of a new node's height, in cells. More would pop between lods. */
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

static void move(const drainage *d, node *n, offset by, float share)
{
    float limit = MAX_DRIFT * d->trunk_m;
    n->dx = clamp(n->dx + by.x * share, -limit, limit);
    n->dz = clamp(n->dz + by.z * share, -limit, limit);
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
    move(d, &n, pull, 1);
    return n;
}

/* The share of a link's fall that is left at its middle. */
static float lower_share(const drainage *d, const node *up, const node *down, float run,
                         float chance)
{
    float level_run = clamp(down->floor - up->floor, 0, run * 0.95f);
    float upper = relative_slope(d, up->length + run / 4),
          lower = relative_slope(d, up->length + run * 0.75f);
    float share = lower / (lower + upper) * (run - 2 * level_run) / (run - level_run);
    return MAX(share, 0.03f) * (0.8f + 0.4f * chance);
}

static bool gets_new_lake(const drainage *d, const node *middle, float run, float chance)
{
    return run > d->trunk_m / 6 && is_wet(d, middle) &&
           chance < d->params->lakes * (0.04f + 0.12f * middle->steepness / d->mountain_slope);
}

static void join_river(const drainage *d, node *middle, const node *up, const node *down, float run,
                       uint64_t hash)
{
    float arriving = up->length + run / 2;
    middle->length = down->kind == NODE_SEA ? arriving : MIN(arriving, down->length);
    middle->phase = lerp(down->phase, up->phase, 0.4f + 0.2f * hash_unit(hash, 0));
    middle->height = down->height;
    middle->kind = NODE_LAKE;

    float lake_below = down->kind == NODE_LAKE ? down->floor : 0, chance = hash_unit(hash, 1);
    if (up->kind == NODE_LAKE) {
        middle->floor = (up->floor + lake_below) * (0.4f + 0.35f * chance);
    } else if (lake_below > run / 2) {
        middle->floor = lake_below - run / 2;
    } else if (gets_new_lake(d, &(node){.length = middle->length, .steepness = middle->steepness},
                             run, hash_unit(hash, 2))) {
        middle->floor = run * (0.12f + 0.12f * chance);
    } else {
        middle->kind = NODE_LAND;
        middle->height +=
            (up->height - down->height) * lower_share(d, up, down, run, hash_unit(hash, 3));
        middle->floor = MAX(valley_floor(d, middle->length, chance), down->floor - run / 2);
    }
    middle->water_table = is_wet(d, middle) ? middle->height : down->water_table;
}

/* The sea stays connected, and reaches further up a valley than over a ridge. */
static void settle_coast(node *middle, const node *a, const node *b, bool on_river, float run,
                         float chance)
{
    bool a_sea = a->kind == NODE_SEA, b_sea = b->kind == NODE_SEA;
    float bias = on_river ? -0.15f : 0.1f;
    float inland = (a->inland + b->inland) / 2 + (chance - 0.5f + bias) * run * COAST_ROUGHNESS;
    bool at_sea = a_sea == b_sea ? a_sea : inland < 0;

    middle->inland = at_sea ? MIN(inland, -run / 16) : MAX(inland, run / 16);
    if (at_sea) {
        middle->kind = NODE_SEA;
        middle->height = 0;
        middle->down = NO_DIRECTION;
        middle->floor = -middle->inland / 2;
    }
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

    node middle = {(a->dx + b->dx) / 2, (a->dz + b->dz) / 2, .height = (a->height + b->height) / 2,
                   .steepness = (a->steepness + b->steepness) / 2, .down = UNROUTED};
    offset edge = offset_to(&r->coarse, s, direction);
    float chance = 2 * hash_unit(hash, 0) - 1;
    float sideways = on_river ? chance * (2 - fabsf(chance)) : chance / 2;
    offset corner = offset_to(&r->coarse, s, turned(direction, sideways < 0 ? 5 : 1));
    move(d, &middle, (offset){corner.x - edge.x / 2, corner.z - edge.z / 2},
         fabsf(sideways) * SIDEWAYS);
    move(d, &middle, edge, (2 * hash_unit(hash, 1) - 1) * LENGTHWAYS);

    float run = offset_length(edge);
    settle_coast(&middle, a, b, on_river, run, hash_unit(hash, 2));
    if (on_river && middle.kind != NODE_SEA) {
        middle.down = up->down;
        join_river(d, &middle, up, down, run, hash_mix(hash));
    }
    *node_at(&r->fine, at) = middle;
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
    float steepness = n.steepness * (0.8f + 0.4f * hash_unit(hash, 3));
    n.down = (int16_t)choose_outlet(r, s, steepness * r->mean_slope, hash);

    const node *below = node_beside(&r->fine, s, n.down);
    float run = offset_length(offset_to(&r->fine, s, n.down));
    float rise = steepness * relative_fall(d, MAX(0, run - below->floor)) + 8 * LEAST_SLOPE * run;
    n.floor = MAX(0, below->floor - run);
    n.kind = below->kind == NODE_LAKE && n.floor > 0 ? NODE_LAKE : NODE_LAND;
    /* Small streams lack the power to reshape a hillside, so they follow the one that is there. */
    float own = climb(d, below->height, rise),
          there = MAX(n.height, lerp(below->height, own, 0.4f));
    float power = n.floor > 0 ? 1 : smoothstep(run / (d->trunk_m / 8));
    float wanted = clamp(lerp(there, own, power), n.height - MOST_CHANGE * r->fine.cell_m,
                         n.height + MOST_CHANGE * r->fine.cell_m);
    n.height = n.kind == NODE_LAKE ? below->height : MAX(wanted, lerp(below->height, own, 0.1f));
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
        *node_at(&result, s) =
            node_at(&r.fine, s)->down == UNROUTED ? new_source(&r, s) : *node_at(&r.fine, s);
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
    return rect_grown(nodes, (int)((MAX_DRIFT * d->trunk_m + margin_m) / cell_m) + 1);
}
