/* core/queries/route/guide.c: Dijkstra's algorithm, outwards from the goal. A link that is too
 * steep costs the switchbacks that would climb it. */
#include "core/queries/route/guide.h"

#include "core/base/box.h"
#include "core/surface/water_kinds.h"

#define MAX_SIDE 384
#define FINEST_M 16
#define BLOCK_SIDE 128
#define BORDER 2 /* Nodes that no link leaves, so that none leaves the map. */
#define NODES_A_STEP 8192
#define QUEUED_PER_NODE 4
#define END_REACH 2.5f /* Samples. So near an end, the map is too coarse to be trusted. */

#define SWITCHBACK_COST 1.3f /* Of each metre that is added for the sake of the grade. */
#define CLIMB_COST 2.0f      /* Of a metre up or down. */

static const int links[][2] = {{1, 0},   {0, 1},  {-1, 0}, {0, -1}, {1, 1},   {-1, 1},
                               {-1, -1}, {1, -1}, {2, 1},  {1, 2},  {-2, -1}, {-1, -2},
                               {-2, 1},  {-1, 2}, {2, -1}, {1, -2}};

static float link_cost(const guide *g, float run, float rise, float effort)
{
    float added = MAX(0, fabsf(rise) / g->task->grade - run);
    return (run + SWITCHBACK_COST * added) * effort + CLIMB_COST * fabsf(rise);
}

double guide_margin_m(const road_task *task)
{
    road_point goal = road_goal(task);
    double climb_m = fabs(task->goal.y - task->start.y) / task->grade;
    return 3000 + 0.5 * road_run(goal, (road_point){0}) + MIN(0.1 * climb_m, 5000);
}

status guide_begin(guide *g, const road_task *task, const world *wd, pool *memory)
{
    vec3 a = task->start, b = task->goal;
    double margin_m = guide_margin_m(task);
    double side_m = MAX(fabs(a.x - b.x), fabs(a.z - b.z)) + 2 * margin_m;
    int lod = 0;
    while (lod < MAX_LOD && world_spacing(wd, lod) < MAX(FINEST_M, side_m / MAX_SIDE))
        lod++;

    double spacing_m = world_spacing(wd, lod);
    rect area = rect_grown(rect_between(lod, floor_int((MIN(a.x, b.x) - margin_m) / spacing_m),
                                        floor_int((MIN(a.z, b.z) - margin_m) / spacing_m),
                                        floor_int((MAX(a.x, b.x) + margin_m) / spacing_m),
                                        floor_int((MAX(a.z, b.z) + margin_m) / spacing_m)),
                           BORDER + 2);
    *g = (guide){
        task,
        area,
        (float)spacing_m,
        {(float)((double)area.x * spacing_m - a.x), 0, (float)((double)area.z * spacing_m - a.z)},
        road_goal(task)};
    size_t count = (size_t)area.width * (size_t)area.height;
    g->nodes = pool_alloc(memory, count * sizeof *g->nodes);
    g->open.entries = pool_alloc(memory, QUEUED_PER_NODE * count * sizeof *g->open.entries);
    return g->nodes && g->open.entries ? STATUS_OK : STATUS_NO_MEMORY;
}

static road_point position_of(const guide *g, int i, int j)
{
    return (road_point){g->corner.x + (float)i * g->spacing_m, 0,
                        g->corner.z + (float)j * g->spacing_m};
}

static bool is_near(const guide *g, road_point a, road_point b)
{
    return road_run(a, b) < END_REACH * g->spacing_m;
}

/* Fills in a node from the map, and starts from it if it is beside the goal. */
static void add_node(guide *g, const water_map *map, int i, int j)
{
    size_t at = rect_index(map->ground.area, g->area.x + i, g->area.z + j);
    const float *height = map->ground.height + at;
    ptrdiff_t stride = (ptrdiff_t)rect_stride(map->ground.area);
    float east = (height[1] - height[-1]) / (2 * g->spacing_m),
          south = (height[stride] - height[-stride]) / (2 * g->spacing_m);

    int index = j * g->area.width + i;
    guide_node *n = &g->nodes[index];
    *n =
        (guide_node){map->kinds[at] ? map->ground.water[at] : *height,
                     hillside_cost(east * east + south * south), INFINITY, .water = map->kinds[at]};

    road_point here = position_of(g, i, j);
    bool is_border =
        MIN(i, j) < BORDER || i >= g->area.width - BORDER || j >= g->area.height - BORDER;
    bool is_end = is_near(g, here, g->goal) || is_near(g, here, (road_point){0});
    if (is_border || (n->water > UNDER_RIVER && !is_end))
        n->effort = INFINITY;
    else if (n->water > UNDER_RIVER)
        n->effort *= 4;
    if (is_near(g, here, g->goal) && !is_border) {
        n->cost = link_cost(g, road_run(here, g->goal), n->height - g->goal.y, n->effort);
        heap_push(&g->open, n->cost, (uint32_t)index);
    }
}

