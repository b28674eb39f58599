#include "core/layers/drainage/valley_lines.h"

#include "core/layers/drainage/tracing.h"

#define LINK_CELLS 2 /* How far a link gets from its node. */
#define STEP_SAMPLES 4

/* A valley follows only as much of a meander as its floor has no room for. */
static void add_point(const tracing *t, const link_point *at, water_role role, void *context)
{
    valley_section *sections = context;
    float followed = MAX(0, 1 - at->section.floor / (at->swing + 1e-3f));
    sections[t->out->count] = at->section;
    tracing_add(t, at, link_meander(at, followed), role);
}

/* However short a stream is, it builds a fan on a wide floor among mountains. */
static bool builds_fan(const drainage *d, const node *below)
{
    return below->kind == NODE_LAND && below->floor > d->trunk_m / 32 &&
           below->steepness > d->mountain_slope / 2;
}

status valley_lines_find(const drainage *d, work *w, rect area, float least_length, float reach_m,
                         water_list *out, valley_section **sections)
{
    tracing t = {d, area, .step_samples = STEP_SAMPLES, .out = out};
    t.margin_m = reach_m + LINK_CELLS * cell_size(d, level_for_lod(d, area.lod));
    TRY(tracing_begin(&t, w));
    SCRATCH(w, *sections, t.most_points);

    for (size_t k = 0; k < t.near_count; k++) {
        spot s = spot_of(&t.nodes, t.near[k]);
        const node *n = node_at(&t.nodes, s);
        bool wanted = n->length >= least_length || n->kind == NODE_LAKE ||
                      builds_fan(d, node_below(&t.nodes, s));
        if (!wanted || !tracing_may_reach(&t, s, reach_m))
            continue;
        river_link l;
        link_shape(&l, d, &t.nodes, s, node_below(&t.nodes, s)->kind, t.steps);
        tracing_follow(&t, &l, add_point, *sections);
    }
    return STATUS_OK;
}
