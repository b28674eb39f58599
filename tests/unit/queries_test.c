/* tests/unit/queries_test.c: points and rays meet the same ground as tiles. */
#include "core/queries/points.h"
#include "core/queries/rays.h"
#include "core/surface/ground.h"
#include "tests/unit/support.h"

#define POINTS 500
#define RAYS 100
#define PATCH_CELLS 48 /* Wider than a column, so that rays cross from one to the next. */

static const char *const landscapes[] = {"alpine", "canyons", "lowpoly"};

static double random_number(double low, double high)
{
    return low + (high - low) * (double)random_between(0, 1 << 30) / (1 << 30);
}

/* Some land, whose samples the queries should agree with. */
typedef struct {
    const world *world;
    double spacing_m;
    surface surface;
} patch;

static patch patch_of(int number, int cells)
{
    place p = land_place(built_in_world(landscapes[number / 2]), number);
    double spacing_m = world_spacing(p.world, 0);
    rect area = {0, floor_int(p.x_m / spacing_m) - cells / 2,
                 floor_int(p.z_m / spacing_m) - cells / 2, cells + 1, cells + 1};
    work_reset(test_work());
    return (patch){p.world, spacing_m, fill(p.world, area, SURFACE_WEIGHTS)};
}

/* i and j are in samples from the patch's first. */
static vec3 ground_of(const patch *p, double i, double j)
{
    rect area = p->surface.area;
    size_t sample = (size_t)j * rect_stride(area) + (size_t)i;
    bool on_sample = i == floor(i) && j == floor(j);
    return (vec3){((double)area.x + i) * p->spacing_m,
                  on_sample ? p->surface.height[sample]
                            : ground_between(area, p->surface.height, i, j),
                  ((double)area.z + j) * p->spacing_m};
}

static ground_point point_at(const world *wd, vec3 at)
{
    ground_point point;
    assert_ok(points_query(wd, test_work(), &(point2){at.x, at.z}, 1, &point));
    return point;
}

TEST(a_point_on_a_sample_has_the_values_of_a_tile)
{
    for (int number = 0; number < PLACES; number++) {
        patch p = patch_of(number, 256);
        const surface *s = &p.surface;
        for (int k = 0; k < POINTS / 5; k++) {
            int64_t i = random_between(0, 256), j = random_between(0, 256);
            size_t at = rect_index(s->area, s->area.x + i, s->area.z + j);
            ground_point point = point_at(p.world, ground_of(&p, (double)i, (double)j));

            assert_near(point.height, s->height[at], 0);
            assert_true(point.water == s->water[at] || (isnan(point.water) && isnan(s->water[at])));
            for (int axis = 0; axis < 3; axis++)
                assert_near(point.normal[axis], s->normal[axis][at], 1e-6);
            for (int m = 0; m < s->material_count; m++)
                assert_near(point.weights[m], s->weights[m][at], 0);
        }
    }
}

TEST(a_point_lies_on_the_surface_whatever_its_company)
{
    for (int number = 0; number < PLACES; number++) {
        patch p = patch_of(number, 256);
        vec3 ground[POINTS];
        point2 places[POINTS];
        ground_point together[POINTS];
        for (int k = 0; k < POINTS; k++) {
            double i = random_number(0, 255);
            ground[k] = ground_of(&p, i, random_number(0, 255));
            places[k] = (point2){ground[k].x, ground[k].z};
        }
        assert_ok(points_query(p.world, test_work(), places, POINTS, together));

        for (int k = 0; k < POINTS; k++) {
            ground_point alone = point_at(p.world, ground[k]);
            assert_memory_equal(&alone, &together[k], sizeof alone);
            assert_near(alone.height, ground[k].y, 0.002);
        }
    }
}

/* Rays. */

/* Möller and Trumbore 1997, from either side. Infinite for a miss. */
static double distance_to_triangle(const ray *r, vec3 a, vec3 b, vec3 c)
{
    const double overlap = 1e-9;
    vec3 ab = vec3_minus(b, a), ac = vec3_minus(c, a), from_a = vec3_minus(r->origin, a);
    vec3 p = vec3_cross(r->direction, ac), q = vec3_cross(from_a, ab);
    double volume = vec3_dot(ab, p), distance = vec3_dot(ac, q) / volume;
    double u = vec3_dot(from_a, p) / volume, v = vec3_dot(r->direction, q) / volume;
    bool inside = u >= -overlap && v >= -overlap && u + v <= 1 + overlap;
    return inside && distance >= 0 && distance <= r->max_distance ? distance : INFINITY;
}

static double brute_force(const patch *p, const ray *r)
{
    double nearest = INFINITY;
    for (int j = 0; j < PATCH_CELLS; j++)
        for (int i = 0; i < PATCH_CELLS; i++)
            for (int far = 0; far < 2; far++)
                nearest = fmin(nearest, distance_to_triangle(r, ground_of(p, i + far, j + far),
                                                             ground_of(p, i + 1, j),
                                                             ground_of(p, i, j + 1)));
    return nearest;
}

/* A ray between two places over the patch, each given as (i, metres above the ground, j). */
typedef struct {
    vec3 from, to;
} course;

