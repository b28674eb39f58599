#include "core/layers/landscape/ground.h"

#include "core/base/blocks.h"
#include "core/layers/drainage/relief.h"
#include "core/layers/landscape/regions.h"
#include "core/layers/landscape/valleys.h"

#define BLOCK_SIDE 32

static status draw_blocks(const void *context, work *w, const grid *g)
{
    return valleys_draw(context, w, &(land){g->area, g->planes[0], g->planes[1], g->planes[2]});
}

static status draw_valleys(const drainage *d, work *w, const land *out)
{
    if (out->area.lod < d->trunk_lod - (int)T(face_lods,5))
        return relief_interpolate(d, w, draw_valleys, out);
    return blocks_fill(w, drainage_key(d, MEMO_VALLEYS, out->area.lod), BLOCK_SIDE, draw_blocks, d,
                       &(grid){out->area, sizeof(float), RELIEF_PLANES, {out->height, out->channel, out->water_table}});
}

status landscape_draw_ground(const drainage *d, work *w, const land *out)
{
    if (level_for_lod(d, out->area.lod) < 0) {
        regions r;
        TRY(regions_fill(d, w, out->area, &r));
        DISPATCH(w->isa, relief_stand_in)(d, r.inland, r.steepness, out);
        return STATUS_OK;
    }
    return draw_valleys(d, w, out);
}
