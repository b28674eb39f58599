#include "core/features/layout_build.h"

#include "core/features/junctions.h"
#include "core/features/spline.h"

#define MAX_PIECES 2000000

typedef struct {
    builder *builder;
    double pieces;
    buffer levels, sections, boxes;
    buffer points; /* Of one path. */
} draft_layout;

/* A pad but for its level, or what all the pieces of a path have in common. */
static feature_shape outline_of(const feature *f, double spacing_m)
{
    feature_shape s = {
        .radius = f->width / 2, .material = f->material_index, .is_pad = !f->points.count};
    shape_set_shoulder(&s, f->shoulder, spacing_m);
    if (!s.is_pad)
        return s;

    s.center = coordinates_place(f->center);
    s.axis = axis_of_yaw(f->yaw);
    if (isnan(f->radius))
        s.half_length = f->size[0] / 2, s.half_width = f->size[1] / 2;
    else
        s.radius = f->radius;
    return s;
}

static level_id level_of(draft_layout *d, coordinates c)
{
    float height = coordinates_height(c);
    return isnan(height) ? level_of_ground(&d->levels, coordinates_place(c))
                         : level_fixed(&d->levels, height);
}

/* Gives it a knot for each place, so far without a station, and leaves the places in d->points. */
static status add_profile(draft_layout *d, const feature *f, alignment *out)
{
    const coordinates *places;
    size_t count = feature_places(f, &places);
    point2 *points = buffer_reserve(&d->points, count * sizeof *points);
    knot *knots = out->profile.items = pool_alloc(d->builder->pool, count * sizeof *knots);
    if (!points || !knots)
        return STATUS_NO_MEMORY;

    size_t kept = 0;
    for (size_t k = 0; k < count; k++) {
        points[kept] = coordinates_place(places[k]);
        if (!kept || point2_distance(points[kept - 1], points[kept]) >= SAME_PLACE_M)
            knots[kept++].level = level_of(d, places[k]);
    }
    out->profile.count = kept;
    return STATUS_OK;
}

static status add_plan(draft_layout *d, alignment *path)
{
    const point2 *points = (const point2 *)d->points.bytes;
    size_t count = path->profile.count;
    double pieces = 0;
    for (size_t k = 0; k + 1 < count; k++)
        pieces += spline_span_of(points, count, k).pieces;
    if ((d->pieces += pieces) > MAX_PIECES)
        return refuse(d->builder->problem, STATUS_INVALID,
                      "features[%u] takes the paths past %d straight pieces, which is the most "
                      "allowed. A piece is up to 64 m long, and shorter in a bend",
                      (unsigned)path->outline.owner, MAX_PIECES);

    plan_vertex *last = pool_alloc(d->builder->pool, ((size_t)pieces + 1) * sizeof *last);
    if (!(path->plan.items = last))
        return STATUS_NO_MEMORY;
    last->place = points[0];
    for (size_t k = 0; k + 1 < count; k++) {
        spline_span span = spline_span_of(points, count, k);
        for (size_t n = 1; n <= (size_t)span.pieces; n++) {
            point2 place = spline_vertex(&span, n);
            last[1] = (plan_vertex){place, last->station_m + point2_distance(last->place, place)};
            last += last[1].station_m > last->station_m;
        }
        path->profile.items[k + 1].station_m = last->station_m;
    }
    path->plan.count = (size_t)(last + 1 - path->plan.items);
    return STATUS_OK;
}

static void add_sections(draft_layout *d, const alignment *a)
{
    uint32_t pieces = a->outline.is_pad ? 1 : (uint32_t)a->plan.count - 1;
    for (uint32_t first = 0; first < pieces; first += PIECES_PER_SECTION) {
        section s = {a->outline.owner, first, MIN(first + PIECES_PER_SECTION, pieces)};
        bounds2 box = alignment_bounds(a, first, s.end_piece, a->outline.shoulder);
        buffer_append(&d->sections, &s, sizeof s);
        buffer_append(&d->boxes, &box, sizeof box);
    }
}

/* A copy in the pool, or NULL. */
static void *keep(const draft_layout *d, const buffer *items)
{
    return items->failed ? NULL : pool_copy(d->builder->pool, items->bytes, items->size);
}

static status build(draft_layout *d, const feature_list *features, double spacing_m,
                    feature_layout *out)
{
    if (!(out->features = pool_alloc(d->builder->pool, features->count * sizeof *out->features)))
        return STATUS_NO_MEMORY;
    for (size_t k = 0; k < features->count; k++) {
        const feature *f = features->items[k].value;
        alignment *a = &out->features[k];
        a->outline = outline_of(f, spacing_m);
        a->outline.owner = (uint32_t)k;
        TRY(add_profile(d, f, a));
        if (!a->outline.is_pad)
            TRY(add_plan(d, a));
        add_sections(d, a);
    }
    if (d->levels.failed || d->boxes.failed || !(out->sections = keep(d, &d->sections)))
        return STATUS_NO_MEMORY;
    TRY(box_tree_build(&out->index, d->builder->pool, (const bounds2 *)d->boxes.bytes,
                       BUFFER_COUNT(&d->boxes, bounds2)));
    if (features->count > 1)
        TRY(junctions_join(out, features->count, &d->levels, d->builder));
    return (out->levels = keep(d, &d->levels)) ? STATUS_OK : STATUS_NO_MEMORY;
}

status layout_build(const feature_layout **out, const feature_list *features, double spacing_m,
                    builder *b)
{
    draft_layout d = {b};
    feature_layout *layout = pool_alloc(b->pool, sizeof *layout);
    if (!(*out = layout))
        return STATUS_NO_MEMORY;
    status st = features->count ? build(&d, features, spacing_m, layout) : STATUS_OK;
    buffer_release(&d.levels);
    buffer_release(&d.sections);
    buffer_release(&d.boxes);
    buffer_release(&d.points);
    return st;
}
