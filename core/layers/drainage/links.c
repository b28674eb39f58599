#include "core/layers/drainage/links.h"

#include "core/layers/drainage/laws.h"

#define LEAST_MEANDER_STEPS 4 /* Fewer cannot show one. */

/* How far a river would like to swing aside, as shares of its meanders' length. */
#define LEAST_SWING 0.12f
#define SWING_RANGE 0.26f

#define MAX_SWING 0.5f /* As a share of the room that its node has. */

/* A bend in the valley damps the swing once its cosine is below 1 over this. */
#define STRAIGHTNESS 1.3f

#define LEAN 0.3f     /* Along the valley, as a share of the swing. */
#define MAX_LEAN 0.5f /* At 1, a river would run backwards, and could cross itself. */

#define FAN_FLOORS 1.2f /* The length of a fan, in half widths of the floor that it lies on. */

/* How much the meanders speed up and slow down. Their rate changes by under 2/3, which MAX_LEAN has
 * room for. */
#define HURRY 0.06f

#define WINDING_SLOPE 0.025f /* Steeper rivers run straight, */
#define GORGE_SLOPE 0.3f     /* but `winding` adds up to this much. */

/* A river whose radius is a cell over this strays half as far as a brook. */
#define STEADY_RADII 100

/* A link strays by the sum of these. Their frequencies share no period. */
static const struct {
    float turns, height; /* Over one link, and beside the first wave's. */
} stray_waves[] = {{1.1f, 1}, {2.7f, 0.6f}, {6.3f, 0.25f}};

/* sin(2 pi turns), to 0.1%. */
static float wave(float turns)
{
    float t = 2 * (turns - (float)floor_int(turns + 0.5)), parabola = 4 * t * (1 - fabsf(t));
    return parabola * (0.775f + 0.225f * fabsf(parabola));
}

static offset unit(offset o)
{
    float scale = 1 / (offset_length(o) + 1e-6f);
    return (offset){o.x * scale, o.z * scale};
}

/* Whether other water is beside the node, which its river must not touch. */
static bool is_crowded(const drainage *d, const lattice *nodes, spot s, int source)
{
    int down = down_from(nodes, s);
    bool crowded = false;
    FOR_EACH_DIRECTION (direction)
        crowded |= (direction != source) & (direction != down) &
                   is_wet(d, node_beside(nodes, s, direction));
    return crowded;
}

/* The distance to the nearest far side of the node's triangles, up to a cell. */
static float clearance(const lattice *nodes, spot s)
{
    float nearest = nodes->cell_m;
    FOR_EACH_DIRECTION (direction) {
        offset a = offset_to(nodes, s, direction), b = offset_to(nodes, s, turned(direction, 1));
        nearest = clamp((a.x * b.z - a.z * b.x) / offset_length((offset){b.x - a.x, b.z - a.z}), 0,
                        nearest);
    }
    return nearest;
}

static float swing_at(const drainage *d, const lattice *nodes, spot s)
{
    const node *n = node_at(nodes, s);
    float slope = (n->height - node_below(nodes, s)->height) / nodes->cell_m;
    float gentleness = smoothstep(1 - slope / (WINDING_SLOPE + GORGE_SLOPE * d->winding));
    if (gentleness == 0)
        return 0;

    float clear = clearance(nodes, s);
    float room =
        MIN(MAX_SWING * clear, n->floor + 2 * river_radius(d, n->length) + d->winding * clear);
    float wanted = meander_length(d, n->length) *
                   (LEAST_SWING + SWING_RANGE * hash_unit(hash_cell(d->seed, s.u, s.row), 0));
    return d->params->meanders * MIN(wanted, room) * gentleness;
}

/* The number of meanders in a metre, along the link to a neighbour. */
static float phase_rate(const lattice *nodes, spot s, int direction)
{
    return fabsf(node_at(nodes, s)->phase - node_beside(nodes, s, direction)->phase) /
           run_to(nodes, s, direction);
}

