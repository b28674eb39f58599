#include "core/layers/drainage/courses.h"

#include "core/base/hash.h"
#include "core/layers/drainage/laws.h"
#include "core/layers/drainage/network.h"
#include "core/layers/drainage/river_ids.h"
#include "core/water/channels.h"

#define NODE_INFLUENCE 4.0f /* In cells: how far away a node's river or lake can be felt. */
#define LAKE_STEPS 6
#define MAX_SWING 0.5f       /* Of a meander, as a share of the room that its node has. */
#define MAX_LEAN 0.5f        /* At 1, a river would run backwards, and could cross itself. */
#define WINDING_SLOPE 0.025f /* Steeper rivers run straight. */

typedef struct {
    const drainage *drainage;
    lattice nodes;
    rect area;
    double spacing_m;
    float margin_m, least_length; /* Of a river that is wanted. */
    int steps;
    water_list *out;
    valley_section *sections; /* If there are any, it traces valleys, and not their rivers. */
} tracing;

/* One end of a link, which is the river from a node to the one that it drains to. */
typedef struct {
    double position[2];
    offset heading; /* A unit vector. */
    float height, radius;
    float bed; /* Below the height in a lake or the sea, which a river so meets at the shore. */
    float phase, swing, lean; /* Of its meanders. */
    bool crowded;             /* Other water is beside it, which it must not touch. */
    valley_section section;
} link_end;

/* sin(2 pi turns), to 0.1%. */
static float wave(float turns)
{
    float t = 2 * (turns - (float)floor_int(turns + 0.5)), parabola = 4 * t * (1 - fabsf(t));
    return parabola * (0.775f + 0.225f * fabsf(parabola));
}

static offset scaled_to(offset o, float length)
{
    float scale = length / (offset_length(o) + 1e-6f);
    return (offset){o.x * scale, o.z * scale};
}

static bool is_sea(const drainage *d, const node *n)
{
    return n->kind == NODE_SEA || (n->kind == NODE_LAKE && n->height == 0 && d->laws->lake_reach);
}

static bool carries_river(const drainage *d, const node *n)
{
    return n->kind != NODE_SEA && n->length >= d->params->spring;
}

static bool is_crowded(const tracing *t, spot s, int source)
{
    for (int direction = 0; direction < DIRECTIONS; direction++)
        if (direction != source && direction != node_at(&t->nodes, s)->down &&
            is_wet(t->drainage, node_beside(&t->nodes, s, direction)))
            return true;
    return false;
}

static float swing_at(const tracing *t, spot s)
{
    const drainage *d = t->drainage;
    const node *n = node_at(&t->nodes, s);
    float nearest = t->nodes.cell_m; /* To the far side of any of its triangles. */
    FOR_EACH_DIRECTION (direction) {
        offset a = offset_to(&t->nodes, s, direction),
               b = offset_to(&t->nodes, s, turned(direction, 1));
        nearest = clamp((a.x * b.z - a.z * b.x) / offset_length((offset){b.x - a.x, b.z - a.z}), 0,
                        nearest);
    }

    float slope = (n->height - node_beside(&t->nodes, s, n->down)->height) / t->nodes.cell_m;
    float room =
        MIN(MAX_SWING * nearest, n->floor + 2 * river_radius(d, n->length) + d->winding * nearest);
    float wanted = meander_length(d, n->length) *
                   (0.12f + 0.26f * hash_unit(hash_cell(d->seed, s.u, s.row), 0));
    return d->params->meanders * MIN(wanted, room) *
           smoothstep(1 - slope / (WINDING_SLOPE + 0.3f * d->winding));
}

/* The number of meanders in a metre, along the link to a neighbour. */
static float phase_rate(const tracing *t, spot s, int direction)
{
    return fabsf(node_at(&t->nodes, s)->phase - node_beside(&t->nodes, s, direction)->phase) /
           offset_length(offset_to(&t->nodes, s, direction));
}

