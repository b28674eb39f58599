/* core/queries/spawn.c: chooses where a newcomer starts.
 *
 * It moves to high ground near the origin, and scores each gentle sample of a coarse map there by
 * its best view in eight directions. Of the best few, it takes the first whose view is also open at
 * a finer lod. Then it finds the nearest place at lod 0 that is clear of objects and caves. If that
 * fails, it searches the map's other districts, and then the recipe's images. */
#include "core/queries/spawn.h"

#include "core/layers/stack.h"
#include "core/queries/footing.h"
#include "core/queries/points.h"

#define MAP_REACH 96 /* Samples each way from its middle. */
#define SIGHT 40     /* Samples. */
#define SHORTLIST 24
#define FOOTING_REACH 24  /* Samples of lod 0. */
#define DISTRICT_REACH 19 /* The map is five districts wide. */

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

/* Scores the view in one direction, by the highest ground that is in sight and by how much water
 * is. */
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

static lookout best_view(const surface *map, float spacing_m, int64_t i, int64_t j)
{
    lookout best = {0, i, j, 0};
    for (int d = 0; d < (int)COUNT_OF(directions); d++) {
        lookout view = view_along(map, spacing_m, i, j, d);
        if (view.score > best.score)
            best = view;
    }
    return best;
}

static void face(int direction, float facing[2])
{
    for (int axis = 0; axis < 2; axis++)
        facing[axis] = (float)directions[direction][axis] / length_of(direction);
}

static void shortlist(const surface *map, float spacing_m, lookout best[SHORTLIST])
{
    int reach = MAP_REACH - SIGHT;
    int64_t middle_x = map->area.x + MAP_REACH, middle_z = map->area.z + MAP_REACH;
    for (int j = -reach; j <= reach; j += 2)
        for (int i = -reach; i <= reach; i += 2) {
            if (!is_gentle(map, rect_index(map->area, middle_x + i, middle_z + j)))
                continue;
            lookout here = best_view(map, spacing_m, middle_x + i, middle_z + j);
            here.score /= 1 + (float)(i * i + j * j) / (float)(8 * reach * reach);
            for (int k = 0; k < SHORTLIST; k++)
                if (here.score > best[k].score) {
                    lookout displaced = best[k];
                    best[k] = here;
                    here = displaced;
                }
        }
}

static void stand_on(const world *wd, footing f, spawn_point *out)
{
    out->position[0] = (double)f.i * wd->recipe->spacing;
    out->position[1] = f.height;
    out->position[2] = (double)f.j * wd->recipe->spacing;
}

/* The map is too coarse to show a bank or a crag that would fill the view. */
static status check_foreground(const world *wd, work *w, int lod, const lookout *far, footing at,
                               bool *open)
{
    size_t saved = scratch_save(w);
    double spacing_m = world_spacing(wd, lod);
    rect eye = {lod, floor_int((double)at.i * wd->recipe->spacing / spacing_m + 0.5),
                floor_int((double)at.j * wd->recipe->spacing / spacing_m + 0.5), 1, 1};
    surface near;
    TRY(surface_fill(wd, w, rect_grown(eye, SIGHT), SURFACE_WATER, &near));
    *open = view_along(&near, (float)spacing_m, eye.x, eye.z, far->direction).horizon <
            far->horizon / 3;
    scratch_restore(w, saved);
    return STATUS_OK;
}

/* 0 unless the first layer says how far its views reach. */
static float vista_of(const world *wd)
{
    const variant *first = wd->recipe->layers.items;
    bool says = wd->recipe->layers.count && layer_type_of(first)->vista_m;
    return says ? layer_type_of(first)->vista_m(first->value) : 0;
}

/* A map that shows such a view, or else on which the world's relief is a few dozen samples high. */
static int map_lod(const world *wd)
{
    if (vista_of(wd) > 0)
        return MIN(MAX_LOD - 4, world_nearest_lod(wd->recipe, vista_of(wd) / SIGHT));
    interval reach = wd->recipe->layer_bounds;
    int lod = 2;
    while (lod < 8 && world_spacing(wd, lod) * 40 < reach.max - reach.min)
        lod++;
    return lod;
}

