/* core/layers/runoff/runoff_layer.c: the `runoff` layer: erosion by water that flows. */
#include "core/layers/runoff/wear.h"
#include "core/layers/stack.h"

#define LEAST_DEFAULT_M 16
#define GULLY_SAMPLES 4 /* Across a gully, at the lod that cuts it. */

typedef struct {
    float largest, strength, roughness, beds, dip;
} runoff_params;

static const field runoff_fields[] = {
    {FIELD(runoff_params, largest, NUMBER), .fallback = NAN, .min = 4, .max = 2e4,
     .help = "The width of the largest gullies, in metres. By default 1000, or less where an "
             "`image` or a `landscape` below has finer forms of its own"},
    {FIELD(runoff_params, strength, NUMBER), .fallback = 0.5, .max = 1,
     .help = "How deep the water cuts"},
    {FIELD(runoff_params, roughness, NUMBER), .fallback = 0.5, .max = 1,
     .help = "How craggy bare rock is"},
    {FIELD(runoff_params, beds, NUMBER), .fallback = 0.5, .max = 1,
     .help = "How far hard beds stand out, as ledges and bands of cliffs"},
    {FIELD(runoff_params, dip, NUMBER), .fallback = 0.5, .max = 1,
     .help = "How much the beds are tilted and folded. At 0 they lie level"},
};

static status finish_runoff(void *value, builder *b)
{
    (void)value;
    b->has_runoff = true;
    return STATUS_OK;
}

/* By default it begins where the lowest layer that has a limit to its detail leaves off. */
static status choose_largest(void *params, const recipe *r, size_t index, builder *b)
{
    runoff_params *p = params;
    (void)b;
    for (const variant *layer = r->layers.items; layer < r->layers.items + index; layer++)
        if (isnan(p->largest) && layer_type_of(layer)->finest_m)
            p->largest = clamp(layer_type_of(layer)->finest_m(layer->value), LEAST_DEFAULT_M,
                               USUAL_LARGEST_M);
    if (isnan(p->largest))
        p->largest = USUAL_LARGEST_M;
    return STATUS_OK;
}

/* It cuts no lower than the water table, which is the sea's level or that of some ground. */
static interval runoff_bounds(const void *params, const recipe *r, interval below)
{
    float limit = wear_limit(((const runoff_params *)params)->largest);
    float lowest = MAX(below.min - limit, MIN(below.min, r->sea_level));
    return (interval){lowest, below.max + MIN(limit, MAX(0, below.max - lowest))};
}

static status fill_runoff(const void *params, layer_stack self, work *w, land *out)
{
    const runoff_params *p = params;
    runoff r = {stack_below(self),
                stack_seed(self),
                MIN(MAX_LOD, world_nearest_lod(self.world->recipe, p->largest / GULLY_SAMPLES)),
                p->largest,
                p->dip,
                {2 * p->strength, 2 * p->roughness, 2 * p->beds}};
    /* A lod that is too coarse for gullies keeps its heights, but zones still see its flow. */
    bool is_worn = out->area.lod <= r.coarsest;
    if (!is_worn && !out->flow)
        return stack_fill(r.below, w, out);
    r.coarsest = MAX(r.coarsest, out->area.lod);

    land ground = *out;
    wear worn;
    TRY(land_add_water_table(&ground, w));
    TRY(stack_fill(r.below, w, &ground));
    TRY(wear_find(&r, w, out->area, out->flow, &worn));
    if (is_worn)
        DISPATCH(w->isa, wear_apply)(&worn, wear_limit(p->largest), &ground);
    if (out->flow)
        DISPATCH(w->isa, wear_describe)(&worn, &ground);
    return STATUS_OK;
}

const layer_type runoff_layer = {
    {"runoff",
     "Erodes the layers below as flowing water does, with gullies that converge, crags, ledges and "
     "scree",
     SCHEMA(runoff_params, runoff_fields), finish_runoff},
    .prepare = choose_largest,
    .bounds = runoff_bounds,
    .fill = fill_runoff,
};