static bool check_course(const patch *p, course c)
{
    vec3 from = ground_of(p, c.from.x, c.from.z), to = ground_of(p, c.to.x, c.to.z);
    from.y += c.from.y, to.y += c.to.y;
    vec3 way = vec3_minus(to, from);
    ray r = {from, vec3_unit(way), sqrt(vec3_dot(way, way))};

    ray_hit hit;
    double expected = brute_force(p, &r);
    assert_ok(ray_cast(p->world, test_work(), &r, &hit));
    assert_int_equal(hit.found, expected < INFINITY);
    if (hit.found) {
        assert_near(hit.distance, expected, 1e-4);
        assert_between(hit.normal.y, 0, 1);
        assert_true(vec3_dot(hit.normal, r.direction) * c.from.y < 0);
    }
    return hit.found;
}

/* Returns the share of the rays that hit. */
static double check_courses(course (*next)(void))
{
    double hits = 0;
    for (int number = 0; number < PLACES; number++) {
        patch p = patch_of(number, PATCH_CELLS);
        for (int k = 0; k < RAYS; k++)
            hits += check_course(&p, next());
    }
    return hits / (PLACES * RAYS);
}

static vec3 anywhere(double above_m)
{
    double i = random_number(0, PATCH_CELLS - 1);
    return (vec3){i, above_m, random_number(0, PATCH_CELLS - 1)};
}

/* On samples, and the middles of edges and diagonals. */
static course vertical(void)
{
    vec3 at = anywhere(50);
    at = (vec3){round(2 * at.x) / 2, at.y, round(2 * at.z) / 2};
    return (course){at, {at.x, -1, at.z}};
}

static course from_above(void)
{
    return (course){anywhere(20), anywhere(-1)};
}

static course from_below(void)
{
    return (course){anywhere(-20), anywhere(1)};
}

static course grazing(void)
{
    return (course){anywhere(0.05), anywhere(0.05)};
}

/* Along the edges and both diagonals of cells, each way. */
static course along_the_grid(void)
{
    double i = (double)random_between(16, 32), j = (double)random_between(16, 32);
    double di = (double)random_between(-1, 1), dj = (double)random_between(-1, 1);
    return (course){{i - 15 * di, 2, j - 15 * dj}, {i + 15 * di, -1.1, j + 15 * dj}};
}

TEST(vertical_rays_find_no_crack)
{
    assert_near(check_courses(vertical), 1, 0);
}

TEST(rays_hit_from_either_side)
{
    assert_near(check_courses(from_above), 1, 0);
    assert_near(check_courses(from_below), 1, 0);
}

TEST(rays_along_edges_and_diagonals_find_no_crack)
{
    assert_near(check_courses(along_the_grid), 1, 0);
}

TEST(grazing_rays_hit_or_miss_as_they_should)
{
    assert_between(check_courses(grazing), 0.1, 0.9);
}

TEST(a_hit_has_the_normal_of_its_triangle)
{
    patch p = patch_of(0, PATCH_CELLS);
    for (int i = 0; i < PATCH_CELLS; i++)
        for (int far = 0; far < 2; far++) {
            vec3 above = ground_of(&p, i + 0.25 + far / 2.0, 0.25 + far / 2.0);
            vec3 corner = ground_of(&p, i + far, far);
            ray_hit hit;
            above.y += 1;
            assert_ok(ray_cast(p.world, test_work(), &(ray){above, {0, -1, 0}, 2}, &hit));
            assert_near(vec3_dot(hit.normal, hit.normal), 1, 1e-9);
            assert_near(vec3_dot(hit.normal, vec3_minus(ground_of(&p, i + 1, 0), corner)), 0, 1e-5);
            assert_near(vec3_dot(hit.normal, vec3_minus(ground_of(&p, i, 1), corner)), 0, 1e-5);
        }
}

TEST(a_ray_ends_at_its_greatest_distance)
{
    const world *flat = world_of("{}");
    ray_hit hit;
    assert_ok(ray_cast(flat, test_work(), &(ray){{0, 9000, 0}, {0, -1, 0}, 8999}, &hit));
    assert_false(hit.found);
    assert_ok(ray_cast(flat, test_work(), &(ray){{0, 9000, 0}, {0, -1, 0}, 9000}, &hit));
    assert_near(hit.distance, 9000, 0);
}

/* The work budget. */

TEST(scattered_points_run_out_of_budget)
{
    point2 places[POINTS];
    ground_point points[POINTS];
    for (int k = 0; k < POINTS; k++)
        places[k] = (point2){k * 1e5, 0};
    test_work()->budget = 1000000;
    assert_int_equal(points_query(built_in_world("alpine"), test_work(), places, POINTS, points),
                     STATUS_TOO_COSTLY);
}

TEST(a_long_ray_runs_out_of_budget_even_where_the_ground_costs_nothing)
{
    ray level = {{0, 0.5, 0}, {1, 0, 0}, 100000};
    test_work()->budget = 10 * (int64_t)level.max_distance;
    assert_int_equal(ray_cast(world_of("{}"), test_work(), &level, &(ray_hit){0}),
                     STATUS_TOO_COSTLY);
}
