#include "core/layers/landscape/landscape_laws.h"

#include "core/layers/landscape/painting.h"
#include "core/layers/landscape/trunks.h"

/* Slopes, as shares of the hillsides'. */
#define UPLIFT 0.026f     /* Even the greatest river keeps this, so floors climb into a range. */
#define SPRING_FALL 1.15f /* At a source. It lessens downstream. */

#define LARGER 1.7f /* A river is a tributary of one that is this many times as long. */

/* In the trunks' cells. */
#define HANGING_STEP 0.2f /* On average, for the smallest glacier under the thickest ice. */
#define WIDEST_LAKE 0.27f
#define NARROWEST_LAKE 0.025f
#define LEAST_LAKE_RIVER 1.8f

/* How far a source may lie below the nodes that it stands between, in its cells. */
#define DIVIDE_SAG 0.04f

static float ice_of(const node *n)
{
    return (float)n->ice / 255;
}

/* Half the width of the flood plain. Long rivers have one, and so do glaciers, and it is wider
 * where the land is gentle. */
static float floor_width(const drainage *d, const node *n, float chance)
{
    float ice = ice_of(n), gentle = 1 - mountain_share(d, n->steepness);
    float size = river_size(n->length * (USUAL_SPACING_M / d->trunk_m)) + 0.5f * ice - 0.22f;
    float floor = d->params->valley_width / 2 * size * (0.3f + 2.2f * chance * chance) *
                  (0.3f + ice + 0.6f * gentle);
    return MAX(0, floor / (1 + fabsf(floor) / (WIDEST_FLOOR * d->trunk_m)));
}

/* How far the wall of a valley has risen at some distance from its river. */
static float wall_rise(const drainage *d, const node *n, float distance)
{
    float trough = trough_radius(d, n->length, ice_of(n)), trough2 = trough * trough;
    float side = sqrtf(distance * distance + trough2) - sqrtf(n->floor * n->floor + trough2);
    return WALL_SLOPE(n->steepness, ice_of(n)) * MAX(0, side);
}

/* What a river falls from `length` on, over `run`. Great rivers have cut down to a gentler slope,
 * and ice has flattened the upper valleys. */
static float natural_fall(const drainage *d, const node *n, float length, float run)
{
    float incision = landscape_of(d)->incision, mountains = mountain_share(d, n->steepness);
    float cut_down = 1 + length / d->trunk_m * (0.5f + 1.5f * incision * incision);
    float flattened = 1 - 0.8f * ice_of(n) * (1 - maturity(d, length, 1));
    float concave = SPRING_FALL * lerp(0.9f, 1, mountains) * flattened / cut_down *
                    (relative_fall(d, length + run) - relative_fall(d, length));
    return n->steepness * ((1 - incision) * UPLIFT * mountains * run + concave);
}

static bool is_tributary(const node *n, const node *below, float run)
{
    return below->kind == NODE_SEA || below->length > LARGER * (n->length + run);
}

/* The most that a side valley can stand above the one that it joins, some way from it: on a fan,
 * and then far enough under that one's wall to cut it into spurs. */
static float most_rise(const drainage *d, const node *below, float distance)
{
    float fan = below->kind == NODE_LAND ? d->laws->fan_slope * below->steepness * distance : 0;
    return 0.62f * wall_rise(d, below, distance) + fan;
}

/* How far n lies above the node that it drains to. A small glacier digs less than the large one
 * that it joins, so its valley is left hanging. */
static float rise_to(const drainage *d, const node *n, const node *below, float run, float chance)
{
    if (below->kind == NODE_SEA)
        run *= n->inland / (n->inland - below->inland + 1);
    float rise = natural_fall(d, n, n->length, run);
    if (is_tributary(n, below, run) && below->kind != NODE_SEA) {
        float lesser = (1 - (n->length + run) / below->length) * (1 - maturity(d, n->length, 1));
        rise += HANGING_STEP * d->trunk_m * ice_of(n) * lesser * 2 * chance;
        rise = MIN(rise, most_rise(d, below, run));
    }
    return rise + LEAST_SLOPE * run;
}

/* Makes n a lake, at the level of the node below it. */
static void flood(const drainage *d, node *n, const node *below, float half_width)
{
    n->kind = NODE_LAKE;
    n->height = below->height;
    n->floor = MIN(half_width, WIDEST_LAKE * d->trunk_m);
}

