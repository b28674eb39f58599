#include "core/layers/rivers/nearby.h"

#include "core/layers/rivers/pieces.h"
#include "core/layers/rivers/spline.h"

#define MOST_STEPS 16 /* Along one link. */
#define LONGEST_STRIDE 8

typedef struct {
    const river_map *map;
    const water_request *request;
    double box[2][2];  /* By axis: the least and the most, in metres from the map's origin. */
    int steps, stride; /* A link is split, or else several are joined. */
    water_list *out;   /* The first pass leaves its points NULL, and only counts them. */
} listing;

static void add_point(const listing *l, river_vertex v, water_role role)
{
    size_t k = l->out->count++;
    l->out->points[k] =
        (water_point){l->map->origin[0] + v.x, l->map->origin[1] + v.z, v.radius, (uint8_t)role};
    l->out->levels[k] = v.level;
}

static river_vertex between(const river_vertex *before, const river_vertex *v,
                            const river_vertex *after, float t)
{
    return (river_vertex){v->x + spline(before->x - v->x, 0, v[1].x - v->x, after->x - v->x, t),
                          v->z + spline(before->z - v->z, 0, v[1].z - v->z, after->z - v->z, t),
                          fmaxf(v[1].level, lerp(v->level, v[1].level, t)),
                          lerp(v->radius, v[1].radius, t)};
}

/* A river's stretches are stored in a row, and each repeats the last vertex of the one before. */
static void add_stretch(const listing *l, const water_piece *piece)
{
    const river_vertex *v = l->map->vertices + piece->first;
    water_point *first = l->out->points + l->out->count;
    int links = piece->count - 1;
    for (int k = 0; k < links; k += l->stride) {
        int before = k > 0 ? k - 1 : piece->is_spring ? 0 : -2;
        int after = k + 1 < links ? k + 2 : piece->end == WATER_GOES_ON ? k + 3 : k + 1;
        add_point(l, v[k], WATER_FLOWS);
        for (int step = 1; step < l->steps; step++)
            add_point(l, between(v + before, v + k, v + after, (float)step / (float)l->steps),
                      WATER_FLOWS);
    }
    add_point(l, v[links], piece->end);
    first->is_spring = piece->is_spring;
    first->river = piece->river;
}

/* A disc that is smaller than the samples would be drawn larger, and flood its shores. */
static bool is_wanted(const listing *l, const water_piece *piece)
{
    const river_vertex *v = l->map->vertices + piece->first;
    const water_request *r = l->request;
    float least = piece->end == WATER_LAKE ? (float)r->spacing_m / 2 : r->least_radius;
    return v->radius >= least && v->x + piece->extent_m >= l->box[0][0] &&
           v->x - piece->extent_m <= l->box[0][1] && v->z + piece->extent_m >= l->box[1][0] &&
           v->z - piece->extent_m <= l->box[1][1];
}

static void list_piece(const listing *l, const water_piece *piece)
{
    if (!l->out->points)
        l->out->count += (size_t)((piece->count + l->stride - 2) / l->stride * l->steps + 1);
    else if (piece->end == WATER_LAKE)
        add_point(l, l->map->vertices[piece->first], WATER_LAKE);
    else
        add_stretch(l, piece);
}

/* Returns how many pieces it looked at. */
static size_t list_pieces(const listing *l)
{
    const river_map *map = l->map;
    int first[2], last[2];
    size_t seen = 0;
    for (int axis = 0; axis < 2; axis++) {
        first[axis] = block_along(map, axis, l->box[axis][0] - map->longest_extent_m);
        last[axis] = block_along(map, axis, l->box[axis][1] + map->longest_extent_m);
    }
    for (int row = first[1]; row <= last[1]; row++) {
        const uint32_t *starts = map->block_start + (size_t)row * (size_t)map->blocks[0];
        for (uint32_t k = starts[first[0]]; k < starts[last[0] + 1]; k++, seen++)
            if (is_wanted(l, &map->pieces[k]))
                list_piece(l, &map->pieces[k]);
    }
    return seen;
}

status nearby_waters(const river_map *map, work *w, const water_request *request, water_list *out)
{
    listing l = {map, request, .out = out};
    l.steps = (int)clamp(map->cell_m / request->point_gap_m, 1, MOST_STEPS);
    l.stride = (int)clamp(request->point_gap_m / map->cell_m / 2, 1, LONGEST_STRIDE);

    /* The curve may swing out from the vertices by part of a cell. */
    rect area = request->area;
    double margin_m = request->reach_m + map->cell_m + 2 * request->spacing_m;
    for (int axis = 0; axis < 2; axis++) {
        double first_m = (double)(axis ? area.z : area.x) * request->spacing_m - map->origin[axis];
        l.box[axis][0] = first_m - margin_m;
        l.box[axis][1] =
            first_m + (axis ? area.height : area.width) * request->spacing_m + margin_m;
    }

    *out = (water_list){0};
    size_t seen = list_pieces(&l), count = out->count;
    TRY(work_spend(w, 5 * seen + 300 * count));
    SCRATCH(w, out->points, count);
    SCRATCH(w, out->levels, count);
    out->count = 0;
    list_pieces(&l);
    waters_contain(out);
    return STATUS_OK;
}
