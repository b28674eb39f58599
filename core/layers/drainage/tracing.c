#include "core/layers/drainage/tracing.h"

#include "core/layers/drainage/laws.h"
#include "core/layers/drainage/network.h"

/* Whether the box around two positions comes within reach_m of the area. */
static bool is_near(const tracing *t, const double a[2], const double b[2], float reach_m)
{
    bool near = true;
    for (int axis = 0; axis < 2; axis++)
        near &= (MAX(a[axis], b[axis]) + reach_m >= t->first[axis]) &
                (MIN(a[axis], b[axis]) - reach_m < t->last[axis]);
    return near;
}

/* Lists the nodes that have a river or a lake. A branch would be mispredicted, so every node is
 * written to the list, and only those are counted. */
static void list_wanted(tracing *t, rect searched)
{
    const lattice nodes = t->nodes;
    bool wants_inlets = t->drainage->laws->lake_shape == LAKES_LONG;
    float least_length = t->least_length;
    size_t count = 0;
    FOR_EACH_SPOT (s, searched) {
        const node *n = node_at(&nodes, s);
        bool wanted =
            (n->kind == NODE_LAKE) | ((n->kind == NODE_LAND) & (n->length >= least_length));
        if (wants_inlets && n->kind == NODE_LAND)
            wanted |= node_below(&nodes, s)->kind == NODE_LAKE;
        t->near[count] = index_of(&nodes, s);
        count += wanted;
    }
    t->near_count = count;
}

static void drop_distant(tracing *t)
{
    size_t kept = 0;
    for (size_t k = 0; k < t->near_count; k++) {
        double at[2];
        node_position(&t->nodes, spot_of(&t->nodes, t->near[k]), at);
        t->near[kept] = t->near[k];
        kept += is_near(t, at, at, t->margin_m);
    }
    t->near_count = kept;
}

status tracing_begin(tracing *t, work *w)
{
    const drainage *d = t->drainage;
    rect area = t->area;
    int level = level_for_lod(d, area.lod);
    double spacing_m = world_spacing(d->world, area.lod);
    t->spacing_m = (float)spacing_m;
    t->first[0] = (double)area.x * spacing_m;
    t->first[1] = (double)area.z * spacing_m;
    t->last[0] = (double)(area.x + area.width - 1) * spacing_m;
    t->last[1] = (double)(area.z + area.height - 1) * spacing_m;
    t->steps = (int)clamp(cell_size(d, level) / (float)(t->step_samples * spacing_m), 1,
                          (float)d->laws->most_steps);

    rect searched = network_around(d, level, area, t->margin_m);
    TRY(network_fill(d, w, rect_grown(searched, 2), &t->nodes));
    SCRATCH(w, t->near, rect_size(searched));
    list_wanted(t, searched);
    drop_distant(t);

    *t->out = (water_list){0};
    t->most_points = t->near_count * ((size_t)t->steps + LAKE_STEPS + 2);
    SCRATCH(w, t->out->points, t->most_points);
    SCRATCH(w, t->out->levels, t->most_points);
    return STATUS_OK;
}

bool tracing_may_reach(const tracing *t, spot s, float reach_m)
{
    double top[2], foot[2];
    node_position(&t->nodes, s, top);
    node_position(&t->nodes, spot_step(s, down_from(&t->nodes, s)), foot);
    return is_near(t, top, foot, reach_m) ||
           is_near(t, top, foot, reach_m + link_leeway(t->drainage, &t->nodes, s));
}
