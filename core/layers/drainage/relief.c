/* The ground is the lattice's own triangles, which have no hollow, as every node drains. They are
 * drawn at coarse lods, in blocks that the memo keeps, and finer lods are interpolated. */
#include "core/layers/drainage/relief.h"

#include "core/base/blocks.h"
#include "core/layers/drainage/laws.h"
#include "core/layers/drainage/network.h"
#include "core/vector/planes.h"
#include "core/vector/upsample.h"

#define BLOCK_SIDE 32

#define VALLEY_LODS 8 /* Below the trunks'. Finer lods are interpolated. */

status relief_create(land *out, work *w, rect area)
{
    *out = (land){area};
    SCRATCH(w, out->height, rect_size(area));
    SCRATCH(w, out->channel, rect_size(area));
    SCRATCH(w, out->water_table, rect_size(area));
    return STATUS_OK;
}

static corner corner_at(const drainage *d, const lattice *nodes, spot s, rect area)
{
    double at[2], per_m = 1 / world_spacing(d->world, area.lod);
    node_position(nodes, s, at);
    int64_t i = floor_int(at[0] * per_m), j = floor_int(at[1] * per_m);
    return (corner){(int)(i - area.x), (int)(j - area.z), (float)(at[0] * per_m - (double)i),
                    (float)(at[1] * per_m - (double)j)};
}

status relief_draw_lattice(const drainage *d, work *w, corner_reader *read, const land *out)
{
    lattice nodes;
    rect area = network_around(d, level_for_lod(d, out->area.lod), out->area, 0);
    TRY(network_fill(d, w, area, &nodes));

    corner *corners, *next;
    SCRATCH(w, corners, (size_t)area.width * (size_t)area.height);
    next = corners;
    FOR_EACH_SPOT (s, area) {
        *next = corner_at(d, &nodes, s, out->area);
        read(d, node_at(&nodes, s), nodes.cell_m, next++->values);
    }

    for (int j = 0; j + 1 < area.height; j++) {
        const corner *row = corners + (size_t)j * (size_t)area.width, *below = row + area.width;
        bool odd = (area.z + j) & 1;
        DISPATCH(w->isa, relief_draw_strip)(out, odd ? below : row, odd ? row : below, area.width);
    }
    return STATUS_OK;
}

status relief_interpolate(const drainage *d, work *w, relief_drawer *fill, const land *out)
{
    land coarse;
    TRY(relief_create(&coarse, w, upsample_source(out->area)));
    if (!out->water_table)
        coarse.water_table = NULL;
    TRY(fill(d, w, &coarse));
    for (int k = 0; k < RELIEF_PLANES; k++)
        if (relief_plane(out, k))
            TRY(plane_upsample(w, k == 0 ? UPSAMPLE_CUBIC : UPSAMPLE_LINEAR,
                               relief_plane(&coarse, k), out->area, relief_plane(out, k)));
    return STATUS_OK;
}

static status draw(const void *context, work *w, const grid *planes)
{
    const drainage *d = context;
    const land *out =
        &(land){planes->area, planes->planes[0], planes->planes[1], planes->planes[2]};
    TRY(work_spend(w, 60000 + 20 * rect_size(out->area)));
    size_t saved = scratch_save(w);
    TRY(d->laws->draw_ground(d, w, out));
    scratch_restore(w, saved);
    return STATUS_OK;
}

status relief_fill(const drainage *d, work *w, const land *out)
{
    if (out->area.lod < d->trunk_lod - VALLEY_LODS)
        return relief_interpolate(d, w, relief_fill, out);
    return blocks_fill(w, drainage_key(d, MEMO_RELIEF, out->area.lod), BLOCK_SIDE, draw, d,
                       &(grid){out->area,
                               sizeof(float),
                               RELIEF_PLANES,
                               {out->height, out->channel, out->water_table}});
}
