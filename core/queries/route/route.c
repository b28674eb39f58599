/* core/queries/route/route.c: a coarse guide, then a search for the line, and then its heights. */
#include "core/queries/route/route.h"

/* Shares of max_grade. Smoothing shortens the line that was searched, and printing rounds it. */
#define SEARCHED_GRADE 0.94f
#define FITTED_GRADE 0.98f

static status refuse_wet_end(const char *name, const ground_point *end, problem *p)
{
    if (isnan(end->water))
        return STATUS_OK;
    return refuse(p, STATUS_TOO_COSTLY, "there is no way: %s is under %.1f m of water", name,
                  end->water - end->height);
}

status route_begin(const route_query *query, const world *wd, work *w, pool *memory,
                   route_search **out, problem *p)
{
    point2 places[] = {query->from, query->to};
    ground_point ends[2];
    TRY(points_query(wd, w, places, 2, ends));
    TRY(refuse_wet_end("from", &ends[0], p));
    TRY(refuse_wet_end("to", &ends[1], p));
    route_search *s = *out = pool_alloc(memory, sizeof *s);
    if (!s)
        return STATUS_NO_MEMORY;

    /* The higher end is the likelier to be hemmed in, which a search from there soon shows. */
    int first = ends[1].height > ends[0].height;
    *s = (route_search){*query, ROUTE_GUIDING, memory, first,
                        .task = {{places[first].x, ends[first].height, places[first].z},
                                 {places[!first].x, ends[!first].height, places[!first].z},
                                 SEARCHED_GRADE * query->max_grade,
                                 query->max_earthwork}};
    return guide_begin(&s->guide, &s->task, wd, memory);
}

static status begin_search(route_search *s, const world *wd, problem *p)
{
    if (guide_cost(&s->guide, (road_point){.y = (float)s->task.start.y}) == INFINITY)
        return refuse(p, STATUS_TOO_COSTLY,
                      "there is no way: the sea or a lake lies between from and to, with no way "
                      "round within %.0f m of them",
                      guide_margin_m(&s->task));
    s->phase = ROUTE_SEARCHING;
    return course_begin(&s->course, &s->guide, wd, s->memory);
}

static status refuse_course(const route_search *s, problem *p)
{
    road_point end = course_end(&s->course);
    return refuse(p, STATUS_TOO_COSTLY,
                  "there is no way%s: steep ground or water stops a road from %s at %.0f,%.0f; "
                  "raise max_grade (%g) or max_earthwork (%g), or move an end",
                  s->course.outcome == COURSE_ABANDONED ? " that one search can find" : "",
                  s->is_reversed ? "`to`" : "`from`", s->task.start.x + end.x,
                  s->task.start.z + end.z, s->query.max_grade, s->query.max_earthwork);
}

static status begin_profile(route_search *s)
{
    profile *line = &s->profile;
    line->count = course_points(&s->course, NULL) + 1;
    line->points = pool_alloc(s->memory, line->count * sizeof *line->points);
    line->decks = pool_alloc(s->memory, line->count * sizeof *line->decks);
    if (!line->points || !line->decks)
        return STATUS_NO_MEMORY;
    line->points[course_points(&s->course, line->points)] = road_goal(&s->task);
    for (size_t k = 0; k < line->count; k++)
        line->decks[k] = -INFINITY;
    profile_smooth_line(line);
    s->phase = ROUTE_FITTING;
    return STATUS_OK;
}

status route_step(route_search *s, const world *wd, work *w, problem *p)
{
    if (s->phase == ROUTE_GUIDING)
        return s->guide.is_done ? begin_search(s, wd, p) : guide_step(&s->guide, wd, w);
    if (s->phase == ROUTE_SEARCHING && s->course.outcome == COURSE_SEARCHING)
        return course_step(&s->course, wd, w);
    if (s->phase == ROUTE_SEARCHING)
        return s->course.outcome == COURSE_FOUND ? begin_profile(s) : refuse_course(s, p);
    if (s->profile.sampled < s->profile.count)
        return profile_sample_some(&s->profile, &s->task, wd, w);
    s->phase = ROUTE_DONE;
    return profile_fit(&s->profile, &s->task, FITTED_GRADE * s->query.max_grade, w);
}

vec3 route_point(const route_search *s, size_t index)
{
    size_t last = s->profile.count - 1, at = s->is_reversed ? last - index : index;
    road_point point = s->profile.points[at];
    return at == last ? s->task.goal
                      : (vec3){s->task.start.x + point.x, point.y, s->task.start.z + point.z};
}
