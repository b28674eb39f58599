/* core/library/queries.c: heights, points and rays, straight into the caller's arrays. */
#include <string.h>

#include "core/base/host_state.h"
#include "core/library/handle.h"
#include "core/library/results.h"
#include "core/products/formats/region.h"
#include "core/queries/points.h"
#include "core/queries/rays.h"

#define PIECE_SIDE 320 /* A usual tile is one piece, and no piece needs much scratch. */
#define POINTS_AT_ONCE 16384

float terraind_height(terraind_world *handle, double x, double z)
{
    SET_HOST_STATE_ASIDE();
    float height = NAN;
    slot *s = slot_take(handle);
    if (!s)
        return NAN;
    status st = world_holds_place(&s->view, x, z)
                    ? height_cache_get(&s->heights, &s->view, s->work, x, z, &height)
                    : STATUS_INVALID;
    return slot_leave(s, st) == STATUS_OK ? height : NAN;
}

static status fill_heights(slot *s, rect area, float *out, problem *p)
{
    TRY(region_check(area, p));
    for (int64_t z = area.z; z < area.z + area.height; z += PIECE_SIDE)
        for (int64_t x = area.x; x < area.x + area.width; x += PIECE_SIDE) {
            rect piece = rect_common(area, (rect){0, x, z, PIECE_SIDE, PIECE_SIDE});
            land ground;
            work_reset(s->work);
            TRY(ground_fill(&s->view, s->work, piece, false, &ground, NULL));
            for (int64_t j = z; j < z + piece.height; j++)
                memcpy(out + (size_t)(j - area.z) * (size_t)area.width + (x - area.x),
                       ground.height + rect_index(piece, x, j), (size_t)piece.width * sizeof *out);
        }
    return STATUS_OK;
}

terraind_status terraind_heights(terraind_world *handle, float *heights, int32_t lod, int64_t i,
                                 int64_t j, int32_t width, int32_t height, terraind_error *error)
{
    SET_HOST_STATE_ASIDE();
    problem p = {0};
    slot *s = slot_take(handle);
    rect area = {lod, i, j, width, height};
    return report(s ? slot_leave(s, fill_heights(s, area, heights, &p)) : STATUS_NO_MEMORY, &p,
                  error);
}

static status locate_failure(status st, problem *p, const char *list, size_t index)
{
    if (st != STATUS_OK)
        problem_locate_item(p, list, index);
    return st;
}

static terraind_point public_point(const recipe *r, const ground_point *g)
{
    terraind_point made = {g->height,
                           g->water,
                           .slope = g->slope,
                           .temperature = g->temperature,
                           .moisture = g->moisture,
                           .material = r->palette.materials.items[g->material].name,
                           .biome = g->biome < 0 ? NULL : r->biomes.items[g->biome].name};
    _Static_assert(sizeof made.weights == sizeof g->weights, "the limits on materials differ");
    memcpy(made.normal, g->normal, sizeof made.normal);
    memcpy(made.weights, g->weights, sizeof made.weights);
    return made;
}

static status answer_points(slot *s, terraind_point *out, const double *places, size_t count,
                            problem *p)
{
    for (size_t k = 0; k < count; k++)
        TRY(locate_failure(world_check_place(&s->view, places[2 * k], places[2 * k + 1], p), p,
                           "points", k));

    for (size_t first = 0; first < count; first += POINTS_AT_ONCE) {
        size_t some = MIN(POINTS_AT_ONCE, count - first);
        point2 *asked;
        ground_point *found;
        work_reset(s->work);
        SCRATCH(s->work, asked, some);
        SCRATCH(s->work, found, some);
        memcpy(asked, places + 2 * first, some * sizeof *asked);
        TRY(points_query(&s->view, s->work, asked, some, found));

        for (size_t k = 0; k < some; k++)
            out[first + k] = public_point(s->view.recipe, &found[k]);
    }
    return STATUS_OK;
}

terraind_status terraind_points(terraind_world *handle, terraind_point *points,
                                const double *places, size_t count, terraind_error *error)
{
    SET_HOST_STATE_ASIDE();
    problem p = {0};
    slot *s = slot_take(handle);
    return report(s ? slot_leave(s, answer_points(s, points, places, count, &p)) : STATUS_NO_MEMORY,
                  &p, error);
}

static status cast_rays(slot *s, terraind_hit *out, const terraind_ray *rays, size_t count,
                        problem *p)
{
    for (size_t k = 0; k < count; k++) {
        const double *from = rays[k].origin, *way = rays[k].direction;
        double length = rays[k].max_distance != 0 ? rays[k].max_distance : USUAL_RAY_LENGTH_M;
        ray r = {{from[0], from[1], from[2]}, {way[0], way[1], way[2]}, length};
        ray_hit hit;
        TRY(locate_failure(ray_prepare(&r, p), p, "rays", k));
        TRY(locate_failure(world_check_place(&s->view, from[0], from[2], p), p, "rays", k));
        work_reset(s->work);
        TRY(ray_cast(&s->view, s->work, &r, &hit));

        vec3 at = vec3_along(r.origin, r.direction, hit.distance), n = hit.normal;
        out[k] = hit.found ? (terraind_hit){hit.distance, {at.x, at.y, at.z}, {n.x, n.y, n.z}}
                           : (terraind_hit){NAN};
    }
    return STATUS_OK;
}

terraind_status terraind_raycast(terraind_world *handle, terraind_hit *hits,
                                 const terraind_ray *rays, size_t count, terraind_error *error)
{
    SET_HOST_STATE_ASIDE();
    problem p = {0};
    slot *s = slot_take(handle);
    return report(s ? slot_leave(s, cast_rays(s, hits, rays, count, &p)) : STATUS_NO_MEMORY, &p,
                  error);
}