/* Moves a sample to high ground nearby, if any is above the sea. In a wide sea, the search
 * widens. */
static status find_high_ground(const world *wd, work *w, rect *sample, bool *found)
{
    rect from = *sample;
    float best = 0;

    for (int wider = vista_of(wd) > 0 ? 4 : 2; best == 0 && from.lod + wider <= MAX_LOD;
         wider += 2) {
        size_t saved = scratch_save(w);
        rect middle = {from.lod + wider, from.x >> wider, from.z >> wider, 1, 1};
        surface map;
        TRY(surface_fill(wd, w, rect_grown(middle, SIGHT), SURFACE_HEIGHT, &map));
        for (int j = -SIGHT; j <= SIGHT; j++)
            for (int i = -SIGHT; i <= SIGHT; i++) {
                int64_t x = middle.x + i, z = middle.z + j;
                float score = (map.height[rect_index(map.area, x, z)] - wd->recipe->sea_level) /
                              (1 + (float)(i * i + j * j) / (SIGHT * SIGHT));
                if (score > best) {
                    best = score;
                    *sample = (rect){from.lod, x * (1 << wider), z * (1 << wider), 1, 1};
                }
            }
        scratch_restore(w, saved);
    }
    *found = best > 0;
    return STATUS_OK;
}

/* The best gentle footing with an open view; or else the best one; or else the map's middle. */
static status find_view(const world *wd, work *w, const surface *map, footing *at, float facing[2])
{
    int lod = map->area.lod;
    lookout best[SHORTLIST] = {0};
    shortlist(map, (float)world_spacing(wd, lod), best);
    facing[0] = 0, facing[1] = -1;
    TRY(footing_find(wd, w, (map->area.x + MAP_REACH) * (1 << lod),
                     (map->area.z + MAP_REACH) * (1 << lod), FOOTING_REACH, FOOTING_GENTLE, at));

    bool open = false, has_footing = false;
    for (const lookout *l = best; l < best + SHORTLIST && l->score > 0 && !open; l++) {
        footing here;
        TRY(footing_find(wd, w, l->i * (1 << lod), l->j * (1 << lod), FOOTING_REACH, FOOTING_GENTLE,
                         &here));
        if (here.found)
            TRY(check_foreground(wd, w, MAX(0, lod - 3), l, here, &open));
        if (open || (here.found && !has_footing)) {
            *at = here;
            face(l->direction, facing);
        }
        has_footing |= here.found;
    }
    return STATUS_OK;
}

/* Follows the flattest dry ground around a sample down to lod 0, and looks for a footing there. */
static status search_district(const world *wd, work *w, rect middle, footing *out)
{
    size_t saved = scratch_save(w);
    rect area = rect_grown(middle, DISTRICT_REACH);
    surface map;
    TRY(surface_fill(wd, w, area, SURFACE_NORMALS, &map));
    float flattest = 0;
    for (int64_t z = area.z; z < area.z + area.height; z++)
        for (int64_t x = area.x; x < area.x + area.width; x++) {
            size_t at = rect_index(area, x, z);
            if (isnan(map.water[at]) && map.normal[1][at] > flattest)
                flattest = map.normal[1][at], middle.x = x, middle.z = z;
        }
    scratch_restore(w, saved);

    if (flattest == 0)
        return STATUS_OK;
    if (middle.lod == 0)
        return footing_find(wd, w, middle.x, middle.z, FOOTING_REACH, FOOTING_CLEAR, out);
    int finer = MIN(middle.lod, 3);
    return search_district(
        wd, w, (rect){middle.lod - finer, middle.x * (1 << finer), middle.z * (1 << finer), 1, 1},
        out);
}

/* The clear footing nearest to `at`; or else one in any district of the map, the inner ones
 * first. */
