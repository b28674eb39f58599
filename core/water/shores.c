#include "core/water/shores.h"

#include "core/base/interval.h"
#include "core/vector/planes.h"

#define FAR_AWAY_M 1e6f
#define SMALLEST_PATCH (2 * MAX_LANES) /* In samples. Discs are not sorted out any more finely. */

typedef struct {
    shores *out;
    const water_list *list;
    double spacing_m;
    water_role role;
    water_reach reach;
} search;

/* Samples, counted from the area's first. East and south are excluded. */
typedef struct {
    int west, north, east, south;
} patch;

static status clear_planes(const search *q, work *w)
{
    shores *s = q->out;
    float **planes[] = {&s->nearness, &s->weights, &s->level, &s->edge, &s->radius};
    size_t count = COUNT_OF(planes) - !(q->list->is_contained && q->role == WATER_FLOWS);
    for (size_t k = 0; k < count; k++) {
        SCRATCH(w, *planes[k], rect_size(s->area));
        plane_set(s->area, *planes[k], planes[k] == &s->edge ? FAR_AWAY_M : 0);
    }
    return STATUS_OK;
}

/* False if point k starts no water of the kind that is sought, or none within reach. */
static bool place(const search *q, size_t k, water_segment *out)
{
    const water_list *list = q->list;
    if (list->points[k].role != q->role)
        return false;

    size_t next = q->role == WATER_LAKE ? k : k + 1;
    const water_point *from = &list->points[k], *to = &list->points[next];
    float spacing = (float)q->spacing_m;
    *out = (water_segment){.level = {list->levels[k], list->levels[next]},
                           .radius = {river_drawn_radius(from->radius, spacing),
                                      river_drawn_radius(to->radius, spacing)},
                           .true_radius = {from->radius, to->radius},
                           .reach_m = water_reach_m(q->reach, to->radius, spacing),
                           .is_lake = q->role == WATER_LAKE};
    return segment_place(&out->segment, q->out->area, q->spacing_m, (double[]){from->x, from->z},
                         (double[]){to->x, to->z}, out->radius[1] + spacing + out->reach_m);
}

/* How far the samples of a patch can be from a disc's edge, with room for rounding. */
static interval edge_within(const water_segment *disc, patch p, float spacing_m)
{
    const segment *s = &disc->segment;
    float width = (float)(p.east - p.west) * spacing_m,
          depth = (float)(p.south - p.north) * spacing_m;
    float x = fabsf((float)(p.west - s->anchor_i) * spacing_m + width / 2 - s->start_x);
    float z = fabsf((float)(p.north - s->anchor_j) * spacing_m + depth / 2 - s->start_z);
    float near_x = MAX(0, x - width / 2), near_z = MAX(0, z - depth / 2);
    float far_x = x + width / 2, far_z = z + depth / 2,
          room = disc->radius[0] / 4096 + spacing_m / 4;
    return (interval){sqrtf(near_x * near_x + near_z * near_z) - disc->radius[0] - room,
                      sqrtf(far_x * far_x + far_z * far_z) - disc->radius[0] + room};
}

/* A sample takes its values from the one disc that it lies deepest in. A large lake has many discs
 * over each sample, so this halves the patch for as long as that rules some of them out. */
static status draw_discs(const search *q, work *w, const water_segment *discs,
                         const uint32_t *candidates, size_t count, patch p)
{
    float spacing = (float)q->spacing_m, deepest = 0;
    size_t saved = scratch_save(w), kept = 0;
    uint32_t *rivals;
    float *nearest;
    SCRATCH(w, rivals, count);
    SCRATCH(w, nearest, count);
    for (size_t k = 0; k < count; k++) {
        interval edge = edge_within(&discs[candidates[k]], p, spacing);
        nearest[k] = edge.min;
        deepest = MIN(deepest, edge.max);
    }
    for (size_t k = 0; k < count; k++) {
        rivals[kept] = candidates[k];
        kept += nearest[k] <= (deepest < 0 ? deepest : spacing + discs[candidates[k]].reach_m);
    }

    int width = p.east - p.west, depth = p.south - p.north;
    if (kept > 2 && MAX(width, depth) > SMALLEST_PATCH) {
        patch first = p, second = p;
        if (width > depth)
            first.east = second.west = p.west + (int)round_up((size_t)width / 2, MAX_LANES);
        else
            first.south = second.north = p.north + depth / 2;
        TRY(draw_discs(q, w, discs, rivals, kept, first));
        TRY(draw_discs(q, w, discs, rivals, kept, second));
    } else {
        for (size_t k = 0; k < kept; k++) {
            water_segment disc = discs[rivals[k]];
            segment *s = &disc.segment;
            s->west = MAX(s->west, p.west), s->east = MIN(s->east, p.east);
            s->north = MAX(s->north, p.north), s->south = MIN(s->south, p.south);
            DISPATCH(w->isa, shores_draw)(q->out, &disc, spacing);
        }
    }
    scratch_restore(w, saved);
    return STATUS_OK;
}

/* Of the list's points from `first` on. */
static status draw_lakes(const search *q, work *w, size_t first)
{
    size_t saved = scratch_save(w), most = 0;
    for (size_t k = first; k < q->list->count; k++)
        most += q->list->points[k].role == WATER_LAKE;

    water_segment *discs;
    uint32_t *all, count = 0;
    SCRATCH(w, discs, most);
    SCRATCH(w, all, most);
    for (size_t k = first; k < q->list->count; k++)
        if (place(q, k, &discs[count])) {
            all[count] = count;
            count++;
        }
    TRY(draw_discs(q, w, discs, all, count,
                   (patch){0, 0, q->out->area.width, q->out->area.height}));
    scratch_restore(w, saved);
    return STATUS_OK;
}

status shores_find(shores *out, work *w, rect area, double spacing_m, const water_list *list,
                   water_role role, water_reach reach)
{
    search q = {out, list, spacing_m, role, reach};
    *out = (shores){area};

    for (size_t k = 0; k < list->count; k++) {
        water_segment water;
        if (!place(&q, k, &water))
            continue;
        if (!out->edge)
            TRY(clear_planes(&q, w));
        if (water.is_lake)
            return draw_lakes(&q, w, k);
        DISPATCH(w->isa, shores_draw)(out, &water, (float)spacing_m);
    }
    return STATUS_OK;
}
