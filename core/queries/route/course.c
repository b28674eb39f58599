/* core/queries/route/course.c: finds a road's line by hybrid A*, in steps of one length.
 *
 * A node is the end of a road so far, at any position, and its successors turn by what a vehicle
 * can follow. So the line is made of arcs and not of a grid's links, and switchbacks arise where
 * nothing else climbs. A grid only prunes: a "state" is one cell and one sector of the compass, and
 * of its nodes only that with the least estimate goes on. The heuristic is guide_cost, which is
 * weighted to keep the search narrow. */
#include "core/queries/route/course.h"

#include "core/base/hash.h"
#include "core/surface/water_kinds.h"

#define MAX_NODES 250000
#define MAX_TERRAIN_BLOCKS 640
#define STATE_SLOTS (1 << 18)
#define REPEAT_EACH_M 12000
#define SECTORS 12
#define NODES_A_STEP 64

#define PROBES 2          /* Of the ground, along a step. */
#define END_REACH_M 20    /* So near an end, a road may touch a shore or a bank. */
#define HIGHEST_DECK_M 20 /* Above a river. */
#define MOST_SKEW 0.5f    /* The cosine between a bridge and its river. */
#define LEG_GAP_M 10      /* Between the middles of two stretches at one height, */
#define LEG_SLOPE 1.0f    /* and the steepest ground between two at different heights. */
#define NEIGHBOURS 2      /* Steps back that are the same stretch. */

/* Of a metre of road, for each squared metre of depth. It is multiplied by the attempt's weight, so
 * that a greedier search digs no deeper. */
#define EARTHWORK_COST 0.08f

#define BRIDGE_COST 4.0f  /* Of a metre. */
#define LAST_EFFORT 12.0f /* The most that a metre costs in the last attempt. */
#define LAG_SHARE 0.3f
#define SKEW_COST 30.0f
#define TURN_COST 0.8f   /* For the sharpness of a turn, */
#define SWERVE_COST 1.5f /* and of the change from the last turn. */

/* Each attempt that fails gives way to one that is greedier, or that may dig deeper. */
static const struct {
    float weight, earthwork_m;
    uint32_t nodes;
} attempts[] = {{1.4f, 8, 60000}, {2.5f, 8, 150000}, {3, 16, 150000}, {5, INFINITY, MAX_NODES}};

/* In headings. The last is a circle with a radius of 14 m. */
static const int turns[] = {0, -1, 1, -3, 3, -6, 6, -9, 9};

typedef struct course_node {
    road_point at;   /* y follows the ground as closely as the grade lets it. */
    float low, high; /* What y could be, with earthworks further back. */
    float cost;
    uint32_t parent, ancestor; /* The second skips back, as in a skew-binary list (Myers 1983). */
    uint32_t depth;
    int8_t heading, turn;
    bool is_bridge;
    bool
        /* A slanting step may stay in its parent's state, and must not be pruned for that. */
        is_in_parents_state;
} node;

/* A table that forgets: a state which loses its slot is merely searched again. */
typedef struct course_state {
    uint32_t name;
    /* The least cost plus heuristic of its nodes. Negative once one has been expanded. */
    float estimate;
} state;

static state *state_of(const course_search *s, const node *n)
{
    int sector = (n->heading * SECTORS + HEADINGS / 2) / HEADINGS % SECTORS;
    uint64_t hash = hash_cell((uint64_t)sector, floor_int(n->at.x / ROAD_STEP_M),
                              floor_int(n->at.z / ROAD_STEP_M));
    state *slot = &s->states[hash % STATE_SLOTS];
    uint32_t name = (uint32_t)(hash >> 32) | 1;
    if (slot->name != name)
        *slot = (state){name, INFINITY};
    return slot;
}

static bool is_near_an_end(const course_search *s, road_point p)
{
    return MIN(road_run(p, (road_point){0}), road_run(p, s->guide->goal)) < END_REACH_M;
}

