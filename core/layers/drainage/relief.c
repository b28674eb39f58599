/* The ground is the lattice's own triangles, which have no hollow, as every node drains. They are
 * drawn at coarse lods, in blocks that the memo keeps, and finer lods are interpolated. */
#include "core/layers/drainage/relief.h"

#include "core/base/blocks.h"
#include "core/layers/drainage/continents.h"
#include "core/layers/drainage/courses.h"
#include "core/layers/drainage/drainage_laws.h"
#include "core/layers/drainage/network.h"
#include "core/vector/planes.h"
#include "core/vector/upsample.h"

#define BLOCK_SIDE 32
#define VALLEY_REACH ((water_reach){0, 2, 1.8f})

/* In lods below the trunks'. Triangles are drawn coarsely, and interpolation rounds them off. */
#define TRIANGLE_LODS (DRAINAGE_FINEST_LEVEL + 2)
#define VALLEY_LODS (DRAINAGE_FINEST_LEVEL + 4)

static status create_planes(land *out, work *w, rect area)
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

/* Fills out's planes from what `fill` gives for the next coarser lod. */
static status interpolate(const drainage *d, work *w, const land *out,
                          status (*fill)(const drainage *, work *, const land *))
{
    land coarse;
    TRY(create_planes(&coarse, w, upsample_source(out->area)));
    if (!out->water_table)
        coarse.water_table = NULL;
    TRY(fill(d, w, &coarse));
    for (int k = 0; k < RELIEF_PLANES; k++)
        if (relief_plane(out, k))
            TRY(plane_upsample(w, k == 0 ? UPSAMPLE_CUBIC : UPSAMPLE_LINEAR,
                               relief_plane(&coarse, k), out->area, relief_plane(out, k)));
    return STATUS_OK;
}

static void read_node(const drainage *d, const node *n, float cell_m, float values[RELIEF_PLANES])
{
    float sea_level = d->world->recipe->sea_level;
    values[0] = sea_level + ground_at(d, n);
    values[1] = n->kind == NODE_LAND ? smoothstep(1.5f * n->floor / cell_m) : 0;
    values[2] = sea_level + n->water_table;
}

static status draw_hills(const drainage *d, work *w, const land *out)
{
    return out->area.lod >= d->trunk_lod - TRIANGLE_LODS ? relief_draw_lattice(d, w, read_node, out)
                                                         : interpolate(d, w, out, draw_hills);
}

static status draw(const void *context, work *w, const grid *planes)
{
    const drainage *d = context;
    const land *out =
        &(land){planes->area, planes->planes[0], planes->planes[1], planes->planes[2]};
    int level = level_for_lod(d, out->area.lod);
    TRY(work_spend(w, 60000 + 20 * rect_size(out->area)));
    size_t saved = scratch_save(w);
    double spacing_m = world_spacing(d->world, out->area.lod);

    /* A stream that is too thin to show still keeps its valley open. These need more of the network
     * than the hills do, so they come first, and it is made in one piece. */
    water_list waters;
    TRY(courses_find(d, w, out->area, least_river_radius(spacing_m) / 4, &waters));

    size_t after_waters = scratch_save(w);
    float *inland, *steepness;
    TRY(continents_fill(d, w, out->area, &inland, &steepness));
    if (level < 0) {
        DISPATCH(w->isa, relief_stand_in)(d, inland, steepness, out);
        return STATUS_OK;
    }
    TRY(draw_hills(d, w, out));
    if (d->params->cliff_height > 0)
        DISPATCH(w->isa, relief_raise_cliffs)(d, steepness, out);
    scratch_restore(w, after_waters);

    shores rivers, lakes;
    TRY(shores_find(&rivers, w, out->area, spacing_m, &waters, WATER_FLOWS, VALLEY_REACH));
    TRY(shores_find(&lakes, w, out->area, spacing_m, &waters, WATER_LAKE,
                    (water_reach){.spacings = 1}));
    if (rivers.edge)
        DISPATCH(w->isa, relief_open_valleys)(&rivers, &lakes, d->world->recipe->sea_level, out);
    scratch_restore(w, saved);
    return STATUS_OK;
}

status relief_fill(const drainage *d, work *w, const land *out)
{
    if (out->area.lod < d->trunk_lod - VALLEY_LODS)
        return interpolate(d, w, out, relief_fill);
    return blocks_fill(w, drainage_key(d, MEMO_RELIEF, out->area.lod), BLOCK_SIDE, draw, d,
                       &(grid){out->area,
                               sizeof(float),
                               RELIEF_PLANES,
                               {out->height, out->channel, out->water_table}});
}
