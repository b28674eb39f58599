/* A river is followed downstream for as long as it is the main stem. Nodes cannot carry its id,
 * because which of two similar branches is the longer may change from one level to the next. */
#include "core/layers/drainage/river_ids.h"

#include "core/base/hash.h"
#include "core/layers/drainage/network.h"

#define WINDOW_REACH 7 /* In cells: how much of the network is read at a time. */

typedef struct {
    drainage drainage;
    int level;
} network_level;

static bool is_inside(rect area, spot s)
{
    rect common = rect_common(area, (rect){area.lod, s.u >> 1, s.row, 1, 1});
    return common.width && common.height;
}

/* A confluence keeps its lattice point, and the direction from which a river comes, at every finer
 * level. */
static uint64_t link_id(const drainage *d, int level, spot to, int direction)
{
    int64_t scale = 1 << (d->finest_level - level);
    return hash_with(hash_cell(d->seed, to.u * scale, to.row * scale), (uint64_t)direction);
}

/* The coast moves along a link as that is split, so a mouth is named after the whole link that it
 * was split from. */
static uint64_t sea_mouth_id(const drainage *d, int level, spot from, int direction)
{
    spot to = spot_step(from, direction);
    for (; level > 0 && (is_old(from) || is_old(to)); level--) {
        spot start = is_old(from) ? from : spot_step(from, turned(direction, 3));
        from = (spot){start.u / 2, start.row / 2};
        to = spot_step(from, direction);
    }
    return hash_with(link_id(d, level, to, direction), (uint64_t)level);
}

static status identify(const void *context, work *w, uint64_t key, uint64_t *id)
{
    const network_level *network = context;
    const drainage *d = &network->drainage;
    size_t saved = scratch_save(w);
    lattice nodes = {0};

    for (spot s = {(int32_t)key, (int32_t)(key >> 32)};;) {
        if (!nodes.nodes || !is_inside(rect_grown(nodes.area, -2), s)) {
            rect here = {network->level, s.u >> 1, s.row, 1, 1};
            scratch_restore(w, saved);
            TRY(work_spend(w, 5000));
            TRY(network_fill(d, w, rect_grown(here, WINDOW_REACH), &nodes));
        }
        int direction = down_from(&nodes, s);
        spot next = spot_step(s, direction);
        bool at_sea = node_at(&nodes, next)->kind == NODE_SEA;
        if (at_sea || main_source(&nodes, next) != turned(direction, 3)) {
            *id = at_sea ? sea_mouth_id(d, network->level, s, direction)
                         : link_id(d, network->level, next, direction);
            scratch_restore(w, saved);
            return STATUS_OK;
        }
        s = next;
    }
}

status river_ids_offer(const drainage *d, work *w, int level, water_list *list)
{
    network_level *network;
    SCRATCH(w, network, 1);
    *network = (network_level){*d, level};
    list->identify = identify;
    list->context = network;
    return STATUS_OK;
}