/* Moves a node a part of its step. Its cost becomes infinite if no road can go there. */
static void advance(const course_search *s, node *n, const terrain_spot *ground, float run)
{
    const road_task *task = s->guide->task;
    float earthwork_m = MIN(task->max_earthwork, attempts[s->attempt].earthwork_m);
    float target = ground->height, lowest = target - earthwork_m, highest = target + earthwork_m,
          effort = hillside_cost(ground->gradient2);
    bool is_bridge = ground->nearest->water == UNDER_RIVER;
    if ((is_bridge || ground->is_shore) && is_near_an_end(s, n->at)) {
        is_bridge = false;
        effort += BRIDGE_COST;
    } else if (ground->is_shore) {
        effort = INFINITY;
    } else if (is_bridge) {
        const float *way = s->directions[n->heading];
        const terrain_sample *river = ground->nearest;
        float skew = fabsf(way[0] * river->flow[0] + way[1] * river->flow[1]) / 127;
        lowest = MAX(lowest, river->level + DECK_M);
        highest = MAX(highest, river->level + HIGHEST_DECK_M);
        target = MAX(lowest, MAX(target, MIN(n->at.y, highest)));
        effort = skew > MOST_SKEW ? INFINITY : 1 + BRIDGE_COST + SKEW_COST * skew * skew;
        n->cost += n->is_bridge ? 0 : CROSSING_COST;
    }
    n->is_bridge = is_bridge;

    float rise = task->grade * run;
    n->low = MAX(n->low - rise, lowest);
    n->high = MIN(n->high + rise, highest);

    /* The last attempt assumes that the road behind can be cut or filled to suit, and caps the cost
     * of a cliff. */
    bool is_last = s->attempt + 1 == COUNT_OF(attempts);
    float y = is_last ? target : clamp(target, n->at.y - rise, n->at.y + rise);
    n->at.y = clamp(y, n->low, n->high);
    float depth = n->at.y - target;
    effort += EARTHWORK_COST * attempts[s->attempt].weight * depth * depth;
    if (is_last && effort < INFINITY)
        effort = MIN(effort, LAST_EFFORT);
    n->cost += n->low > n->high ? INFINITY : run * effort;
}

static void link_to(const course_search *s, node *n, uint32_t parent)
{
    const node *p = &s->nodes[parent], *a = &s->nodes[p->ancestor];
    bool are_even = p->depth - a->depth == a->depth - s->nodes[a->ancestor].depth;
    n->parent = parent;
    n->ancestor = are_even ? a->ancestor : parent;
    n->depth = p->depth + 1;
}

/* About the square of a turn. The least turn is nearly free, or going straight on would always
 * prune it. */
static float sharpness(int turn)
{
    return (float)(turn * turn) - 0.9f * fabsf((float)turn);
}

static status try_turn(course_search *s, const world *wd, work *w, uint32_t parent,
                       const state *parents, int turn)
{
    const node *from = &s->nodes[parent];
    node n = *from;
    n.heading = (int8_t)((n.heading + turn + HEADINGS) % HEADINGS);
    n.turn = (int8_t)turn;
    n.cost += TURN_COST * sharpness(turn) + SWERVE_COST * sharpness(turn - from->turn);

    terrain_spot ground;
    const float *way = s->directions[n.heading], run = ROAD_STEP_M / PROBES;
    for (int probe = 0; probe < PROBES && n.cost < INFINITY; probe++) {
        n.at.x += way[0] * run, n.at.z += way[1] * run;
        TRY(terrain_at(&s->terrain, wd, w, n.at, &ground));
        advance(s, &n, &ground, run);
    }
    vec3 start = s->guide->task->start;
    if (n.cost == INFINITY || !world_holds_place(wd, start.x + n.at.x, start.z + n.at.z))
        return STATUS_OK;

    /* A road that is off the ground has yet to make up the difference. */
    float lag = n.is_bridge ? 0 : fabsf(n.at.y - ground.height) / s->guide->task->grade;
    float estimate =
        n.cost + attempts[s->attempt].weight * (guide_cost(s->guide, n.at) + LAG_SHARE * lag);
    state *known = state_of(s, &n);
    n.is_in_parents_state = known == parents;
    if (estimate >= (n.is_in_parents_state ? INFINITY : known->estimate))
        return STATUS_OK;
    known->estimate = MIN(known->estimate, estimate);
    link_to(s, &n, parent);
    heap_push(&s->open, estimate, s->node_count);
    s->nodes[s->node_count++] = n;
    return STATUS_OK;
}

/* Whether a node leaves room for a bank between itself and all earlier stretches of its road. */
static bool keeps_clear(const course_search *s, const node *n)
{
    float closing = ROAD_STEP_M * (1 + s->guide->task->grade / LEG_SLOPE); /* At most, in a step. */
    for (const node *other = n; other->depth;) {
        float most_rise = s->guide->task->grade * ROAD_STEP_M * (float)(n->depth - other->depth);
        float rise = MIN(fabsf(n->at.y - other->at.y), most_rise);
        float room = road_run(n->at, other->at) - LEG_GAP_M - rise / LEG_SLOPE;
        if (room < 0 && n->depth - other->depth > NEIGHBOURS)
            return false;
        const node *far = &s->nodes[other->ancestor];
        other =
            room > closing * (float)(other->depth - far->depth) ? far : &s->nodes[other->parent];
    }
    return true;
}

/* The last step has any length from a half to one and a half. */
static bool reaches_goal(const course_search *s, const node *n)
{
    road_point goal = s->guide->goal;
    const float *way = s->directions[n->heading];
    float run = road_run(n->at, goal), rise = s->guide->task->grade * run;
    float ahead = (goal.x - n->at.x) * way[0] + (goal.z - n->at.z) * way[1];
    return run <= 1.5f * ROAD_STEP_M && goal.y >= n->low - rise && goal.y <= n->high + rise &&
           (!n->depth || (run >= 0.5f * ROAD_STEP_M && ahead >= 0.8f * run));
}

