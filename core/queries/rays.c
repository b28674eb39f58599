/* core/queries/rays.c: walks a ray through the columns of chunks, and through each one's cells. */
#include "core/queries/rays.h"

#include "core/queries/ray_targets.h"

#define CELL_COST 30 /* Of the work budget, for each cell that a ray may cross. */
#define TRIANGLE_COST 10
#define COLUMNS_PER_STEP 16

static double distance_to_edge(double origin, double direction, int64_t square, double side_m)
{
    return direction == 0 ? INFINITY
                          : ((double)(square + (direction > 0)) * side_m - origin) / direction;
}

static void find_exit(grid_walk *k)
{
    double across = distance_to_edge(k->ray->origin.x, k->ray->direction.x, k->x, k->side_m);
    double down = distance_to_edge(k->ray->origin.z, k->ray->direction.z, k->z, k->side_m);
    k->leave = fmax(k->enter, fmin(k->end, fmin(across, down)));
}

static grid_walk walk_begin(const ray *r, double side_m, double start, double end)
{
    vec3 at = vec3_along(r->origin, r->direction, start);
    grid_walk k = {
        r, side_m, end, floor_int(at.x / side_m), floor_int(at.z / side_m), .enter = start};
    find_exit(&k);
    return k;
}

static bool walk_on(grid_walk *k)
{
    if (k->leave >= k->end)
        return false;
    if (distance_to_edge(k->ray->origin.x, k->ray->direction.x, k->x, k->side_m) <= k->leave)
        k->x += k->ray->direction.x > 0 ? 1 : -1;
    else
        k->z += k->ray->direction.z > 0 ? 1 : -1;
    k->enter = k->leave;
    find_exit(k);
    return true;
}

/* The ray against a plane through `corner`, between two distances. */
static bool meet_plane(const ray *r, vec3 corner, vec3 normal, double from, double to, ray_hit *out)
{
    const double slack_m = 1e-6; /* So that rounding opens no crack between triangles. */
    double closing = vec3_dot(r->direction, normal);
    double distance = vec3_dot(vec3_minus(corner, r->origin), normal) / closing;
    if (!(distance >= from - slack_m && distance <= to + slack_m))
        return false;
    *out = (ray_hit){true, fmax(distance, 0), vec3_unit(normal)};
    return true;
}

static bool meet_cell(const grid_walk *cell, const ray_column *ground, ray_hit *out)
{
    const ray *r = cell->ray;
    const float *north = ground->heights + rect_index(ground->area, cell->x, cell->z);
    const float *south = north + rect_stride(ground->area);
    double side = cell->side_m;
    vec3 corner = {(double)(cell->x + 1) * side, north[1], (double)cell->z * side};
    vec3 normals[2] = {{north[0] - north[1], side, north[0] - south[0]},
                       {south[0] - south[1], side, north[1] - south[1]}};

    /* Positive on the south-east side of the diagonal, which both triangles' corner lies on. */
    double start = (r->origin.x - corner.x) + (r->origin.z - corner.z),
           rate = r->direction.x + r->direction.z;
    double crossing = rate == 0 ? cell->leave : fmax(cell->enter, fmin(cell->leave, -start / rate));
    int first = rate == 0 ? start > 0 : rate < 0;

    return (crossing > cell->enter &&
            meet_plane(r, corner, normals[first], cell->enter, crossing, out)) ||
           (crossing < cell->leave &&
            meet_plane(r, corner, normals[!first], crossing, cell->leave, out));
}

static double height_at(const ray *r, double distance)
{
    return r->origin.y + r->direction.y * distance;
}

static status meet_height_field(const world *wd, work *w, const grid_walk *column,
                                const ray_column *ground, ray_hit *out)
{
    if (fmin(height_at(column->ray, column->enter), height_at(column->ray, column->leave)) >
        ground->top + 1)
        return work_spend(w, CELL_COST);

    grid_walk cell = walk_begin(column->ray, wd->recipe->spacing, column->enter, column->leave);
    while (!meet_cell(&cell, ground, out) && walk_on(&cell))
        ;
    return work_spend(w, CELL_COST * CHUNK_CELLS);
}

