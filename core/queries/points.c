#include "core/queries/points.h"

#include <stdlib.h>

#include "core/base/vec3.h"
#include "core/surface/ground.h"

#define GROUP_LOG2 6 /* Places in one square of this many samples are answered by one fill. */

typedef struct {
    int64_t i, j; /* The cell. */
    size_t number;
} located;

static int compare_groups(const void *left, const void *right)
{
    const located *a = left, *b = right;
    int64_t rows = (a->j >> GROUP_LOG2) - (b->j >> GROUP_LOG2),
            columns = (a->i >> GROUP_LOG2) - (b->i >> GROUP_LOG2);
    return rows ? (rows > 0) - (rows < 0) : (columns > 0) - (columns < 0);
}

static ground_point point_at(const surface *s, double x, double z)
{
    ground_point p = {ground_between(s->area, s->height, x, z), .water = NAN};
    vec3 normal = {ground_between(s->area, s->normal[0], x, z),
                   ground_between(s->area, s->normal[1], x, z),
                   ground_between(s->area, s->normal[2], x, z)};
    vec3_store(p.normal, vec3_unit(normal));
    for (int m = 0; m < MATERIAL_COUNT; m++)
        p.weights[m] = ground_between(s->area, s->weights[m], x, z);
    p.water = water_between(s, x, z, p.height);
    return p;
}

static status answer_group(const world *wd, work *w, const place_m *places, const located *first,
                           const located *end, ground_point *out)
{
    int64_t west = first->i, east = first->i, north = first->j, south = first->j;
    for (const located *l = first; l < end; l++) {
        west = MIN(west, l->i), east = MAX(east, l->i);
        north = MIN(north, l->j), south = MAX(south, l->j);
    }
    size_t mark = scratch_mark(w);
    surface s;
    TRY(surface_fill(wd, w, rect_between(0, west, north, east + 1, south + 1), SURFACE_WEIGHTS,
                     &s));

    double per_m = 1 / wd->recipe->spacing;
    for (const located *l = first; l < end; l++)
        out[l->number] = point_at(&s, from_first_sample(places[l->number].x, per_m, west),
                                  from_first_sample(places[l->number].z, per_m, north));
    scratch_release(w, mark);
    return STATUS_OK;
}

status points_query(const world *wd, work *w, const place_m *places, size_t count,
                    ground_point *out)
{
    double per_m = 1 / wd->recipe->spacing;
    located *sorted;
    SCRATCH(w, sorted, count);
    for (size_t k = 0; k < count; k++)
        sorted[k] = (located){floor_int(places[k].x * per_m), floor_int(places[k].z * per_m), k};
    qsort(sorted, count, sizeof *sorted, compare_groups);

    for (const located *first = sorted, *end = first; first < sorted + count; first = end) {
        while (end < sorted + count && compare_groups(first, end) == 0)
            end++;
        TRY(answer_group(wd, w, places, first, end, out));
    }
    return STATUS_OK;
}
