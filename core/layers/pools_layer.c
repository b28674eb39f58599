/* core/layers/pools_layer.c: the `pools` layer, which sinks low, level ground into the water
 * table. */
#include "core/layers/mask.h"
#include "core/layers/pools.h"
#include "core/layers/stack.h"
#include "core/noise/noise.h"
#include "core/vector/upsample.h"

#define LEVELNESS_LOD 4

static const field pools_fields[] = {
    {FIELD(pools_params, size, NUMBER), .fallback = 90, .min = 1, .max = 1e5,
     .help = "The size of the pools, in metres"},
    {FIELD(pools_params, share, NUMBER), .fallback = 0.35, .max = 1,
     .help = "The share of the marsh that is under water"},
    {FIELD(pools_params, depth, NUMBER), .fallback = 2, .min = 0.1, .max = 100,
     .help = "No pool is this many metres deep"},
    {FIELD(pools_params, reach, NUMBER), .fallback = 10, .min = 0.5, .max = 1000,
     .help = "Ground that is this many metres above the sea, or a river or lake nearby, has none"},
    {MASK_FIELD(pools_params)},
};

static interval pools_bounds(const void *params, const recipe *r, interval below)
{
    const pools_params *p = params;
    float lowest_table = MAX(below.min - p->reach, MIN(below.min, r->sea_level));
    return (interval){lowest_table - p->depth, below.max + 2};
}

static status fill_levelness(const void *context, work *w, rect area, float *out)
{
    const layer_stack *below = context;
    land framed;
    TRY(land_create(&framed, below->world, w, rect_grown(area, 1), false));
    TRY(stack_fill(*below, w, &framed));
    DISPATCH(w->isa, pools_find_level)
    (area, framed.water_table, (float)world_spacing(below->world, area.lod), out);
    return STATUS_OK;
}

static status fill_pools(const void *params, layer_stack self, work *w, land *out)
{
    const pools_params *p = params;
    layer_stack below = stack_below(self);
    land ground = *out;
    TRY(land_add_water_table(&ground, w));
    TRY(stack_fill(below, w, &ground));
    mask_step mask;
    TRY(mask_find(p->mask, self, w, &ground, &mask));
    if (mask.is_absent)
        return STATUS_OK;

    /* The table is made of flat pieces, so its slope is taken coarsely, and then smoothed. */
    int lod = MIN(MAX_LOD, MAX(LEVELNESS_LOD, out->area.lod + 2));
    noise outlines = noise_pattern(2 * p->size, 4, 0.5f);
    noise_domain domain = {stack_seed(self), self.world->recipe->spacing, .area = out->area};
    float *allowed, *pattern;
    TRY(plane_from_coarse(w, UPSAMPLE_LINEAR, fill_levelness, &below, lod, out->area, &allowed));
    if (!allowed)
        return STATUS_OK;
    mask_apply(mask, w, out->area, allowed);
    TRY(noise_plane(&outlines, domain, 0, w, &pattern));
    DISPATCH(w->isa, pools_dig)(p, allowed, pattern, &ground);
    return STATUS_OK;
}

const layer_type pools_layer = {
    {"pools", "Sinks low, level ground to a marsh with pools of still water",
     SCHEMA(pools_params, pools_fields)},
    .bounds = pools_bounds,
    .fill = fill_pools,
    .mask_at = offsetof(pools_params, mask),
    .makes_pools = true,
};
