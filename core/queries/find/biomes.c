/* core/queries/find/biomes.c: places at which a biome has the largest share. */
#include "core/queries/find/search.h"
#include "core/surface/surface.h"

static status detect_biome(const place_search *s, const world *wd, work *w, rect area, float *y)
{
    surface ground;
    TRY(surface_fill(wd, w, area, SURFACE_TRAITS, &ground));
    FOR_EACH_CELL (i, layer, j, box_of(area)) {
        size_t at = rect_index(area, i, j);
        if (s->query.under_water == !isnan(ground.water[at]) &&
            biome_at(&ground, at) == s->query.index)
            y[at] = ground.height[at];
    }
    return STATUS_OK;
}

const place_finder biome_finder = {500, 24, 16, detect_biome};
