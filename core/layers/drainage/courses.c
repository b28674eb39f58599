#include "core/layers/drainage/courses.h"

#include "core/layers/drainage/lakes.h"
#include "core/layers/drainage/laws.h"
#include "core/layers/drainage/river_ids.h"
#include "core/water/channels.h"

#define NODE_INFLUENCE 4.0f /* In cells: how far away a node's river or lake can be felt. */
#define STEP_SAMPLES 2

static void add_point(const tracing *t, const link_point *at, water_role role, void *context)
{
    (void)context;
    tracing_add(t, at, link_meander(at, 1), role);
}

static void add_river(const tracing *t, spot s)
{
    const drainage *d = t->drainage;
    const node *n = node_at(&t->nodes, s), *below = node_below(&t->nodes, s);
    if (is_sea(d, n) || n->length < t->least_length)
        return;

    float widest = river_radius(d, MAX(n->length, below->length));
    if (!d->laws->lists_distant_links && !tracing_may_reach(t, s, tracing_water_reach(t, widest)))
        return;

    river_link l;
    link_shape(&l, d, &t->nodes, s, is_sea(d, below) ? NODE_SEA : below->kind, t->steps);
    water_point *first = t->out->points + t->out->count;
    tracing_follow(t, &l, add_point, NULL);
    first->river = river_key(s);
    first->is_spring = l.is_spring;
}

status courses_find(const drainage *d, work *w, rect area, float least_radius, water_list *out)
{
    int level = level_for_lod(d, area.lod);
    if (level < 0) {
        *out = (water_list){0};
        return STATUS_OK;
    }
    tracing t = {d, area, .step_samples = STEP_SAMPLES, .out = out};
    t.least_length = MAX(d->params->spring, length_for_radius(d, least_radius));
    t.margin_m = NODE_INFLUENCE * cell_size(d, level) + BANK_REACH.metres;
    TRY(tracing_begin(&t, w));
    for (size_t k = 0; k < t.near_count; k++) {
        spot s = spot_of(&t.nodes, t.near[k]);
        lakes_add(&t, s);
        add_river(&t, s);
    }
    return river_ids_offer(d, w, level, out);
}
