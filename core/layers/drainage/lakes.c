#include "core/layers/drainage/lakes.h"

#include "core/layers/drainage/laws.h"

#define LARGEST_DISC 1.1f /* Of a round lake, in cells. */

/* How much of the way to a neighbour a disc may cover: to a lower one, and to a river's. */
#define TOWARDS_LOWER 0.45f
#define TOWARDS_RIVER 0.7f

/* A disc covers the node's share of the lake, and keeps clear of water at any other level. */
static void add_round_lake(const tracing *t, spot s)
{
    const node *n = node_at(&t->nodes, s);
    float cell_m = t->nodes.cell_m;
    link_point disc = {.height = n->height,
                       .radius = MIN(n->floor + cell_m / 2, LARGEST_DISC * cell_m)};
    node_position(&t->nodes, s, disc.position);
    FOR_EACH_DIRECTION (direction) {
        const node *other = node_beside(&t->nodes, s, direction);
        if (other->height < n->height)
            disc.radius = MIN(disc.radius, run_to(&t->nodes, s, direction) * TOWARDS_LOWER);
        else if (other->kind == NODE_LAND && is_wet(t->drainage, other))
            disc.radius = MIN(disc.radius, run_to(&t->nodes, s, direction) * TOWARDS_RIVER);
    }
    tracing_add(t, &disc, (offset){0}, WATER_LAKE);
}

/* Discs along the line of a lake's valley: from this node on, for as far as it is the lake's. */
static void add_long_lake(const tracing *t, spot s)
{
    const drainage *d = t->drainage;
    const node *n = node_at(&t->nodes, s), *below = node_below(&t->nodes, s);
    if ((n->kind != NODE_LAKE && below->kind != NODE_LAKE) || is_sea(d, below))
        return;
    float widest = d->laws->lake_reach(d, MAX(n->floor, below->floor));
    if (!tracing_may_reach(t, s, tracing_water_reach(t, widest)))
        return;

    river_link l;
    link_shape(&l, d, &t->nodes, s, below->kind, LAKE_STEPS);
    for (int step = 0; step <= LAKE_STEPS; step++) {
        link_point disc = link_point_at(&l, (float)step / LAKE_STEPS);
        disc.height = l.down.height;
        disc.radius = d->laws->lake_reach(d, disc.section.floor);
        if (below->kind == NODE_LAND) /* Past the outlet, the river has fallen below the lake. */
            disc.radius = MIN(disc.radius, l.run * (1 - (float)step / LAKE_STEPS));
        if (disc.section.lake >= 0.5f)
            tracing_add(t, &disc, (offset){0}, WATER_LAKE);
    }
}

void lakes_add(const tracing *t, spot s)
{
    if (t->drainage->laws->lake_shape == LAKES_LONG)
        add_long_lake(t, s);
    else if (node_at(&t->nodes, s)->kind == NODE_LAKE)
        add_round_lake(t, s);
}
