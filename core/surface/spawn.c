/* core/surface/spawn.c: looks over a coarse map for the best view, then for a footing there. */
#include "core/surface/spawn.h"

#include "core/surface/surface.h"

#define MAP_REACH 96 /* Samples each way from the origin. */
#define SIGHT 40     /* Samples. */
#define SHORTLIST 8
#define GENTLE_NORMAL_Y 0.985f /* 10 degrees. */

typedef struct {
    float score;
    int64_t i, j;
    int direction;
} lookout;

static const int directions[][2] = {{0, -1}, {1, -1}, {1, 0},  {1, 1},
                                    {0, 1},  {-1, 1}, {-1, 0}, {-1, -1}};

static float length_of(int direction)
{
    return direction % 2 ? 1.41421356f : 1;
}

static bool is_footing(const surface *s, size_t at)
{
    return isnan(s->water[at]) && s->normal[1][at] >= GENTLE_NORMAL_Y;
}

/* High ground that is in sight counts by how high and how far it is, and water adds to it. */
static float view_along(const surface *map, float spacing_m, int64_t i, int64_t j, int direction)
{
    float eye = map->height[rect_index(map->area, i, j)] + 2 + spacing_m / 50;
    float horizon = -1e9f, grandeur = 0, water = 0;

    for (int step = 1; step <= SIGHT; step++) {
        size_t at = rect_index(map->area, i + step * directions[direction][0],
                               j + step * directions[direction][1]);
        bool wet = !isnan(map->water[at]);
        float rise = (wet ? map->water[at] : map->height[at]) - eye;
        float angle = rise / ((float)step * spacing_m * length_of(direction));
        if (angle < horizon)
            continue;
        horizon = angle;
        grandeur += MAX(rise, 0) / spacing_m;
        water += wet && step < SIGHT / 2;
    }
    return (1 + sqrtf(grandeur)) * (1 + MIN(water, 5) / 4);
}

static void shortlist(const surface *map, float spacing_m, lookout best[SHORTLIST])
{
    int reach = MAP_REACH - SIGHT;
    for (int j = -reach; j <= reach; j += 2)
        for (int i = -reach; i <= reach; i += 2) {
            if (!is_footing(map, rect_index(map->area, i, j)))
                continue;
            lookout here = {0, i, j, 0};
            for (int d = 0; d < (int)COUNT_OF(directions); d++) {
                float score = view_along(map, spacing_m, i, j, d);
                if (score > here.score)
                    here = (lookout){score, i, j, d};
            }
            here.score /= 1 + (float)(i * i + j * j) / (float)(8 * reach * reach);
            for (int k = 0; k < SHORTLIST; k++)
                if (here.score > best[k].score) {
                    lookout displaced = best[k];
                    best[k] = here;
                    here = displaced;
                }
        }
}

/* Moves out->position to the footing nearest to lod-0 sample (i, j), or else to that sample. */
static status settle(const world *wd, work *w, int64_t i, int64_t j, spawn_point *out, bool *found)
{
    size_t mark = scratch_mark(w);
    surface near;
    TRY(surface_fill(wd, w, rect_grown((rect){0, i, j, 1, 1}, 24), SURFACE_NORMALS, &near));

    int64_t nearest = INT64_MAX, best_x = i, best_z = j;
    for (int64_t z = near.area.z; z < near.area.z + near.area.height; z++)
        for (int64_t x = near.area.x; x < near.area.x + near.area.width; x++) {
            int64_t distance = (x - i) * (x - i) + (z - j) * (z - j);
            if (distance < nearest && is_footing(&near, rect_index(near.area, x, z)))
                nearest = distance, best_x = x, best_z = z;
        }
    *found = nearest != INT64_MAX;
    out->position[0] = (double)best_x * wd->recipe->spacing;
    out->position[1] = near.height[rect_index(near.area, best_x, best_z)];
    out->position[2] = (double)best_z * wd->recipe->spacing;
    scratch_release(w, mark);
    return STATUS_OK;
}

/* A map on which the world's relief is a few dozen samples high. */
static int first_map_lod(const world *wd)
{
    interval reach = wd->recipe->layer_bounds;
    int lod = 2;
    while (lod < 8 && world_spacing(wd, lod) * 40 < reach.max - reach.min)
        lod++;
    return lod;
}

status spawn_find(const world *wd, work *w, spawn_point *out)
{
    bool found = false;
    *out = (spawn_point){.facing = {0, -1}};

    /* In a wide sea, the map grows until it holds land. */
    for (int lod = first_map_lod(wd); lod <= 12; lod++) {
        size_t mark = scratch_mark(w);
        lookout best[SHORTLIST] = {0};
        surface map;
        TRY(surface_fill(wd, w, rect_grown((rect){lod, 0, 0, 1, 1}, MAP_REACH), SURFACE_NORMALS,
                         &map));
        shortlist(&map, (float)world_spacing(wd, lod), best);
        scratch_release(w, mark);

        for (const lookout *l = best; l < best + SHORTLIST && l->score > 0; l++) {
            TRY(settle(wd, w, l->i * (1 << lod), l->j * (1 << lod), out, &found));
            for (int axis = 0; axis < 2; axis++)
                out->facing[axis] = (float)directions[l->direction][axis] / length_of(l->direction);
            if (found)
                return STATUS_OK;
        }
    }
    return settle(wd, w, 0, 0, out, &found);
}