static status find_clearing(const world *wd, work *w, rect middle, footing at, footing *out)
{
    TRY(footing_find(wd, w, at.i, at.j, 0, FOOTING_CLEAR,
                     out)); /* It usually is, and this is quick. */
    if (!out->found)
        TRY(footing_find(wd, w, at.i, at.j, FOOTING_REACH, FOOTING_CLEAR, out));

    static const int steps[] = {0, -1, 1, -2, 2};
    for (size_t k = 0; k < COUNT_OF(steps) * COUNT_OF(steps) && !out->found; k++) {
        rect district = middle;
        district.x += (int64_t)steps[k % COUNT_OF(steps)] * 2 * DISTRICT_REACH;
        district.z += (int64_t)steps[k / COUNT_OF(steps)] * 2 * DISTRICT_REACH;
        TRY(search_district(wd, w, district, out));
    }
    return STATUS_OK;
}

typedef struct {
    spawn_point point;
    bool is_set, is_clear;
    bool is_land; /* It is not merely a plain at the sea's level, as around an island. */
} choice;

static int merit_of(choice c)
{
    return c.is_set + c.is_land + 2 * c.is_clear;
}

/* Searches a map near a sample, and replaces *best with anything better. */
static status search_from(const world *wd, work *w, rect middle, choice *best)
{
    size_t saved = scratch_save(w);
    choice here = {.is_set = true};
    surface map;
    footing view, clearing;
    TRY(find_high_ground(wd, w, &middle, &here.is_land));
    TRY(surface_fill(wd, w, rect_grown(middle, MAP_REACH), SURFACE_NORMALS, &map));
    TRY(find_view(wd, w, &map, &view, here.point.facing));
    scratch_restore(w, saved);
    stand_on(wd, view, &here.point);
    if (merit_of(here) > merit_of(*best))
        *best = here;

    TRY(find_clearing(wd, w, middle, view, &clearing));
    stand_on(wd, clearing, &here.point);
    here.is_clear = clearing.found;
    if (merit_of(here) > merit_of(*best))
        *best = here;
    return STATUS_OK;
}

/* At a lod that shows the whole. */
static rect middle_of(const world *wd, layer_extent extent)
{
    int lod = map_lod(wd);
    while (lod > 0 && world_spacing(wd, lod) * MAP_REACH > extent.side_m)
        lod--;
    return (rect){lod, floor_int(extent.x_m / world_spacing(wd, lod)),
                  floor_int(extent.z_m / world_spacing(wd, lod)), 1, 1};
}

/* The recipe's own spawn, facing the best view from there. */
static status spawn_as_given(const world *wd, work *w, spawn_point *out)
{
    size_t saved = scratch_save(w);
    point2 place = coordinates_place(wd->recipe->spawn);
    ground_point ground = {coordinates_height(wd->recipe->spawn)};
    if (isnan(ground.height))
        TRY(points_query(wd, w, &place, 1, &ground));

    int lod = map_lod(wd);
    double spacing_m = world_spacing(wd, lod);
    rect eye = {lod, floor_int(place.x / spacing_m + 0.5), floor_int(place.z / spacing_m + 0.5), 1,
                1};
    surface map;
    TRY(surface_fill(wd, w, rect_grown(eye, SIGHT), SURFACE_WATER, &map));
    *out = (spawn_point){{place.x, ground.height, place.z}};
    face(best_view(&map, (float)spacing_m, eye.x, eye.z).direction, out->facing);
    scratch_restore(w, saved);
    return STATUS_OK;
}

status spawn_find(const world *wd, work *w, spawn_point *out)
{
    if (wd->recipe->spawn.count)
        return spawn_as_given(wd, w, out);

    size_t saved = scratch_save(w);
    choice best = {0};
    status st = search_from(wd, w, (rect){map_lod(wd), 0, 0, 1, 1}, &best);

    layer_extent extents[MAX_LAYERS + MAX_MAPS];
    size_t count = stack_extents(wd, extents);
    for (size_t k = 0; st == STATUS_OK && k < count && !(best.is_clear && best.is_land); k++)
        if (world_holds_place(wd, extents[k].x_m, extents[k].z_m))
            st = search_from(wd, w, middle_of(wd, extents[k]), &best);
    scratch_restore(w, saved);
    *out = best.point;

    /* A world that is too costly to search to the end still has a spawn. */
    return st == STATUS_TOO_COSTLY && best.is_set ? STATUS_OK : st;
}
