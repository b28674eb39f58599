#include "core/queries/route/terrain.h"

#include "core/base/box.h"
#include "core/surface/water_kinds.h"

#define SIDE TERRAIN_BLOCK_SIDE
#define SPACING_M 8
#define BANK_M 7         /* A road keeps its middle this far from a river that it does not cross. */
#define HIGHEST_BANK_M 8 /* Ground that is higher above a river is clear of it, however near. */

status terrain_begin(terrain *t, const road_task *task, const world *wd, rect area, pool *memory)
{
    int lod = world_lod_near(wd, SPACING_M);
    rect blocks = rect_blocks(rect_at_lod(area, lod), SIDE);
    double spacing_m = world_spacing(wd, lod), side_m = SIDE * spacing_m;
    *t = (terrain){lod,
                   (float)(1 / spacing_m),
                   {(float)((double)blocks.x * side_m - task->start.x), 0,
                    (float)((double)blocks.z * side_m - task->start.z)},
                   blocks,
                   pool_alloc(memory, rect_size(blocks) * sizeof(terrain_block *)),
                   .memory = memory};
    return t->filled ? STATUS_OK : STATUS_NO_MEMORY;
}

/* Gives the samples along a piece of river its level and direction, unless another is nearer. */
static void draw_river(const world *wd, terrain_block *b, rect area, const water_point *p,
                       const float *levels)
{
    double spacing_m = world_spacing(wd, area.lod), run_x = p[1].x - p->x, run_z = p[1].z - p->z;
    double length = length_2d(run_x, run_z);
    double bank_m = MAX(BANK_M, 0.75 * spacing_m), reach_m = p[1].radius + bank_m;
    if (length == 0)
        return;

    rect near = samples_within(wd, area, MIN(p->x, p[1].x) - reach_m, MIN(p->z, p[1].z) - reach_m,
                               MAX(p->x, p[1].x) + reach_m, MAX(p->z, p[1].z) + reach_m);
    FOR_EACH_CELL (i, layer, j, box_of(near)) {
        terrain_sample *s = &b->samples[j - area.z][i - area.x];
        double x = (double)i * spacing_m - p->x, z = (double)j * spacing_m - p->z;
        float t = clamp((float)((x * run_x + z * run_z) / (length * length)), 0, 1);
        x -= t * run_x, z -= t * run_z;
        double gap_m = length_2d(x, z) - lerp(p->radius, p[1].radius, t);
        float level = lerp(levels[0], levels[1], t);
        uint8_t gap = (uint8_t)clamp((float)gap_m * 4, 0, UINT8_MAX - 1);
        if (gap_m < bank_m && gap < s->gap && s->water <= UNDER_RIVER &&
            s->height < level + HIGHEST_BANK_M)
            *s = (terrain_sample){s->height,
                                  level,
                                  {(int8_t)(127 * run_x / length), (int8_t)(127 * run_z / length)},
                                  gap,
                                  UNDER_RIVER};
    }
}

static status fill_block(terrain *t, const world *wd, work *w, int i, int j, terrain_block **out)
{
    t->count++;
    terrain_block *b = *out = pool_alloc(t->memory, sizeof *b);
    if (!b)
        return STATUS_NO_MEMORY;

    size_t saved = scratch_save(w);
    rect area = {t->lod, (t->blocks.x + i) * SIDE, (t->blocks.z + j) * SIDE, SIDE + 1, SIDE + 1};
    water_map map;
    TRY(water_map_fill(wd, w, area, &map));
    FOR_EACH_CELL (x, y, z, box_of(area)) {
        size_t at = rect_index(area, x, z);
        b->samples[z - area.z][x - area.x] = (terrain_sample){
            map.ground.height[at], map.ground.water[at], .gap = UINT8_MAX, map.kinds[at]};
    }
    for (size_t k = 0; k < map.waters.count; k++)
        if (map.waters.points[k].role == WATER_FLOWS)
            draw_river(wd, b, area, &map.waters.points[k], &map.waters.levels[k]);
    scratch_restore(w, saved);
    return STATUS_OK;
}

status terrain_at(terrain *t, const world *wd, work *w, road_point place, terrain_spot *out)
{
    float x = (place.x - t->corner.x) * t->per_m, z = (place.z - t->corner.z) * t->per_m;
    int i = (int)x, j = (int)z;
    terrain_block **block =
        &t->filled[(size_t)(j / SIDE) * rect_stride(t->blocks) + (size_t)(i / SIDE)];
    if (!*block)
        TRY(fill_block(t, wd, w, i / SIDE, j / SIDE, block));

    const terrain_sample *north = &(*block)->samples[j % SIDE][i % SIDE],
                         *south = &(*block)->samples[j % SIDE + 1][i % SIDE];
    float u = x - (float)i, v = z - (float)j;
    float upper = lerp(north[0].height, north[1].height, u),
          lower = lerp(south[0].height, south[1].height, u);
    float eastward = lerp(north[1].height - north[0].height, south[1].height - south[0].height, v);
    *out = (terrain_spot){
        lerp(upper, lower, v),
        (eastward * eastward + (lower - upper) * (lower - upper)) * t->per_m * t->per_m,
        (v < 0.5f ? north : south) + (u >= 0.5f),
        MAX(MAX(north[0].water, north[1].water), MAX(south[0].water, south[1].water)) >
            UNDER_RIVER};
    return STATUS_OK;
}
