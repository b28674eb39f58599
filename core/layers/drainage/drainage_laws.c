#include "core/layers/drainage/drainage_laws.h"

#include "core/layers/drainage/continents.h"

#define NODE_JITTER 0.27f
#define MOST_CHANGE 0.36f /* Of a new node's height, in cells. More would pop between lods. */

static status place_trunks(const drainage *d, work *w, const lattice *trunks, cost_factors *factors)
{
    rect area = trunks->area;
    rect samples = {d->trunk_lod - 1, 2 * area.x, 2 * area.z, 2 * area.width, 2 * area.height};
    float *inland, *steepness, jitter = 2 * NODE_JITTER * trunks->cell_m;
    TRY(continents_fill(d, w, samples, &inland, &steepness));

    FOR_EACH_SPOT (s, area) {
        uint64_t hash = trunk_hash(d, s);
        size_t at = rect_index(samples, s.u, 2 * s.row);
        node *n = node_at(trunks, s);
        *n = (node){(hash_unit(hash, 0) - 0.5f) * jitter,
                    (hash_unit(hash, 1) - 0.5f) * jitter,
                    .steepness = steepness[at],
                    .inland = inland[at],
                    .floor = MAX(0, -inland[at] / 2),
                    .down = NO_DIRECTION,
                    .kind = inland[at] < 0 ? NODE_SEA : NODE_LAND};
        FOR_EACH_DIRECTION (direction) {
            float chance = way_chance(hash, direction);
            factors[n - trunks->nodes][direction] = 0.15f + chance * chance;
        }
    }
    return STATUS_OK;
}

/* Long lakes lie where large valleys leave the mountains, and tend to run on. */
static bool holds_lake(const drainage *d, const node *n, const node *below, float chance)
{
    float mountainous = n->steepness / d->mountain_slope;
    float likelihood =
        d->params->lakes * (below->kind == NODE_LAKE ? 1.2f : 0.02f + 0.4f * mountainous);
    return n->length > 2 * d->trunk_m && chance < MIN(likelihood, 0.6f);
}

static void raise_trunk(const drainage *d, node *n, const node *below, float run, uint64_t hash)
{
    float fall = relative_fall(d, n->length + run) - relative_fall(d, n->length);
    float great = 1 + n->length / (4 * d->trunk_m); /* Great rivers keep pace with any uplift. */

    n->height = climb(d, below->height, n->steepness * fall / great + LEAST_SLOPE * run);
    n->floor = valley_floor(d, n->length, hash_unit(hash, 2));
    if (holds_lake(d, n, below, hash_unit(hash, 3))) {
        n->kind = NODE_LAKE;
        n->height = below->height;
        n->floor = d->trunk_m * (0.14f + 0.16f * hash_unit(hash, 2));
    }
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

static void raise_middle(const drainage *d, node *middle, const node *up, const node *down,
                         float run, uint64_t hash)
{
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
}

static void raise_source(const drainage *d, node *n, const node *below, float run, float cell_m,
                         uint64_t hash)
{
    float rise = source_steepness(n, hash) * relative_fall(d, MAX(0, run - below->floor)) +
                 8 * LEAST_SLOPE * run;
    n->floor = MAX(0, below->floor - run);
    n->kind = below->kind == NODE_LAKE && n->floor > 0 ? NODE_LAKE : NODE_LAND;
    /* Small streams lack the power to reshape a hillside, so they follow the one that is there. */
    float own = climb(d, below->height, rise),
          there = MAX(n->height, lerp(below->height, own, 0.4f));
    float power = n->floor > 0 ? 1 : smoothstep(run / (d->trunk_m / 8));
    float wanted = clamp(lerp(there, own, power), n->height - MOST_CHANGE * cell_m,
                         n->height + MOST_CHANGE * cell_m);
    n->height = n->kind == NODE_LAKE ? below->height : MAX(wanted, lerp(below->height, own, 0.1f));
}

const network_laws drainage_laws = {
    .place_trunks = place_trunks,
    .most_steps = 32,
    .lake_shape = LAKES_ROUND,
    .lists_distant_links = true,
    .raise_trunk = raise_trunk,
    .raise_middle = raise_middle,
    .raise_source = raise_source,
};
