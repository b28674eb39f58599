#include "core/queries/route/profile.h"

#include <string.h>

#include "core/queries/points.h"

#define POINTS_A_STEP 16
#define PROBES 16 /* For water, from one point to the next. */
#define LINE_PASSES 3
#define HEIGHT_PASSES 2

/* Moves each point by a share of the way to the middle of its neighbours. */
static void relax_line(profile *p, float share)
{
    road_point before = p->points[0];
    for (road_point *at = p->points + 1; at + 2 < p->points + p->count; at++) {
        road_point was = *at;
        at->x += share * ((before.x + at[1].x) / 2 - was.x);
        at->z += share * ((before.z + at[1].z) / 2 - was.z);
        before = was;
    }
}

/* A step in and a step out take away jitter, and do not shrink a hairpin (Taubin 1995). */
void profile_smooth_line(profile *p)
{
    for (int pass = 0; pass < LINE_PASSES; pass++) {
        relax_line(p, 0.5f);
        relax_line(p, -0.6f);
    }
}

status profile_sample_some(profile *p, const road_task *task, const world *wd, work *w)
{
    size_t saved = scratch_save(w), first = p->sampled;
    size_t count = MIN(POINTS_A_STEP, p->count - first) * PROBES;
    point2 *places;
    ground_point *ground;
    SCRATCH(w, places, count);
    SCRATCH(w, ground, count);
    for (size_t k = 0; k < count; k++) {
        size_t at = first + k / PROBES;
        road_point a = p->points[at], b = p->points[MIN(at + 1, p->count - 1)];
        float t = (float)(k % PROBES) / PROBES;
        places[k] = (point2){task->start.x + lerp(a.x, b.x, t), task->start.z + lerp(a.z, b.z, t)};
    }
    TRY(points_query(wd, w, places, count, ground));

    for (size_t k = 0; k < count; k++) {
        size_t at = first + k / PROBES, next = MIN(at + 1, p->count - 1);
        if (k % PROBES == 0)
            p->points[at].y = ground[k].height;
        if (!isnan(ground[k].water)) {
            p->decks[at] = MAX(p->decks[at], ground[k].water + DECK_M);
            p->decks[next] = MAX(p->decks[next], ground[k].water + DECK_M);
        }
    }
    p->sampled += count / PROBES;
    scratch_restore(w, saved);
    return STATUS_OK;
}

/* Raises heights as little as makes them keep to the grade: the road of embankments alone. */
static void fill_up(const profile *p, float grade, float *y)
{
    for (size_t k = 1; k < p->count; k++)
        y[k] = MAX(y[k], y[k - 1] - grade * road_run(p->points[k], p->points[k - 1]));
    for (size_t k = p->count - 1; k > 0; k--)
        y[k - 1] = MAX(y[k - 1], y[k] - grade * road_run(p->points[k], p->points[k - 1]));
}

static void round_crests(float *y, size_t count)
{
    float before = y[0];
    for (size_t k = 1; k + 1 < count; k++) {
        float was = y[k];
        y[k] = (before + 2 * was + y[k + 1]) / 4;
        before = was;
    }
}

static void limit_grade(const road_point *from, road_point *to, float grade)
{
    float rise = grade * road_run(*from, *to);
    to->y = clamp(to->y, from->y - rise, from->y + rise);
}

/* Finds the lowest road within the grade that is nowhere under the ground, and the highest that is
 * nowhere over it. Halfway between those, the deepest earthwork is least. */
status profile_fit(profile *p, const road_task *task, float grade, work *w)
{
    float *above, *below; /* The second is upside down. */
    SCRATCH(w, above, p->count);
    SCRATCH(w, below, p->count);
    for (size_t k = 0; k < p->count; k++) {
        above[k] = MAX(p->points[k].y, p->decks[k]);
        below[k] = -above[k];
    }
    fill_up(p, grade, above);
    fill_up(p, grade, below);
    fill_up(p, grade, p->decks);
    for (size_t k = 0; k < p->count; k++)
        above[k] = (above[k] - below[k]) / 2;
    for (int pass = 0; pass < HEIGHT_PASSES; pass++)
        round_crests(above, p->count);
    for (size_t k = 0; k < p->count; k++)
        p->points[k].y = MAX(above[k], p->decks[k]);

    road_point *first = p->points, *last = first + p->count - 1;
    first->y = (float)task->start.y;
    for (road_point *at = first; at < last; at++)
        limit_grade(at, at + 1, grade);
    last->y = (float)task->goal.y;
    for (road_point *at = last; at > first + 1; at--)
        limit_grade(at, at - 1, grade);
    return STATUS_OK;
}