/* Ice digs below a valley's outlet, which makes long lakes, and fjords at the coast. */
static bool holds_lake(const drainage *d, const node *n, const node *below, float chance)
{
    float ice = ice_of(n), likelihood;
    if (below->kind == NODE_SEA)
        likelihood = 0.3f + ice;
    else if (below->kind == NODE_LAKE)
        likelihood = 0.45f + 0.35f * ice;
    else
        likelihood = d->params->lakes * (0.02f + 0.12f * ice);
    return d->params->lakes > 0 && n->length > LEAST_LAKE_RIVER * d->trunk_m && chance < likelihood;
}

static void raise_trunk(const drainage *d, node *n, const node *below, float run, uint64_t hash)
{
    n->height = climb(d, below->height, rise_to(d, n, below, run, hash_unit(hash_mix(hash), 0)));
    n->floor = floor_width(d, n, hash_unit(hash, 2));
    if (holds_lake(d, n, below, hash_unit(hash, 3)))
        flood(d, n, below, 0.7f * n->floor + d->trunk_m * (0.05f + 0.08f * hash_unit(hash, 2)));
}

/* Small lakes lie where a cirque opens into its valley. */
static bool holds_tarn(const drainage *d, const node *above, const node *below, float run,
                       float chance)
{
    return below->kind == NODE_LAND && above->length < d->trunk_m &&
           above->length + run / 2 > FULL_LENGTH * d->trunk_m && run < d->trunk_m * 0.6f &&
           !is_tributary(above, below, run) && above->height - below->height < 0.15f * run &&
           chance < d->params->lakes * 1.2f * ice_of(above);
}

/* A lake runs on down its valley. Otherwise the node takes about its natural share of the fall. */
static void raise_middle(const drainage *d, node *n, const node *above, const node *below,
                         float run, uint64_t hash)
{
    float chance = hash_unit(hash, 1), half = run / 2;
    bool tributary = is_tributary(above, below, run);
    float lake_below = below->kind == NODE_LAKE ? below->floor : 0;
    if (above->kind == NODE_LAKE) {
        float outlet = below->kind == NODE_SEA ? 1.6f * above->floor
                       : tributary             ? above->floor
                                               : lake_below;
        flood(d, n, below, (above->floor + outlet) * (0.42f + 0.25f * chance));
        return;
    }
    if (lake_below > half) {
        flood(d, n, below, MIN(lake_below - half, half));
        return;
    }
    if (holds_tarn(d, above, below, run, hash_unit(hash, 2))) {
        flood(d, n, below, d->trunk_m * (0.035f + 0.04f * chance));
        return;
    }
    float fall = above->height - below->height;
    float upper = natural_fall(d, n, above->length, half),
          lower = natural_fall(d, n, above->length + half, half);
    float left = fall * lower / (lower + upper) * (0.7f + 0.6f * hash_unit(hash, 3));
    if (below->kind == NODE_SEA)
        left = MIN(left, fall * n->inland / above->inland);
    else if (tributary)
        left = MIN(MAX(left, fall - upper), most_rise(d, below, half));
    n->height = below->height + clamp(left, 0.02f * fall, 0.98f * fall);
    n->floor = floor_width(d, n, chance);
    if (!tributary)
        n->floor = lerp(n->floor, (above->floor + below->floor) / 2, 1 - run / d->trunk_m * 0.5f);
}

/* `n` comes with the mean height of the nodes that it stands between. It keeps near that, or a high
 * basin would end above a low one in a wall. */
static void raise_source(const drainage *d, node *n, const node *below, float run, float cell_m,
                         uint64_t hash)
{
    float divide = n->height - DIVIDE_SAG * cell_m;
    n->floor = 0;
    n->kind = NODE_LAND;
    n->height = climb(d, below->height, rise_to(d, n, below, run, hash_unit(hash, 2)));
    n->height = MAX(n->height, divide);
    if (below->kind == NODE_LAKE && run < below->floor)
        flood(d, n, below, below->floor - run);
}

/* Streams that all drained to one node would meet there in a star. So a new node may drain to a
 * larger river beside it, if that is lower and heads for the same node. */
