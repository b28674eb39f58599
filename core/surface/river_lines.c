/* core/surface/river_lines.c: joins stretches of river into lines, and cuts those to a tile. */
#include "core/surface/river_lines.h"

#include <stdlib.h>

#include "core/surface/ground.h"

typedef struct stretch {
    const water_point *first, *last;
    const struct stretch *next;
    bool has_previous;
} stretch;

typedef struct {
    const water_list *waters;
    bounds2 box;
    river_lines *out;
} cutting;

static int by_start(const void *left, const void *right)
{
    const water_point *a = ((const stretch *)left)->first, *b = ((const stretch *)right)->first;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->z > b->z) - (a->z < b->z);
}

static size_t find_stretches(const water_list *list, stretch *stretches)
{
    size_t count = 0;
    for (const water_point *p = list->points; p < list->points + list->count; p++) {
        const water_point *first = p;
        while (p->role == WATER_FLOWS)
            p++;
        if (p > first)
            stretches[count++] = (stretch){first, .last = p};
    }
    qsort(stretches, count, sizeof *stretches, by_start);

    for (stretch *s = stretches; s < stretches + count; s++) {
        stretch *next =
            bsearch(&(stretch){.first = s->last}, stretches, count, sizeof *s, by_start);
        if (next && s->last->role == WATER_GOES_ON) {
            s->next = next;
            next->has_previous = true;
        }
    }
    return count;
}

static void add_point(const cutting *c, const water_point *p, double t)
{
    const float *level = c->waters->levels + (p - c->waters->points);
    river_point point = {p[1].x, p[1].z, level[1], .width = 2 * p[1].radius};
    if (t < 1)
        point = (river_point){p->x + (p[1].x - p->x) * t, p->z + (p[1].z - p->z) * t,
                              MAX(level[1], lerp(level[0], level[1], (float)t)),
                              .width = 2 * lerp(p->radius, p[1].radius, (float)t)};
    c->out->points[c->out->count++] = point;
}

static bool line_is_open(const river_lines *lines)
{
    return lines->count && !lines->points[lines->count - 1].ends_line;
}

static void end_line(river_lines *lines, water_role end)
{
    if (!line_is_open(lines))
        return;
    lines->points[lines->count - 1].ends_line = true;
    lines->points[lines->count - 1].end = end;
}

/* Adds the part from p to the next point that lies in the tile. */
static void add_segment(const cutting *c, const water_point *p)
{
    double enter, leave;
    bounds_clip(c->box, (point2){p->x, p->z}, (point2){p[1].x, p[1].z}, &enter, &leave);
    if (enter < leave) {
        if (!line_is_open(c->out))
            add_point(c, p, enter);
        add_point(c, p, leave);
    }
    if (enter >= leave || leave < 1)
        end_line(c->out, WATER_GOES_ON);
}

static status add_river(const cutting *c, work *w, const stretch *source)
{
    size_t first = c->out->count;
    const stretch *last = source;
    for (const stretch *s = source; s; last = s, s = s->next)
        for (const water_point *p = s->first; p < s->last; p++)
            add_segment(c, p);
    end_line(c->out, last->last->role);

    uint64_t id = last->first->river;
    if (c->out->count > first && c->waters->identify)
        TRY(c->waters->identify(c->waters->context, w, id, &id));
    for (size_t k = first; k < c->out->count; k++)
        c->out->points[k].river = id;
    return STATUS_OK;
}

status river_lines_of_tile(const world *wd, work *w, rect tile, river_lines *out)
{
    double spacing_m = world_spacing(wd, tile.lod), side_m = (tile.width - 1) * spacing_m;
    *out = (river_lines){.origin_x = (double)tile.x * spacing_m,
                         .origin_z = (double)tile.z * spacing_m};

    water_list waters;
    stretch *stretches;
    TRY(ground_waters(wd, w, tile, &waters));
    if (waters.count == 0)
        return STATUS_OK;
    SCRATCH(w, stretches, waters.count);
    SCRATCH(w, out->points, 2 * waters.count);
    size_t count = find_stretches(&waters, stretches);

    cutting c = {&waters,
                 {out->origin_x, out->origin_z, out->origin_x + side_m, out->origin_z + side_m},
                 out};
    for (const stretch *source = stretches; source < stretches + count; source++)
        if (!source->has_previous)
            TRY(add_river(&c, w, source));
    return STATUS_OK;
}
