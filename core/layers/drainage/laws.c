#include "core/layers/drainage/laws.h"

drainage drainage_prepare(const drainage_params *p, const world *wd, uint64_t seed)
{
    int trunk_lod = MAX(7, MIN(16, world_nearest_lod(wd->recipe, p->valley_spacing)));
    drainage d = {p,
                  .world = wd,
                  .seed = seed,
                  .trunk_lod = trunk_lod,
                  .trunk_m = (float)world_spacing(wd, trunk_lod),
                  .plain_slope = tan_degrees(p->plain_slope),
                  .mountain_slope = tan_degrees(p->mountain_slope)};
    d.least_meander_m = d.trunk_m / 32;

    /* Bisects for the length of hillside at which a main valley's sources stand at about a quarter
     * of the greatest height. */
    float wanted = p->height / 3.6f / d.mountain_slope, low = 0, high = 4 * d.trunk_m;
    for (int i = 0; i < 16; i++) {
        d.hillside_m = (low + high) / 2;
        *(relative_fall(&d, d.trunk_m) < wanted ? &low : &high) = d.hillside_m;
    }
    return d;
}