static status expand(course_search *s, const world *wd, work *w, uint32_t index)
{
    const node *n = &s->nodes[index];
    if (reaches_goal(s, n) && keeps_clear(s, n)) {
        s->outcome = COURSE_FOUND;
        s->best = index;
        return STATUS_OK;
    }
    state *known = state_of(s, n);
    if (n->depth && ((known->estimate < 0 && !n->is_in_parents_state) || !keeps_clear(s, n)))
        return STATUS_OK;
    known->estimate = -1;

    float left = guide_cost(s->guide, n->at);
    if (left < s->best_cost)
        s->best = index, s->best_cost = left;
    size_t choices = !n->depth ? 1 : n->is_bridge ? 3 : COUNT_OF(turns);
    for (size_t k = 0; k < choices; k++)
        TRY(try_turn(s, wd, w, index, known, turns[k]));
    return STATUS_OK;
}

/* Keeps only the first nodes and the best road so far, from any point of which the search may go
 * on. A node comes after its parent, so the road can be moved to the front in order. */
static void prune(course_search *s)
{
    uint64_t *road = s->open.entries;
    uint32_t length = s->nodes[s->best].depth, parent = s->best;
    for (uint32_t k = length; k--; parent = s->nodes[parent].parent)
        road[k] = parent;
    for (uint32_t k = 0; k < length; k++) {
        s->nodes[HEADINGS + k] = s->nodes[road[k]];
        link_to(s, &s->nodes[HEADINGS + k], parent);
        parent = HEADINGS + k;
    }
    s->best = parent;
    s->node_count = HEADINGS + length;

    memset(s->states, 0, STATE_SLOTS * sizeof *s->states);
    s->open.count = 0;
    for (uint32_t k = 0; k < s->node_count; k++) {
        const node *n = &s->nodes[k];
        heap_push(&s->open, n->cost + attempts[s->attempt].weight * guide_cost(s->guide, n->at), k);
    }
}

/* A long road may make an attempt again, if that was still gaining ground when it ran out of
 * nodes. */
static void end_attempt(course_search *s)
{
    bool was_gaining = s->open.count && s->attempt && s->best > s->node_count / 4 * 3;
    if (was_gaining && s->repeats_left)
        s->repeats_left--;
    else
        s->attempt++;

    if (s->attempt < COUNT_OF(attempts) && s->terrain.count < MAX_TERRAIN_BLOCKS)
        prune(s);
    else
        s->outcome = s->open.count ? COURSE_ABANDONED : COURSE_BLOCKED;
}

status course_begin(course_search *s, const guide *g, const world *wd, pool *memory)
{
    *s = (course_search){g,
                         .repeats_left = (int)(road_run(g->goal, (road_point){0}) / REPEAT_EACH_M),
                         .best_cost = INFINITY};
    TRY(terrain_begin(&s->terrain, g->task, wd, rect_grown(g->area, 2), memory));
    s->nodes = pool_alloc(memory, MAX_NODES * sizeof *s->nodes);
    s->states = pool_alloc(memory, STATE_SLOTS * sizeof *s->states);
    s->open.entries = pool_alloc(memory, MAX_NODES * sizeof *s->open.entries);
    if (!s->nodes || !s->states || !s->open.entries)
        return STATUS_NO_MEMORY;

    double tangent = tan_degrees(360.0f / HEADINGS), cosine = 1 / sqrt(1 + tangent * tangent);
    float y = (float)g->task->start.y;
    vec3 way = {1, 0, 0};
    for (uint32_t k = 0; k < HEADINGS; k++) {
        s->directions[k][0] = (float)way.x, s->directions[k][1] = (float)way.z;
        way = (vec3){cosine * (way.x - tangent * way.z), 0, cosine * (way.z + tangent * way.x)};
        s->nodes[k] = (node){{0, y, 0}, y, y, 0, k, k, .heading = (int8_t)k};
    }
    prune(s);
    return STATUS_OK;
}

status course_step(course_search *s, const world *wd, work *w)
{
    TRY(work_spend(w, 1000 * NODES_A_STEP));
    for (int k = 0; k < NODES_A_STEP && s->outcome == COURSE_SEARCHING; k++) {
        bool has_room = s->node_count + COUNT_OF(turns) <= attempts[s->attempt].nodes &&
                        s->terrain.count < MAX_TERRAIN_BLOCKS;
        if (s->open.count && has_room)
            TRY(expand(s, wd, w, heap_pop(&s->open).item));
        else
            end_attempt(s);
    }
    return STATUS_OK;
}

size_t course_points(const course_search *s, road_point *out)
{
    const node *n = &s->nodes[s->best];
    size_t count = n->depth + 1;
    for (size_t k = count; out && k--; n = &s->nodes[n->parent])
        out[k] = n->at;
    return count;
}

road_point course_end(const course_search *s)
{
    return s->nodes[s->best].at;
}
