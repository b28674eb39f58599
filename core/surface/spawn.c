/* core/surface/spawn.c: looks over a coarse map for the best view, then for a footing there. */
#include "core/surface/spawn.h"

#include "core/surface/surface.h"

#define MAP_REACH 96 /* Samples each way from the origin. */
#define SIGHT 40     /* Samples. */
#define SHORTLIST 24
#define GENTLE_NORMAL_Y 0.985f /* 10 degrees. */

typedef struct {
    float score;
    int64_t i, j;
    int direction;
    float horizon; /* Its slope from the eye. */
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

/* The highest ground in sight counts, and water adds to it. */
static lookout view_along(const surface *map, float spacing_m, int64_t i, int64_t j, int direction)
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
        grandeur = MAX(grandeur, rise / spacing_m);
        water += wet && step < SIGHT / 2;
    }
    return (lookout){(1 + grandeur) * (1 + MIN(water, 8) / 6), i, j, direction, horizon};
}

static void shortlist(const surface *map, float spacing_m, lookout best[SHORTLIST])
{
    int reach = MAP_REACH - SIGHT;
    int64_t middle_x = map->area.x + MAP_REACH, middle_z = map->area.z + MAP_REACH;
    for (int j = -reach; j <= reach; j += 2)
        for (int i = -reach; i <= reach; i += 2) {
            lookout here = {0, middle_x + i, middle_z + j, 0};
            if (!is_footing(map, rect_index(map->area, here.i, here.j)))
                continue;
            for (int d = 0; d < (int)COUNT_OF(directions); d++) {
                lookout view = view_along(map, spacing_m, here.i, here.j, d);
                if (view.score > here.score)
                    here = view;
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

/* The map is too coarse to show a bank or a crag that would fill the view. */
static status check_foreground(const world *wd, work *w, int lod, const lookout *far,
                               const spawn_point *at, bool *open)
{
    size_t mark = scratch_mark(w);
    double spacing_m = world_spacing(wd, lod);
    rect eye = {lod, floor_int(at->position[0] / spacing_m + 0.5),
                floor_int(at->position[2] / spacing_m + 0.5), 1, 1};
    surface near;
    TRY(surface_fill(wd, w, rect_grown(eye, SIGHT), SURFACE_WATER, &near));
    *open = view_along(&near, (float)spacing_m, eye.x, eye.z, far->direction).horizon <
            far->horizon / 3;
    scratch_release(w, mark);
    return STATUS_OK;
}

/* A map on which the world's relief is a few dozen samples high. */
static int map_lod(const world *wd)
{
    interval reach = wd->recipe->layer_bounds;
    int lod = 2;
    while (lod < 8 && world_spacing(wd, lod) * 40 < reach.max - reach.min)
        lod++;
    return lod;
}

/* A sample of `lod` on high ground near the origin. In a wide sea, the search widens. */
static status find_high_ground(const world *wd, work *w, int lod, rect *found)
{
    float best = 0;
    *found = (rect){lod, 0, 0, 1, 1};

    for (int wider = 2; best == 0 && lod + wider <= MAX_LOD; wider += 2) {
        size_t mark = scratch_mark(w);
        surface map;
        TRY(surface_fill(wd, w, rect_grown((rect){lod + wider, 0, 0, 1, 1}, SIGHT), SURFACE_HEIGHT,
                         &map));
        for (int j = -SIGHT; j <= SIGHT; j++)
            for (int i = -SIGHT; i <= SIGHT; i++) {
                float score = (map.height[rect_index(map.area, i, j)] - wd->recipe->sea_level) /
                              (1 + (float)(i * i + j * j) / (SIGHT * SIGHT));
                if (score > best) {
                    best = score;
                    *found =
                        (rect){lod, (int64_t)i * (1 << wider), (int64_t)j * (1 << wider), 1, 1};
                }
            }
        scratch_release(w, mark);
    }
    return STATUS_OK;
}

status spawn_find(const world *wd, work *w, spawn_point *out)
{
    int lod = map_lod(wd);
    lookout best[SHORTLIST] = {0};
    rect middle;
    surface map;
    TRY(find_high_ground(wd, w, lod, &middle));
    TRY(surface_fill(wd, w, rect_grown(middle, MAP_REACH), SURFACE_NORMALS, &map));
    shortlist(&map, (float)world_spacing(wd, lod), best);

    /* The best footing with an open view; or else the best footing; or else the high ground. */
    bool found, open = false, has_footing = false;
    *out = (spawn_point){.facing = {0, -1}};
    TRY(settle(wd, w, middle.x * (1 << lod), middle.z * (1 << lod), out, &found));

    for (const lookout *l = best; l < best + SHORTLIST && l->score > 0 && !open; l++) {
        const int *way = directions[l->direction];
        spawn_point here = {.facing = {(float)way[0] / length_of(l->direction),
                                       (float)way[1] / length_of(l->direction)}};
        TRY(settle(wd, w, l->i * (1 << lod), l->j * (1 << lod), &here, &found));
        if (found)
            TRY(check_foreground(wd, w, MAX(0, lod - 3), l, &here, &open));
        if (open || (found && !has_footing))
            *out = here;
        has_footing |= found;
    }
    return STATUS_OK;
}
