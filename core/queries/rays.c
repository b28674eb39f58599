/* core/queries/rays.c: casts a ray by walking three nested grids, as seen from above: columns of
 * chunks, squares of bricks, and cells.
 *
 * In a plain column it meets the two triangles of each cell of the height field. In a "hole", where
 * chunks stand in for the heights, it meets the triangles that marching cubes would make. Ranges of
 * heights let it skip most columns and squares. */
#include "core/queries/rays.h"

#include "core/meshing/marching.h"
#include "core/queries/ray_targets.h"

#define CELL_COST 30 /* Of the work budget, for each cell that a ray may cross. */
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

static int64_t part_at(double place, int64_t whole, int parts)
{
    int64_t first = whole * parts, part = floor_int(place);
    return MAX(first, MIN(part, first + parts - 1));
}

/* Through the smaller squares, so many to a side, of the one that a walk is in. Rounding cannot
 * take it outside that one, as `parts` is a power of two. */
static grid_walk walk_within(const grid_walk *outer, int parts)
{
    grid_walk k = *outer;
    vec3 at = vec3_along(k.ray->origin, k.ray->direction, k.enter);
    k.side_m /= parts, k.end = k.leave;
    k.x = part_at(at.x / k.side_m, k.x, parts);
    k.z = part_at(at.z / k.side_m, k.z, parts);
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

static bool meet_cell(const grid_walk *cell, const surface *ground, ray_hit *out)
{
    const ray *r = cell->ray;
    const float *north = ground->height + rect_index(ground->area, cell->x, cell->z);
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

/* Whether the ray comes between two heights in the square that a walk is in. */
static bool passes_through(const grid_walk *k, interval span)
{
    double first = height_at(k->ray, k->enter), last = height_at(k->ray, k->leave);
    return MIN(first, last) <= span.max && MAX(first, last) >= span.min;
}

static status meet_height_field(work *w, const grid_walk *k, const ray_column *column, ray_hit *out)
{
    grid_walk cell = walk_within(k, CHUNK_CELLS);
    while (
        !(passes_through(&cell, column->span) && meet_cell(&cell, &column->survey.ground, out)) &&
        walk_on(&cell))
        ;
    return work_spend(w, CELL_COST * CHUNK_CELLS);
}

/* How far along a line it meets a triangle, or NaN (Möller and Trumbore 1997). */
static double meet_triangle(vec3 from, vec3 direction, vec3 ab, vec3 ac)
{
    const double slack = 1e-7;
    vec3 across = vec3_cross(direction, ac), turned = vec3_cross(from, ab);
    double scale = 1 / vec3_dot(ab, across);
    double u = vec3_dot(from, across) * scale, v = vec3_dot(direction, turned) * scale;
    return u >= -slack && v >= -slack && u + v <= 1 + slack ? vec3_dot(ac, turned) * scale : NAN;
}

/* The ray against the triangles that a chunk's mesh has in one cell. */
static void meet_cube(const grid_walk *cell, int64_t y, const ray_brick *brick, ray_hit *out)
{
    float corners[8];
    int solid = 0, last = BRICK_CELLS - 1;
    for (int k = 0; k < 8; k++) {
        corners[k] = brick->samples[(y & last) + (k >> 2)][(cell->z & last) + (k >> 1 & 1)]
                                   [(cell->x & last) + (k & 1)];
        solid |= (corners[k] > 0) << k;
    }
    if (solid == 0 || solid == 255)
        return;

    /* In cells from its corner. Kept inside, or a ray along a side could slip between two cells. */
    const ray *r = cell->ray;
    vec3 at = vec3_along(r->origin, r->direction, cell->enter);
    double side = cell->side_m;
    at = (vec3){MAX(0, MIN(at.x / side - (double)cell->x, 1)), at.y / side - (double)y,
                MAX(0, MIN(at.z / side - (double)cell->z, 1))};

    cube_case found = cube_case_derive(solid);
    for (const uint8_t *edge = found.edges; edge < found.edges + found.count; edge += 3) {
        vec3 a = marching_vertex(corners, edge[0]);
        vec3 ab = vec3_minus(marching_vertex(corners, edge[1]), a),
             ac = vec3_minus(marching_vertex(corners, edge[2]), a);
        double distance =
            cell->enter + side * meet_triangle(vec3_minus(at, a), r->direction, ab, ac);
        if (distance >= 0 && distance <= (out->found ? out->distance : r->max_distance))
            *out = (ray_hit){true, distance, vec3_unit(vec3_cross(ab, ac))};
    }
}

static bool stack_reaches(const ray_stack *stack, int span_count, double y_m)
{
    for (const interval *s = stack->spans; s < stack->spans + span_count; s++)
        if (y_m >= s->min && y_m <= s->max)
            return true;
    return false;
}

/* Of the cells that the ray is in at that distance, or else the stack's nearest. */
static int64_t layer_at(const grid_walk *cell, double distance, const ray_stack *stack)
{
    double y_m = height_at(cell->ray, distance);
    return floor_int(MAX(stack->all.min, MIN(y_m, stack->all.max)) / cell->side_m);
}

/* Marches through the cells over one square of bricks, but for those that have no surface. */
static status meet_stack(const world *wd, work *w, const grid_walk *square,
                         const ray_column *column, ray_hit *out)
{
    int64_t i = square->x & (COLUMN_BRICKS - 1), j = square->z & (COLUMN_BRICKS - 1);
    const ray_stack *stack = &column->stacks[j * COLUMN_BRICKS + i];
    if (!passes_through(square, stack->all))
        return STATUS_OK;

    const ray *r = square->ray;
    const ray_brick *brick = NULL;
    int64_t brick_y = 0, step = r->direction.y < 0 ? -1 : 1;
    grid_walk cell = walk_within(square, BRICK_CELLS);
    do {
        int64_t y = layer_at(&cell, cell.enter, stack), last = layer_at(&cell, cell.leave, stack);
        TRY(work_spend(w, CELL_COST * (size_t)((last - y) * step + 1)));

        for (; y != last + step && !out->found; y += step) {
            if (!stack_reaches(stack, 2 + column->survey.cave_levels,
                               ((double)y + 0.5) * cell.side_m))
                continue;
            if (!brick || brick_y != floor_div(y, BRICK_CELLS)) {
                brick_y = floor_div(y, BRICK_CELLS);
                TRY(ray_brick_at(wd, w, column, square->x, brick_y, square->z, &brick));
            }
            meet_cube(&cell, y, brick, out);
        }
    } while (!out->found && walk_on(&cell));
    return STATUS_OK;
}

static status meet_column(const world *wd, work *w, const grid_walk *k, const ray_column *column,
                          ray_hit *out)
{
    if (!passes_through(k, column->span))
        return work_spend(w, CELL_COST);
    if (!column->is_hole)
        return meet_height_field(w, k, column, out);

    grid_walk square = walk_within(k, COLUMN_BRICKS);
    do
        TRY(meet_stack(wd, w, &square, column, out));
    while (!out->found && walk_on(&square));
    return work_spend(w, CELL_COST * COLUMN_BRICKS);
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
        const ray_column *column;
        TRY(ray_column_at(wd, w, t->column.x, t->column.z, &column));
        status st = meet_column(wd, w, &t->column, column, &t->hit);
        memo_release(column);
        TRY(st);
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