/* Made from its own node alone, so that the links that meet there agree to the bit. */
static link_end end_at(const tracing *t, spot s)
{
    const node *n = node_at(&t->nodes, s);
    link_end end = {.height = n->height, .phase = n->phase};
    end.bed = n->kind == NODE_LAND ? n->height : ground_at(t->drainage, n) - FREEBOARD_M;
    end.section = (valley_section){n->floor, n->length, n->steepness, (float)n->ice / 255,
                                   n->kind == NODE_LAKE};
    node_position(&t->nodes, s, end.position);
    if (n->kind == NODE_SEA)
        return end;

    int source = main_source(&t->nodes, s);
    offset out = scaled_to(offset_to(&t->nodes, s, n->down), 1), back = {0};
    if (source != NO_DIRECTION)
        back = scaled_to(offset_to(&t->nodes, s, source), 1);
    end.heading = scaled_to((offset){out.x - back.x, out.z - back.z}, 1);
    end.radius = river_radius(t->drainage, n->length);
    end.crowded = is_crowded(t, s, source);
    end.swing = end.crowded || n->kind == NODE_LAKE || t->steps < 4
                    ? 0
                    : swing_at(t, s) * smoothstep(-1.3f * (out.x * back.x + out.z * back.z));
    if (end.swing > 0) {
        float rate =
            MAX(phase_rate(t, s, n->down), source == NO_DIRECTION ? 0 : phase_rate(t, s, source));
        end.lean = MIN(0.3f * end.swing, MAX_LEAN / (4 * (float)PI * rate + 1e-6f));
    }
    return end;
}

/* Adds the point that a wave puts beside the valley's line. It leans, so that bends are round. */
static void add_point(const tracing *t, const link_end *at, water_role role)
{
    float across = at->swing * wave(at->phase), along = at->lean * wave(2 * at->phase);
    if (t->sections) {
        float followed = MAX(0, 1 - at->section.floor / (at->swing + 1e-3f));
        across *= followed, along *= followed;
        t->sections[t->out->count] = at->section;
    }
    t->out->levels[t->out->count] = t->drainage->world->recipe->sea_level + at->height;
    t->out->points[t->out->count++] = (water_point){
        at->position[0] + (at->heading.x * along - at->heading.z * across),
        at->position[1] + (at->heading.z * along + at->heading.x * across), at->radius, role};
}

static offset blend(offset chord, offset a, offset b, const float weights[3])
{
    return (offset){chord.x * weights[0] + a.x * weights[1] + b.x * weights[2],
                    chord.z * weights[0] + a.z * weights[1] + b.z * weights[2]};
}

/* The valley's line is a Hermite curve. */
static link_end between(const link_end *a, const link_end *b, offset chord, float u)
{
    float v = 1 - u, ease = smoothstep(u), run = offset_length(chord);
    offset at =
        blend(chord, a->heading, b->heading, (float[]){ease, run * u * v * v, -run * u * u * v});
    return (link_end){{a->position[0] + at.x, a->position[1] + at.z},
                      scaled_to(blend(chord, a->heading, b->heading, (float[]){0, v, u}), 1),
                      MAX(b->height, lerp(a->height, b->bed, u)),
                      lerp(a->radius, b->radius, u),
                      .phase = lerp(a->phase, b->phase, u),
                      lerp(a->swing, b->swing, ease),
                      lerp(a->lean, b->lean, ease),
                      .section = {lerp(a->section.floor, b->section.floor, u),
                                  lerp(a->section.length, b->section.length, u),
                                  lerp(a->section.steepness, b->section.steepness, u),
                                  lerp(a->section.ice, b->section.ice, u),
                                  lerp(a->section.lake, b->section.lake, u)}};
}

