/* core/queries/rays.c: walks a ray through the columns of chunks, and through each one's cells. */
#include "core/queries/rays.h"

#include "core/meshing/chunk_mesh.h"
#include "core/surface/ground.h"
#include "core/volume/chunks.h"

#define CELL_COST 30 /* Of the work budget, for each cell that a ray may cross. */

/* Steps from square to square of a grid (Amanatides and Woo 1987). */
typedef struct {
    const ray *ray;
    double side_m, end;
    int64_t x, z;
    double enter, leave; /* Distances along the ray. */
} walk;

static double distance_to_edge(double origin, double direction, int64_t square, double side_m)
{
    return direction == 0 ? INFINITY
                          : ((double)(square + (direction > 0)) * side_m - origin) / direction;
}

static void find_exit(walk *k)
{
    double across = distance_to_edge(k->ray->origin.x, k->ray->direction.x, k->x, k->side_m);
    double down = distance_to_edge(k->ray->origin.z, k->ray->direction.z, k->z, k->side_m);
    k->leave = fmax(k->enter, fmin(k->end, fmin(across, down)));
}

static walk walk_begin(const ray *r, double side_m, double start, double end)
{
    vec3 at = vec3_along(r->origin, r->direction, start);
    walk k = {r, side_m, end, floor_int(at.x / side_m), floor_int(at.z / side_m), .enter = start};
    find_exit(&k);
    return k;
}

static bool walk_on(walk *k)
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

static bool meet_cell(const walk *cell, const land *ground, ray_hit *out)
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

static status meet_height_field(const world *wd, work *w, const walk *column, ray_hit *out)
{
    walk cell = walk_begin(column->ray, wd->recipe->spacing, column->enter, column->leave);
    walk last = walk_begin(column->ray, wd->recipe->spacing, column->leave, column->leave);
    rect passed = rect_between(0, MIN(cell.x, last.x) - 1, MIN(cell.z, last.z) - 1,
                               MAX(cell.x, last.x) + 2, MAX(cell.z, last.z) + 2);
    land ground;
    TRY(work_spend(w, CELL_COST * (size_t)(passed.width + passed.height)));
    TRY(ground_fill(wd, w, passed, false, &ground, NULL));
    while (!meet_cell(&cell, &ground, out) && walk_on(&cell))
        ;
    return STATUS_OK;
}

/* Keeps the nearer of the hit so far and this triangle's (Möller and Trumbore 1997). */
static void meet_triangle(const ray *r, const mesh *m, const uint32_t corners[3], ray_hit *hit)
{
    const double slack = 1e-7;
    vec3 a = vec3_from(m->vertices[corners[0]].position);
    vec3 ab = vec3_minus(vec3_from(m->vertices[corners[1]].position), a),
         ac = vec3_minus(vec3_from(m->vertices[corners[2]].position), a);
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

static status meet_chunks(const world *wd, work *w, const walk *column, ray_hit *out)
{
    const ray *r = column->ray;
    int64_t y = floor_int((r->origin.y + r->direction.y * column->enter) / column->side_m);
    int64_t last = floor_int((r->origin.y + r->direction.y * column->leave) / column->side_m);

    for (int64_t step = last < y ? -1 : 1; y != last + step && !out->found; y += step) {
        size_t mark = scratch_mark(w);
        mesh m;
        TRY(chunk_mesh(wd, w, chunk_samples(0, column->x, y, column->z), true, &m));
        ray local = {vec3_minus(r->origin, (vec3){m.origin[0], m.origin[1], m.origin[2]}),
                     r->direction, r->max_distance};
        for (size_t k = 0; k < m.index_count; k += 3)
            meet_triangle(&local, &m, m.indices + k, out);
        scratch_release(w, mark);
    }
    return STATUS_OK;
}

status ray_cast(const world *wd, work *w, const ray *r, ray_hit *out)
{
    /* Only the part inside the world's range of heights can meet anything. */
    double to_bottom = (wd->recipe->range.min - 1 - r->origin.y) / r->direction.y;
    double to_top = (wd->recipe->range.max + 1 - r->origin.y) / r->direction.y;
    double start = fmax(0, fmin(to_bottom, to_top)),
           end = fmin(r->max_distance, fmax(to_bottom, to_top));
    *out = (ray_hit){0};
    if (start >= end)
        return STATUS_OK;

    walk column = walk_begin(r, CHUNK_CELLS * wd->recipe->spacing, start, end);
    do {
        size_t mark = scratch_mark(w);
        bool *is_hole;
        TRY(chunks_find_holes(wd, w, (rect){0, column.x, column.z, 1, 1}, &is_hole));
        TRY((is_hole && *is_hole ? meet_chunks : meet_height_field)(wd, w, &column, out));
        scratch_release(w, mark);
    } while (!out->found && walk_on(&column));
    return STATUS_OK;
}