static node joined_early(const lattice *fine, spot s)
{
    node n = *node_at(fine, s);
    if (is_old(s))
        return n;
    int ahead = down_from(fine, s);
    float nearest = 1.1f * offset_length(offset_to(fine, s, ahead));
    for (int turn = 1; turn < DIRECTIONS; turn += 4) {
        int direction = turned(ahead, turn);
        const node *other = node_beside(fine, s, direction);
        float way = offset_length(offset_to(fine, s, direction));
        if (other->down == turned(direction, turn == 1 ? 4 : 2) && other->kind == NODE_LAND &&
            way < nearest && other->length > 1.1f * n.length + 2 * fine->cell_m &&
            other->height + LEAST_SLOPE * way < n.height) {
            nearest = way;
            n.down = (int8_t)direction;
        }
    }
    return n;
}

/* From the origin to the nearest point between a and b. */
static float distance_to_edge(offset a, offset b)
{
    offset way = {b.x - a.x, b.z - a.z};
    float t = clamp(-(a.x * way.x + a.z * way.z) / (way.x * way.x + way.z * way.z), 0, 1);
    return offset_length((offset){a.x + way.x * t, a.z + way.z * t});
}

/* A lake keeps clear of its outlet, and of wherever a lower river may pass, or it would need a dam.
 * One that has no room, or whose river doubles back past it, is drained. */
static node narrowed(const drainage *d, const lattice *fine, spot s)
{
    node n = *node_at(fine, s);
    bool is_last = node_below(fine, s)->kind == NODE_LAND;
    float room = is_last ? 0.8f * run_to(fine, s, down_from(fine, s)) : INFINITY;
    FOR_EACH_DIRECTION (direction) {
        int next = turned(direction, 1);
        if (MIN(node_beside(fine, s, direction)->height, node_beside(fine, s, next)->height) <
            n.height)
            room = MIN(room, 0.6f * distance_to_edge(offset_to(fine, s, direction),
                                                     offset_to(fine, s, next)));
    }
    float widest = (room - lake_reach(d, 0)) * (1 - MOST_STRETCH);
    int turn = (node_below(fine, s)->down - n.down + DIRECTIONS) % DIRECTIONS;
    bool doubles_back = turn == 2 || turn == 4;
    if (is_last && (doubles_back || widest < NARROWEST_LAKE * d->trunk_m))
        n.kind = NODE_LAND;
    n.floor = clamp(widest, 0, n.floor);
    return n;
}

/* A stream that runs beside a larger one cannot stand above that one's valley side. It is lowered
 * no further than the node below it was, so it still falls. */
static node adjust(const drainage *d, const lattice *fine, spot s)
{
    if (node_at(fine, s)->kind != NODE_LAND)
        return is_sea(d, node_at(fine, s)) ? *node_at(fine, s) : narrowed(d, fine, s);
    node n = joined_early(fine, s);
    const node *below = node_beside(fine, s, n.down);
    float most = n.height;

    /* A mouth falls no faster than the sea bed does, or it would end on a spit. */
    if (below->kind == NODE_SEA && fine->area.lod == d->finest_level)
        most = MIN(most, 1 - 2 * SEA_BED(d, n.inland));
    FOR_EACH_DIRECTION (direction) {
        const node *other = node_beside(fine, s, direction);
        if (other->kind == NODE_LAKE && other->height == n.height)
            return n; /* It holds a lake back. */
        if (other->length <= LARGER * (n.length + fine->cell_m))
            continue;
        float way = offset_length(offset_to(fine, s, direction));
        most = MIN(most, other->height + most_rise(d, other, way));
        if (other->kind == NODE_LAKE && way < other->floor && below->kind == NODE_LAKE &&
            below->height == other->height) {
            flood(d, &n, below, other->floor - way);
            return n;
        }
    }
    n.height = MAX(most, lerp(below->height, n.height, 0.05f));
    n.water_table = MIN(n.water_table, n.height);
    return n;
}

const network_laws landscape_laws = {
    .place_trunks = landscape_place_trunks,
    .most_steps = 64,
    .straightenings = 3,
    .head_length = 0.42f,
    .trunk_head_length = 0.5f,
    .fan_slope = 0.3f,
    .wander = 0.2f,
    .inland_at = painting_inland,
    .has_fjords = true,
    .lake_shape = LAKES_LONG,
    .lake_reach = lake_reach,
    .raise_trunk = raise_trunk,
    .raise_middle = raise_middle,
    .raise_source = raise_source,
    .adjust = adjust,
};
