#include "core/layers/drainage/drainage_laws.h"

#include "core/layers/drainage/continents.h"
#include "core/layers/drainage/courses.h"
#include "core/layers/drainage/relief.h"

#define VALLEY_REACH ((water_reach){0, 2, 1.8f})
#define NODE_JITTER 0.27f
#define MOST_CHANGE 0.36f /* Of a new node's height, in cells. More would pop between lods. */

/* In lods below the trunks'. Triangles are drawn coarsely, and interpolation rounds them off. */
#define TRIANGLE_LODS (DRAINAGE_FINEST_LEVEL + 2)

static status survey(const drainage *d, work *w, const lattice *trunks, way_tolls *tolls)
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
            tolls[n - trunks->nodes][direction] = 0.15f + chance * chance;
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

static void raise_middle(const drainage *d, node *middle, const node *up, const node *down, float run,
                       uint64_t hash)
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
    float rise = source_steepness(n, hash) * relative_fall(d, MAX(0, run - below->floor)) + 8 * LEAST_SLOPE * run;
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

static void corner_values(const drainage *d, const node *n, float cell_m, float values[RELIEF_PLANES])
{
    float sea_level = d->world->recipe->sea_level;
    values[0] = sea_level + ground_at(d, n);
    values[1] = n->kind == NODE_LAND ? smoothstep(1.5f * n->floor / cell_m) : 0;
    values[2] = sea_level + n->water_table;
}

static status draw_hills(const drainage *d, work *w, const land *out)
{
    return out->area.lod >= d->trunk_lod - TRIANGLE_LODS ? relief_draw_lattice(d, w, corner_values, out)
                                                         : relief_interpolate(d, w, draw_hills, out);
}

static status open_valleys(const drainage *d, work *w, const land *out)
{
    double spacing_m = world_spacing(d->world, out->area.lod);
    water_list waters;
    shores rivers, lakes;

    /* A stream that is too thin to show still keeps its valley open. */
    TRY(courses_find(d, w, out->area, least_river_radius(spacing_m) / 4, &waters));
    TRY(shores_find(&rivers, w, out->area, spacing_m, &waters, WATER_FLOWS, VALLEY_REACH));
    TRY(shores_find(&lakes, w, out->area, spacing_m, &waters, WATER_LAKE,
                    (water_reach){.spacings = 1}));
    if (rivers.edge)
        DISPATCH(w->isa, relief_open_valleys)(&rivers, &lakes, d->world->recipe->sea_level, out);
    return STATUS_OK;
}

static status draw_ground(const drainage *d, work *w, const land *out)
{
    size_t saved = scratch_save(w);
    float *inland, *steepness;
    TRY(continents_fill(d, w, out->area, &inland, &steepness));
    if (level_for_lod(d, out->area.lod) < 0) {
        DISPATCH(w->isa, relief_stand_in)(d, inland, steepness, out);
        return STATUS_OK;
    }
    TRY(draw_hills(d, w, out));
    if (d->params->cliff_height > 0)
        DISPATCH(w->isa, relief_raise_cliffs)(d, steepness, out);
    scratch_restore(w, saved);
    return open_valleys(d, w, out);
}

const network_laws drainage_laws = {survey, .raise_trunk = raise_trunk, raise_middle, raise_source,
                                    .draw_ground = draw_ground};
