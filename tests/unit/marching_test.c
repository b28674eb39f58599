/* Marching cubes, on fields that no world would make. */
#include "core/meshing/marching.h"
#include "tests/unit/solids.h"

static const box frame = {{0, -1, -1, MARCHING_SIDE, MARCHING_SIDE}, -1, MARCHING_SIDE};

static float *air(void)
{
    float *density = test_memory(box_size(frame), sizeof *density);
    for (size_t k = 0; k < box_size(frame); k++)
        density[k] = -1;
    return density;
}

static mesh march(float *density)
{
    mesh m = {.vertices = test_memory(MARCHING_MAX_VERTICES, sizeof *m.vertices),
              .indices = test_memory(MARCHING_MAX_INDICES, sizeof *m.indices)};
    assert_ok(marching_cubes(test_work(), &(mesh_field){frame, density, density}, 1, &m));
    m.surface_index_count = m.index_count;
    return m;
}

/* Returns the volume inside, which is negative if the surface faces inwards. */
static double assert_closed(const mesh *m)
{
    solid s = {0};
    solid_edge *open;
    double volume = 0;
    solid_add_mesh(&s, m);
    assert_int_equal(solid_open_edges(&s, &open), 0);
    for (const facet *f = s.facets; f < s.facets + s.count; f++) {
        assert_true(vec3_dot(facet_normal(f), facet_normal(f)) > 0);
        volume += vec3_dot(f->corners[0], facet_normal(f)) / 6;
    }
    return volume;
}

TEST(every_case_is_closed_and_faces_outwards)
{
    float *density = air();
    for (int corners = 1; corners < 256; corners++) {
        for (int c = 0; c < 8; c++)
            density[box_index(frame, 5 + (c & 1), 5 + (c >> 2), 5 + (c >> 1 & 1))] =
                corners >> c & 1 ? 1 : -1;
        mesh m = march(density);
        assert_between(assert_closed(&m), __builtin_popcount((unsigned)corners) / 6.001, 8);
    }
    assert_int_equal(march(air()).index_count, 0);
}

TEST(random_fields_are_closed_even_where_they_are_exactly_zero)
{
    for (int levels = 1; levels <= 1000; levels *= 1000) {
        float *density = air();
        FOR_EACH_CELL (x, y, z, box_grown(frame, -2, -2))
            density[box_index(frame, x, y, z)] = (float)random_between(-levels, levels);
        mesh m = march(density);
        assert_between(assert_closed(&m), 1000, 32 * 32 * 32);
    }
}

TEST(a_ball_has_its_volume_shared_vertices_and_normals_that_agree_with_its_winding)
{
    const vec3 centre = {16.2, 15.9, 16.1};
    const double radius = 15.5;
    float *density = air();
    FOR_EACH_CELL (x, y, z, frame) {
        vec3 out = vec3_minus((vec3){(double)x, (double)y, (double)z}, centre);
        density[box_index(frame, x, y, z)] = (float)(radius - sqrt(vec3_dot(out, out)));
    }
    mesh m = march(density);
    assert_near(assert_closed(&m) / (4 * PI / 3 * pow(radius, 3)), 1, 0.005);
    assert_int_equal(m.vertex_count, m.index_count / 6 + 2); /* Euler's formula. */

    solid s = {0};
    solid_add_mesh(&s, &m);
    for (size_t k = 0; k < m.index_count; k++) {
        const mesh_vertex *v = &m.vertices[m.indices[k]];
        vec3 normal = vec3_from(v->normal);
        assert_near(vec3_dot(normal, vec3_unit(vec3_minus(vec3_from(v->position), centre))), 1,
                    1e-4);
        assert_between(vec3_dot(normal, vec3_unit(facet_normal(&s.facets[k / 3]))), 0.9, 1.001);
    }
}

TEST(a_checkerboard_fills_the_vertices_exactly)
{
    float *density = air();
    FOR_EACH_CELL (x, y, z, frame)
        density[box_index(frame, x, y, z)] = (x + y + z) & 1 ? 1 : -1;
    mesh m = march(density);
    assert_int_equal(m.vertex_count, MARCHING_MAX_VERTICES);
    for (const mesh_vertex *v = m.vertices; v < m.vertices + m.vertex_count; v++)
        assert_near(vec3_dot(vec3_from(v->normal), vec3_from(v->normal)), 1, 1e-5);
}