/* An end is made from its own node alone, so that the links that meet there agree to the bit. */
static void place_end(link_point *end, const drainage *d, const lattice *nodes, spot s)
{
    const node *n = node_at(nodes, s);
    *end = (link_point){
        .height = n->height,
        .radius = river_radius(d, n->length),
        .phase = n->phase,
        .section = {n->floor, n->length, n->steepness, (float)n->ice / 255, n->kind == NODE_LAKE}};
    node_position(nodes, s, end->position);
}

/* Gives an end the valley's heading there, and meanders. Beside other water it keeps the chord's
 * heading and gets none, so that the two cannot touch. */
static void bend_end(link_point *end, const drainage *d, const lattice *nodes, spot s, int source,
                     int steps)
{
    if (is_crowded(d, nodes, s, source))
        return;
    int down = down_from(nodes, s);
    offset out = unit(offset_to(nodes, s, down)), back = {0};
    if (source != NO_DIRECTION)
        back = unit(offset_to(nodes, s, source));
    end->heading = unit((offset){out.x - back.x, out.z - back.z});
    if (node_at(nodes, s)->kind == NODE_LAKE || steps < LEAST_MEANDER_STEPS)
        return;

    end->swing =
        swing_at(d, nodes, s) * smoothstep(-STRAIGHTNESS * (out.x * back.x + out.z * back.z));
    if (end->swing > 0) {
        float rate = MAX(phase_rate(nodes, s, down),
                         source == NO_DIRECTION ? 0 : phase_rate(nodes, s, source));
        end->lean = MIN(LEAN * end->swing, MAX_LEAN / (4 * (float)PI * rate + 1e-6f));
    }
}

/* Where a steep tributary reaches the floor of the valley that it joins, it comes down an alluvial
 * fan: a gentle cone of its own gravel. */
static void add_fan(river_link *l, const drainage *d, const node *foot)
{
    float length = MIN(FAN_FLOORS * foot->floor, l->run / 2);
    float slope = d->laws->fan_slope * foot->steepness;
    bool has_fan = slope > 0 && l->up.height - l->bed > slope * l->run;
    l->down.section.fan_m = has_fan ? length : 0;
    l->fan_top = l->bed + slope * length;
}

void link_shape(river_link *out, const drainage *d, const lattice *nodes, spot s, node_kind below,
                int steps)
{
    static const water_role mouths[] = {
        [NODE_LAND] = WATER_JOINS, [NODE_LAKE] = WATER_JOINS_LAKE, [NODE_SEA] = WATER_JOINS_SEA};
    int direction = down_from(nodes, s);
    spot next = spot_step(s, direction);
    const node *foot = node_at(nodes, next);
    int source = main_source(nodes, s), next_source = main_source(nodes, next);
    bool goes_on = below != NODE_SEA && next_source == turned(direction, 3);

    place_end(&out->up, d, nodes, s);
    place_end(&out->down, d, nodes, next);
    out->chord = offset_to(nodes, s, direction);
    out->run = offset_length(out->chord);
    out->end = goes_on ? WATER_GOES_ON : mouths[below];
    out->is_spring = node_at(nodes, s)->kind == NODE_LAND &&
                     (source == NO_DIRECTION || !is_wet(d, node_beside(nodes, s, source)));
    if (!goes_on) {
        out->down.radius = out->up.radius;
        out->down.section = out->up.section;
        out->down.section.length =
            MIN(out->up.section.length + out->run, below == NODE_LAND ? foot->length : INFINITY);
        out->down.section.lake = below != NODE_LAND;
    }
    if (steps == 1)
        return;

    out->bed = foot->kind == NODE_LAND ? foot->height : ground_at(d, foot) - FREEBOARD_M;
    if (out->end == WATER_JOINS)
        add_fan(out, d, foot);
    out->wander = d->laws->wander / (1 + out->up.radius * STEADY_RADII / nodes->cell_m);
    out->hash = hash_cell(~d->seed, s.u, s.row);
    offset straight = out->up.heading = out->down.heading = unit(out->chord);
    bend_end(&out->up, d, nodes, s, source, steps);
    if (foot->kind != NODE_SEA)
        bend_end(&out->down, d, nodes, next, next_source, steps);
    if (!goes_on)
        out->down.heading = straight;
}