/* Moves a point of a link aside, by three waves that die away at its ends. */
static void stray(link_end *at, offset chord, float u, float share, uint64_t hash)
{
    float aside =
        share * u * (1 - u) *
        (wave(1.1f * u + hash_unit(hash, 0)) + 0.6f * wave(2.7f * u + hash_unit(hash, 1)) +
         0.25f * wave(6.3f * u + hash_unit(hash, 2)));
    at->position[0] -= chord.z * aside;
    at->position[1] += chord.x * aside;
}

static bool is_spring(const tracing *t, spot s)
{
    int source = main_source(&t->nodes, s);
    return node_at(&t->nodes, s)->kind == NODE_LAND &&
           (source == NO_DIRECTION || !is_wet(t->drainage, node_beside(&t->nodes, s, source)));
}

/* The river from a node to the one that it drains to. */
typedef struct {
    link_end up, down;
    offset chord;
    water_role end;
    uint64_t hash;
} river_link;

static river_link link_from(const tracing *t, spot s)
{
    static const water_role mouths[] = {
        [NODE_LAND] = WATER_JOINS, [NODE_LAKE] = WATER_JOINS_LAKE, [NODE_SEA] = WATER_JOINS_SEA};
    int direction = node_at(&t->nodes, s)->down;
    spot next = spot_step(s, direction);
    const node *n = node_at(&t->nodes, next);
    node_kind below = !t->sections && is_sea(t->drainage, n) ? NODE_SEA : n->kind;
    bool goes_on = below != NODE_SEA && main_source(&t->nodes, next) == turned(direction, 3);
    river_link l = {end_at(t, s), end_at(t, next), offset_to(&t->nodes, s, direction),
                    goes_on ? WATER_GOES_ON : mouths[below],
                    hash_cell(~t->drainage->seed, s.u, s.row)};

    if (l.up.crowded)
        l.up.heading = scaled_to(l.chord, 1);
    if (l.down.crowded || !goes_on)
        l.down.heading = scaled_to(l.chord, 1);
    if (!goes_on) {
        l.down.radius = l.up.radius;
        l.down.section = l.up.section;
        l.down.section.length += offset_length(l.chord);
        l.down.section.lake = below != NODE_LAND;
    }
    return l;
}

/* u is from 0 at its top to 1. */
static link_end point_of(const tracing *t, const river_link *l, float u)
{
    link_end at = between(&l->up, &l->down, l->chord, u);
    float wander = t->drainage->laws->wander;
    if (wander > 0)
        stray(&at, l->chord, u, wander / (1 + l->up.radius * 100 / t->nodes.cell_m), l->hash);
    return at;
}

static void trace_link(const tracing *t, spot s)
{
    river_link l = link_from(t, s);
    water_point *first = t->out->points + t->out->count;
    add_point(t, &l.up, WATER_FLOWS);
    first->river = river_key(s);
    first->is_spring = is_spring(t, s);
    for (int step = 1; step < t->steps; step++) {
        link_end inner = point_of(t, &l, (float)step / (float)t->steps);
        add_point(t, &inner, WATER_FLOWS);
    }
    add_point(t, &l.down, l.end);
}

/* A disc covers the node's share of the lake, and keeps clear of water at any other level. */
static void add_lake(const tracing *t, spot s)
{
    const node *n = node_at(&t->nodes, s);
    link_end disc = {.height = n->height,
                     .radius = MIN(n->floor + t->nodes.cell_m / 2, 1.1f * t->nodes.cell_m)};
    node_position(&t->nodes, s, disc.position);
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        const node *other = node_beside(&t->nodes, s, direction);
        float way = offset_length(offset_to(&t->nodes, s, direction));
        if (other->height < n->height)
            disc.radius = MIN(disc.radius, way * 0.45f);
        else if (other->kind != NODE_LAKE && carries_river(t->drainage, other))
            disc.radius = MIN(disc.radius, way * 0.7f);
    }
    add_point(t, &disc, WATER_LAKE);
}

