#include "core/features/nearby.h"

#define MOST_RISE_BEYOND_M 1 /* A short, sheer piece must not carry its grade far. */

/* The list is walked twice: with no items to count them, and then to fill them. */
typedef struct {
    const feature_layout *layout;
    const shape_query *query;
    work *work;
    shape_list *out;

    const knot *grade; /* The last that was resolved, */
    float ends[2];     /* and the heights at its ends. */
} gathering;

static status resolve_grade(const feature_layout *layout, const knot *from,
                            const level_source *ground, work *w, float ends[2])
{
    TRY(level_resolve(layout->levels, from[0].level, ground, w, &ends[0]));
    return level_resolve(layout->levels, from[1].level, ground, w, &ends[1]);
}

static status set_heights(gathering *g, const alignment *a, const knot *grade, feature_shape *s)
{
    if (s->is_pad)
        return level_resolve(g->layout->levels, grade->level, g->query->ground, g->work, &s->level);
    if (!g->grade || g->grade != grade)
        TRY(resolve_grade(g->layout, g->grade = grade, g->query->ground, g->work, g->ends));

    s->level = lerp(g->ends[0], g->ends[1], (float)grade_share(grade, s->station_m));
    s->grade = (g->ends[1] - g->ends[0]) / (float)(grade[1].station_m - grade->station_m);
    float beyond = MIN(2 * s->radius, MOST_RISE_BEYOND_M / (fabsf(s->grade) + 1e-6f));
    s->behind = MIN(beyond, (float)s->station_m - s->half_length);
    s->ahead = MIN(beyond, (float)(alignment_length(a) - s->station_m) - s->half_length);
    return STATUS_OK;
}

static status add_shape(gathering *g, const alignment *a, const knot *grade, feature_shape s)
{
    if (!shape_reaches(&s, s.shoulder, g->query->box))
        return STATUS_OK;
    if (g->out->items && g->query->ground)
        TRY(set_heights(g, a, grade, &s));
    if (g->out->items)
        g->out->items[g->out->count] = s;
    g->out->count++;
    return STATUS_OK;
}

/* Cuts a piece at its knots, so that each part has one grade. */
static status add_piece(gathering *g, const alignment *a, size_t k)
{
    const knot *grade = a->profile.items;
    if (a->outline.is_pad || !g->query->ground)
        return add_shape(g, a, grade, alignment_piece(a, k));

    double from = a->plan.items[k].station_m, end = a->plan.items[k + 1].station_m;
    for (grade = profile_grade_at(grade, a->profile.count, from); from < end; grade++) {
        double to = MIN(grade[1].station_m, end);
        TRY(add_shape(g, a, grade, alignment_part(a, k, from, to)));
        from = to;
    }
    return STATUS_OK;
}

static status add_sections(gathering *g, const uint32_t *numbers, size_t count)
{
    g->out->count = 0;
    for (size_t n = 0; n < count; n++) {
        const section *s = &g->layout->sections[numbers[n]];
        const alignment *a = &g->layout->features[s->feature];
        if (shape_width(&a->outline) + 2 * a->outline.shoulder < g->query->least_width_m)
            continue;
        for (size_t k = s->first_piece; k < s->end_piece; k++)
            TRY(add_piece(g, a, k));
    }
    return STATUS_OK;
}

status shapes_nearby(const feature_layout *layout, const shape_query *q, work *w, shape_list *out)
{
    size_t count = box_tree_find(&layout->index, q->box, NULL);
    *out = (shape_list){0};
    if (!count)
        return STATUS_OK;

    uint32_t *numbers;
    TRY(work_spend(w, 500 * count));
    SCRATCH(w, numbers, count);
    box_tree_find(&layout->index, q->box, numbers);

    gathering g = {layout, q, w, out};
    TRY(add_sections(&g, numbers, count));
    SCRATCH(w, out->items, out->count);
    return add_sections(&g, numbers, count);
}

status profile_height(const feature_layout *layout, const alignment *path, double station_m,
                      const level_source *ground, work *w, float *out)
{
    const knot *grade = profile_grade_at(path->profile.items, path->profile.count, station_m);
    float ends[2];
    TRY(resolve_grade(layout, grade, ground, w, ends));
    *out = lerp(ends[0], ends[1], (float)grade_share(grade, station_m));
    return STATUS_OK;
}
