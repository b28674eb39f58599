#include "core/water/shores.h"

#include "core/vector/planes.h"

#define FAR_AWAY_M 1e6f

static status clear_planes(shores *s, work *w)
{
    float **planes[] = {&s->nearness, &s->weights, &s->level, &s->edge};
    for (size_t k = 0; k < COUNT_OF(planes); k++) {
        SCRATCH(w, *planes[k], rect_size(s->area));
        plane_set(s->area, *planes[k], planes[k] == &s->edge ? FAR_AWAY_M : 0);
    }
    return STATUS_OK;
}

status shores_find(shores *out, work *w, rect area, double spacing_m, const water_list *list,
                   water_role role, water_reach reach)
{
    bool lakes = role == WATER_LAKE;
    float spacing = (float)spacing_m;
    *out = (shores){area};

    for (size_t k = 0; k < list->count; k++) {
        size_t next = lakes ? k : k + 1;
        const water_point *from = &list->points[k], *to = &list->points[next];
        if (from->role != role)
            continue;

        water_segment water = {.level = {list->levels[k], list->levels[next]},
                               .radius = {river_drawn_radius(from->radius, spacing),
                                          river_drawn_radius(to->radius, spacing)},
                               .reach_m = water_reach_m(reach, to->radius, spacing),
                               .is_lake = lakes};
        if (!segment_place(&water.segment, area, spacing_m, (double[]){from->x, from->z},
                           (double[]){to->x, to->z}, water.radius[1] + spacing + water.reach_m))
            continue;
        if (!out->edge)
            TRY(clear_planes(out, w));
        DISPATCH(w->isa, shores_draw)(out, &water, spacing);
    }
    return STATUS_OK;
}