/* Keeps the nearer of the hit so far and this triangle's (Möller and Trumbore 1997). */
static void meet_triangle(const ray *r, const float corners[3][3], ray_hit *hit)
{
    const double slack = 1e-7;
    vec3 a = vec3_from(corners[0]), ab = vec3_minus(vec3_from(corners[1]), a),
         ac = vec3_minus(vec3_from(corners[2]), a);
    vec3 from = vec3_minus(r->origin, a), across = vec3_cross(r->direction, ac);
    double scale = 1 / vec3_dot(ab, across), u = vec3_dot(from, across) * scale;
    if (!(u >= -slack && u <= 1 + slack))
        return;

    vec3 turned = vec3_cross(from, ab);
    double v = vec3_dot(r->direction, turned) * scale, distance = vec3_dot(ac, turned) * scale;
    if (v >= -slack && u + v <= 1 + slack && distance >= 0 &&
        distance <= (hit->found ? hit->distance : r->max_distance))
        *hit = (ray_hit){true, distance, vec3_unit(vec3_cross(ab, ac))};
}

static status meet_chunks(const world *wd, work *w, const grid_walk *column, ray_hit *out)
{
    const ray *r = column->ray;
    int64_t y = floor_int(height_at(r, column->enter) / column->side_m);
    int64_t last = floor_int(height_at(r, column->leave) / column->side_m);

    for (int64_t step = last < y ? -1 : 1; y != last + step && !out->found; y += step) {
        size_t saved = scratch_save(w);
        const ray_chunk *chunk;
        TRY(ray_chunk_at(wd, w, column->x, y, column->z, &chunk));
        TRY(work_spend(w, CELL_COST + TRIANGLE_COST * chunk->count));
        ray local = {
            vec3_minus(r->origin, (vec3){chunk->origin[0], chunk->origin[1], chunk->origin[2]}),
            r->direction, r->max_distance};
        for (size_t k = 0; k < chunk->count; k++)
            meet_triangle(&local, chunk->triangles[k], out);
        scratch_restore(w, saved);
    }
    return STATUS_OK;
}

static bool is_bounded(vec3 v)
{
    return fabs(v.x) <= MAX_COORDINATE && fabs(v.y) <= MAX_COORDINATE &&
           fabs(v.z) <= MAX_COORDINATE;
}

status ray_prepare(ray *r, problem *p)
{
    if (!is_bounded(r->origin) || !is_bounded(r->direction))
        return refuse(p, STATUS_INVALID, "origin and direction must be numbers from %g to %g",
                      -MAX_COORDINATE, MAX_COORDINATE);
    if (!(r->max_distance >= 0 && r->max_distance <= MAX_RAY_LENGTH_M))
        return refuse(p, STATUS_INVALID, "max_distance is %g, but must be a number from 0 to %d",
                      r->max_distance, MAX_RAY_LENGTH_M);
    if (vec3_dot(r->direction, r->direction) < 1e-200)
        return refuse(p, STATUS_INVALID, "direction is [0, 0, 0], but must point somewhere");
    r->direction = vec3_unit(r->direction);
    return STATUS_OK;
}

ray_trace ray_trace_begin(const world *wd, const ray *r)
{
    /* Only the part inside the world's range of heights can meet anything. */
    double to_bottom = (wd->recipe->range.min - 1 - r->origin.y) / r->direction.y;
    double to_top = (wd->recipe->range.max + 1 - r->origin.y) / r->direction.y;
    double start = fmax(0, fmin(to_bottom, to_top)),
           end = fmin(r->max_distance, fmax(to_bottom, to_top));
    if (start >= end)
        return (ray_trace){0};
    return (ray_trace){true,
                       .column = walk_begin(r, CHUNK_CELLS * wd->recipe->spacing, start, end)};
}

status ray_trace_step(ray_trace *t, const world *wd, work *w)
{
    for (int k = 0; k < COLUMNS_PER_STEP && t->is_under_way; k++) {
        size_t saved = scratch_save(w);
        const ray_column *ground;
        TRY(ray_column_at(wd, w, t->column.x, t->column.z, &ground));
        TRY(ground->is_hole ? meet_chunks(wd, w, &t->column, &t->hit)
                            : meet_height_field(wd, w, &t->column, ground, &t->hit));
        scratch_restore(w, saved);
        t->is_under_way = !t->hit.found && walk_on(&t->column);
    }
    return STATUS_OK;
}

status ray_cast(const world *wd, work *w, const ray *r, ray_hit *out)
{
    ray_trace t = ray_trace_begin(wd, r);
    while (t.is_under_way)
        TRY(ray_trace_step(&t, wd, w));
    *out = t.hit;
    return STATUS_OK;
}