static offset blend(const river_link *l, float chord, float up, float down)
{
    return (offset){l->chord.x * chord + l->up.heading.x * up + l->down.heading.x * down,
                    l->chord.z * chord + l->up.heading.z * up + l->down.heading.z * down};
}

/* Moves a point of a link aside, by waves that die away at its ends. Two more waves vary the rate
 * and the size of its meanders, so that no two are alike. */
static void stray(link_point *at, const river_link *l, float u)
{
    float sum = 0;
    for (int k = 0; k < (int)COUNT_OF(stray_waves); k++)
        sum += stray_waves[k].height * wave(stray_waves[k].turns * u + hash_unit(l->hash, k));
    float aside = l->wander * u * (1 - u) * sum;
    at->position[0] -= l->chord.z * aside;
    at->position[1] += l->chord.x * aside;

    float middle = 4 * u * (1 - u);
    float damping = 1 - 0.35f * middle * (1 + wave(2.3f * u + hash_unit(l->hash, 3)));
    at->phase += HURRY * (l->down.phase - l->up.phase) * middle *
                 wave(1.7f * u + hash_unit(hash_mix(l->hash), 0));
    at->swing *= damping;
    at->lean *= damping;
}

static float height_at(const river_link *l, float u)
{
    float fan = l->down.section.fan_m / l->run, left = 1 - u;
    if (fan == 0)
        return lerp(l->up.height, l->bed, u);
    return left < fan ? lerp(l->bed, l->fan_top, left / fan)
                      : lerp(l->up.height, l->fan_top, u / (1 - fan));
}

/* The valley's line is a Hermite curve. */
link_point link_point_at(const river_link *l, float u)
{
    const link_point *a = &l->up, *b = &l->down;
    float v = 1 - u, ease = smoothstep(u);
    offset way = blend(l, ease, l->run * u * v * v, -l->run * u * u * v);
    link_point at = {
        {a->position[0] + way.x, a->position[1] + way.z},
        unit(blend(l, 0, v, u)),
        MAX(b->height, height_at(l, u)),
        lerp(a->radius, b->radius, u),
        lerp(a->phase, b->phase, u),
        lerp(a->swing, b->swing, ease),
        lerp(a->lean, b->lean, ease),
        {lerp(a->section.floor, b->section.floor, u), lerp(a->section.length, b->section.length, u),
         lerp(a->section.steepness, b->section.steepness, u),
         lerp(a->section.ice, b->section.ice, u), lerp(a->section.lake, b->section.lake, u)}};
    if (l->wander > 0)
        stray(&at, l, u);
    return at;
}

/* A wave, which leans so that its bends are round. */
offset link_meander(const link_point *at, float share)
{
    if (at->swing == 0 && at->lean == 0)
        return (offset){0};
    float across = at->swing * wave(at->phase) * share,
          along = at->lean * wave(2 * at->phase) * share;
    return (offset){at->heading.x * along - at->heading.z * across,
                    at->heading.z * along + at->heading.x * across};
}

/* The curve and the straying both leave the chord by a multiple of u (1 - u), which is at most a
 * quarter. */
float link_leeway(const drainage *d, const lattice *nodes, spot s)
{
    float waves = 0;
    for (size_t k = 0; k < COUNT_OF(stray_waves); k++)
        waves += stray_waves[k].height;
    float length = MAX(node_at(nodes, s)->length, node_below(nodes, s)->length);
    float swing =
        MIN(meander_length(d, length) * (LEAST_SWING + SWING_RANGE), MAX_SWING * nodes->cell_m);
    return run_to(nodes, s, down_from(nodes, s)) * (1 + d->laws->wander * waves) / 4 +
           swing * (1 + LEAN);
}