static status fill_block(guide *g, const world *wd, work *w, rect block)
{
    size_t saved = scratch_save(w);
    water_map map;
    TRY(water_map_fill(wd, w, rect_grown(block, 1), &map));
    FOR_EACH_CELL (x, y, z, box_of(block))
        add_node(g, &map, (int)(x - g->area.x), (int)(z - g->area.z));
    scratch_restore(w, saved);
    return STATUS_OK;
}

static void relax_links(guide *g, int index)
{
    const guide_node *from = &g->nodes[index];
    int width = g->area.width;
    size_t room = QUEUED_PER_NODE * (size_t)width * (size_t)g->area.height;

    for (size_t k = 0; k < COUNT_OF(links) && g->open.count < room; k++) {
        int i = links[k][0], j = links[k][1], step = j * width + i;
        guide_node *to = &g->nodes[index + step];
        if (to->cost <= from->cost)
            continue;

        /* The two nodes that it passes between, which for a straight link are its ends. */
        int half = j / 2 * width + i / 2;
        bool is_diagonal = i * i + j * j == 2;
        const guide_node *a = from + (is_diagonal ? i : half), *b = to - (a - from);
        float effort = (from->effort + to->effort + a->effort + b->effort) / 4;
        float run = sqrtf((float)(i * i + j * j)) * g->spacing_m;
        float middle = (a->height + b->height) / 2;
        float rise = fabsf(middle - from->height) + fabsf(to->height - middle);
        float cost = from->cost + link_cost(g, run, rise, effort);

        /* The map draws a river wider than it is, so a road that is in one may be on its bank. */
        if (!from->water && (to->water || (a->water && b->water)))
            cost += CROSSING_COST;
        if (cost < to->cost) {
            float drop = to->height - from->height;
            float steepness = clamp(drop / (run * g->task->grade), -1, 1);
            to->cost = cost;
            to->per_m = steepness * fabsf(steepness) * effort / g->task->grade;
            heap_push(&g->open, cost, (uint32_t)(index + step));
        }
    }
}

status guide_step(guide *g, const world *wd, work *w)
{
    rect blocks = rect_blocks(g->area, BLOCK_SIDE);
    if (g->blocks_filled < blocks.width * blocks.height) {
        int k = g->blocks_filled++;
        rect block = {blocks.lod, (blocks.x + k % blocks.width) * BLOCK_SIDE,
                      (blocks.z + k / blocks.width) * BLOCK_SIDE, BLOCK_SIDE, BLOCK_SIDE};
        return fill_block(g, wd, w, rect_common(block, g->area));
    }

    TRY(work_spend(w, 200 * NODES_A_STEP));
    for (int k = 0; k < NODES_A_STEP && g->open.count; k++) {
        heap_entry next = heap_pop(&g->open);
        if (next.key <= g->nodes[next.item].cost)
            relax_links(g, (int)next.item);
    }
    g->is_done = !g->open.count;
    return STATUS_OK;
}

float guide_cost(const guide *g, road_point from)
{
    float x = (from.x - g->corner.x) / g->spacing_m, z = (from.z - g->corner.z) / g->spacing_m;
    if (MIN(x, z) < 0 || x >= (float)(g->area.width - 1) || z >= (float)(g->area.height - 1))
        return INFINITY;

    /* Bilinear, over those corners that have a way. */
    const guide_node *first = &g->nodes[(int)z * g->area.width + (int)x];
    float u = x - (float)(int)x, v = z - (float)(int)z;
    float cost = 0, effort = 0, height = 0, per_m = 0, weights = 0;
    for (int corner = 0; corner < 4; corner++) {
        const guide_node *n = first + corner / 2 * g->area.width + corner % 2;
        float weight = (corner % 2 ? u : 1 - u) * (corner / 2 ? v : 1 - v) + 1e-6f;
        if (n->cost == INFINITY)
            continue;
        cost += weight * n->cost, effort += weight * n->effort, weights += weight;
        height += weight * n->height, per_m += weight * n->per_m;
    }
    if (weights == 0)
        return INFINITY;

    /* Where the grade is what limits a road, its own height counts, and not that of the ground. */
    cost = (cost + per_m * (from.y - height / weights)) / weights;
    float run = road_run(from, g->goal), trust = run / (END_REACH * g->spacing_m);
    return trust >= 1 ? cost
                      : lerp(link_cost(g, run, from.y - g->goal.y, effort / weights), cost, trust);
}