/* Discs along the line of a lake's valley: from this node on, for as far as it is the lake's. */
static void add_long_lake(const tracing *t, spot s)
{
    const drainage *d = t->drainage;
    river_link l = link_from(t, s);
    for (int k = 0; k <= LAKE_STEPS; k++) {
        link_end disc = point_of(t, &l, (float)k / LAKE_STEPS);
        disc.height = l.down.height;
        disc.radius = d->laws->lake_reach(d, disc.section.floor);
        disc.swing = disc.lean = 0;
        if (disc.section.lake >= 0.5f)
            add_point(t, &disc, WATER_LAKE);
    }
}

static bool is_wanted(const tracing *t, const node *n)
{
    return t->sections
               ? n->kind != NODE_SEA && (n->length >= t->least_length || n->kind == NODE_LAKE)
               : !is_sea(t->drainage, n) && n->length >= t->least_length;
}

static bool touches_lake(const tracing *t, spot s)
{
    const node *n = node_at(&t->nodes, s), *below = node_beside(&t->nodes, s, n->down);
    return (n->kind == NODE_LAKE || below->kind == NODE_LAKE) && !is_sea(t->drainage, below);
}

static bool is_near(const tracing *t, spot s)
{
    const node *n = node_at(&t->nodes, s);
    if (n->kind != NODE_LAKE && !is_wanted(t, n) &&
        !(t->drainage->laws->lake_reach && n->kind == NODE_LAND && touches_lake(t, s)))
        return false;
    double at[2];
    node_position(&t->nodes, s, at);
    return segment_place(&(segment){0}, t->area, t->spacing_m, at, at, t->margin_m);
}

/* Expects the tracing's area, margin, least length and list. */
static status trace(tracing *t, work *w, valley_section **sections)
{
    const drainage *d = t->drainage;
    int level = level_for_lod(d, t->area.lod);
    t->spacing_m = world_spacing(d->world, t->area.lod);
    t->steps =
        (int)clamp(cell_size(d, level) / (float)((sections ? 4 : 2) * t->spacing_m), 1, (float)d->laws->most_steps);
    rect searched = network_around(d, level, t->area, t->margin_m);
    TRY(network_fill(d, w, rect_grown(searched, 2), &t->nodes));

    size_t most = 0;
    FOR_EACH_SPOT (s, searched)
        most += is_near(t, s) ? (size_t)t->steps + LAKE_STEPS + 2 : 0;
    SCRATCH(w, t->out->points, most);
    SCRATCH(w, t->out->levels, most);
    if (sections) {
        SCRATCH(w, t->sections, most);
        *sections = t->sections;
    }
    FOR_EACH_SPOT (s, searched) {
        if (!is_near(t, s))
            continue;
        if (!sections && !d->laws->lake_reach && node_at(&t->nodes, s)->kind == NODE_LAKE)
            add_lake(t, s);
        if (!sections && d->laws->lake_reach && touches_lake(t, s))
            add_long_lake(t, s);
        if (is_wanted(t, node_at(&t->nodes, s)))
            trace_link(t, s);
    }
    return STATUS_OK;
}

status courses_find(const drainage *d, work *w, rect area, float least_radius, water_list *out)
{
    int level = level_for_lod(d, area.lod);
    *out = (water_list){0};
    if (level < 0)
        return STATUS_OK;

    tracing t = {d, .area = area, .out = out};
    t.least_length = MAX(d->params->spring, length_for_radius(d, least_radius));
    t.margin_m = NODE_INFLUENCE * cell_size(d, level) + BANK_REACH.metres;
    TRY(trace(&t, w, NULL));
    return river_ids_offer(d, w, level, out);
}

status courses_find_valleys(const drainage *d, work *w, rect area, float least_length,
                            float margin_m, water_list *out, valley_section **sections)
{
    tracing t = {d, .area = area, .least_length = least_length, .out = out};
    t.margin_m = margin_m + 2 * cell_size(d, level_for_lod(d, area.lod));
    *out = (water_list){0};
    return trace(&t, w, sections);
}
