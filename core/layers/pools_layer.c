/* core/layers/pools_layer.c: the `pools` layer, which sinks low, level ground into the water table.
 */
#include "core/layers/mask.h"
#include "core/layers/pools.h"
#include "core/layers/stack.h"
#include "core/noise/noise.h"
#include "core/vector/planes.h"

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
    return (interval){
        MIN(below.min, MAX(below.min - ((const pools_params *)params)->reach, r->sea_level) -
                           ((const pools_params *)params)->depth),
        below.max};
}

static status fill_pools(const void *params, layer_stack self, work *w, land *out)
{
    const pools_params *p = params;
    land framed, ground = *out;
    TRY(land_create_like(&framed, w, rect_grown(out->area, 1), out));
    if (!out->water_table) {
        SCRATCH(w, framed.water_table, rect_size(framed.area));
        SCRATCH(w, ground.water_table, rect_size(ground.area));
    }
    TRY(stack_fill(stack_below(self), w, &framed));
    land_copy(&ground, &framed);

    noise outlines = noise_pattern(2 * p->size, 4, 0.5f);
    noise_domain domain = {stack_seed(self), self.world->recipe->spacing, .area = out->area};
    float *suitability, *pattern, spacing_m = (float)world_spacing(self.world, out->area.lod);
    SCRATCH(w, suitability, rect_size(out->area));
    DISPATCH(w->isa, pools_find_room)(p, &framed, &ground, spacing_m, suitability);
    TRY(mask_apply(p->mask, self, w, &ground, suitability));
    TRY(noise_plane(&outlines, domain, 0, w, &pattern));
    DISPATCH(w->isa, pools_dig)(p, suitability, pattern, &ground);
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
