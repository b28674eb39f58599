/* tests/unit/tile_mesh_test.c: adaptive meshes keep their bound, and leave no gaps. */
#include <string.h>

#include "core/meshing/tile_mesh.h"
#include "tests/unit/mesh_measures.h"
#include "tests/unit/support.h"

#define ROUNDING_M 0.001 /* Of floats, at the heights of mountains. */

static const char *const landscapes[] = {"hills", "alpine", "canyons", "islands", "lowpoly"};
static const float errors_m[] = {0.01f, 0.25f, 3, 1e6f};

/* A mesher takes any square, so one recipe serves for every tile size. */
static rect tile_near(place p, int lod, int cells)
{
    double side_m = world_spacing(p.world, lod) * cells;
    return (rect){lod, floor_int(p.x_m / side_m) * cells, floor_int(p.z_m / side_m) * cells,
                  cells + 1, cells + 1};
}

static mesh mesh_of(const world *wd, rect tile, tile_mesh_options options)
{
    mesh m;
    assert_ok(tile_mesh(wd, test_work(), tile, options, &m));
    return m;
}

static void for_many_triangulations(void (*check)(const triangulation *t))
{
    for (int k = 0; k < (int)COUNT_OF(landscapes); k++) {
        place p = land_place(built_in_world(landscapes[k]), k);
        for (int cells = 16; cells <= MAX_TILE_SIZE; cells *= 2) {
            work_reset(test_work());
            surface s =
                fill(p.world, tile_near(p, (int)random_between(0, 3), cells), SURFACE_HEIGHT);
            for (size_t e = 0; e < COUNT_OF(errors_m); e++) {
                size_t saved = scratch_save(test_work());
                check(&(triangulation){s.area, s.height, errors_m[e]});
                scratch_restore(test_work(), saved);
            }
        }
    }
}

static triangle_list triangles_of(const triangulation *t)
{
    triangle_list list;
    assert_ok(triangulate(t, test_work(), &list));
    return list;
}

static void check_bound(const triangulation *t)
{
    assert_between(true_error(t->tile, t->heights, triangles_of(t)), 0, t->error_m + ROUNDING_M);
}

TEST(the_bound_is_true_at_every_sample)
{
    for_many_triangulations(check_bound);
}

TEST(a_lone_spike_is_kept_wherever_it_is)
{
    rect tile = {.width = 17, .height = 17};
    float *heights = test_memory(rect_size(tile) + 2 * (size_t)MAX_LANES, sizeof *heights);
    FOR_EACH_SAMPLE (at, tile) {
        heights[at] = 1;
        check_bound(&(triangulation){tile, heights, 0.9f});
        heights[at] = 0;
    }
}

TEST(a_looser_bound_takes_fewer_triangles)
{
    surface s = fill(built_in_world("hills"), random_square(0, 257), SURFACE_HEIGHT);
    size_t before = triangles_of(&(triangulation){s.area, s.height, 0}).count;
    for (size_t e = 0; e < COUNT_OF(errors_m); e++) {
        size_t count = triangles_of(&(triangulation){s.area, s.height, errors_m[e]}).count;
        assert_between((double)count, 1, (double)before - 1);
        before = count;
    }
}

static void check_instruction_sets(const triangulation *t)
{
    triangle_list best = triangles_of(t);
    for (isa which = ISA_BASELINE; isa_names[which] && isa_supported(which); which++) {
        work other = *test_work(); /* Shares the scratch, and leaves it as it was. */
        triangle_list list;
        other.isa = which;
        assert_ok(triangulate(t, &other, &list));
        assert_int_equal(list.count, best.count);
        assert_memory_equal(list.corners, best.corners, best.count * sizeof *best.corners);
    }
}

TEST(every_instruction_set_picks_the_same_triangles)
{
    for_many_triangulations(check_instruction_sets);
}

static bool is_ground(const triangulation *t, int i, int j)
{
    return MIN(i, j) >= 0 && MAX(i, j) < t->tile.width - 1 && !in_hole(t, i, j);
}

/* Edges run from a sample in one of eight directions, and each holds its length in samples. */
typedef uint16_t edge_fan[3][3];

static int sign(int value)
{
    return (value > 0) - (value < 0);
}

static void note_edge(edge_fan *fans, rect tile, uint32_t from, uint32_t to)
{
    grid_point a = grid_point_at(tile, from), b = grid_point_at(tile, to);
    uint16_t *length = &fans[from][sign(b.j - a.j) + 1][sign(b.i - a.i) + 1];
    assert_int_equal(*length, 0);
    *length = (uint16_t)MAX(abs(b.i - a.i), abs(b.j - a.j));
}

/* An edge has a twin that runs back, or else it is one cell long and has no ground beyond it. */
static void check_edge(const triangulation *t, edge_fan *fans, uint32_t from, uint32_t to)
{
    grid_point a = grid_point_at(t->tile, from), b = grid_point_at(t->tile, to);
    int di = b.i - a.i, dj = b.j - a.j;
    if (fans[to][1 - sign(dj)][1 - sign(di)] == MAX(abs(di), abs(dj)))
        return;
    assert_that(abs(di) + abs(dj) == 1 &&
                    !is_ground(t, MIN(a.i, b.i) - (dj > 0), MIN(a.j, b.j) - (di < 0)),
                "a crack from (%d, %d) to (%d, %d)", a.i, a.j, b.i, b.j);
}

static void check_watertight(const triangulation *t)
{
    triangle_list list = triangles_of(t);
    edge_fan *fans;
    assert_non_null(fans = scratch_alloc(test_work(), rect_size(t->tile) * sizeof *fans));
    memset(fans, 0, rect_size(t->tile) * sizeof *fans);

    int uncovered = 0;
    for (int j = 0; j < t->tile.height; j++)
        for (int i = 0; i < t->tile.width; i++)
            uncovered += 2 * is_ground(t, i, j);
    for (const uint32_t *c = list.corners; c < list.corners + list.count; c += 3) {
        int area = twice_area(grid_point_at(t->tile, c[0]), grid_point_at(t->tile, c[1]),
                              grid_point_at(t->tile, c[2]));
        assert_true(area > 0);
        uncovered -= area;
        for (int k = 0; k < 3; k++)
            note_edge(fans, t->tile, c[k], c[(k + 1) % 3]);
    }
    assert_int_equal(uncovered, 0);
    for (size_t k = 0; k < list.count; k++)
        check_edge(t, fans, list.corners[k], list.corners[k % 3 == 2 ? k - 2 : k + 1]);
}

TEST(triangles_face_up_meet_edge_to_edge_and_use_every_border_sample)
{
    for_many_triangulations(check_watertight);
}

static void check_with_holes(const triangulation *t)
{
    bool holes[(MAX_TILE_SIZE / CHUNK_CELLS) * (MAX_TILE_SIZE / CHUNK_CELLS)];
    for (size_t k = 0; k < COUNT_OF(holes); k++)
        holes[k] = random_between(0, 3) == 0;
    triangulation holed = {t->tile, t->heights, random_between(0, 7) ? t->error_m : 0, holes};
    check_watertight(&holed);
    check_bound(&holed);
}

TEST(holes_are_left_out_and_rimmed_by_every_sample)
{
    for_many_triangulations(check_with_holes);
}

TEST(no_skirt_hangs_from_a_hole)
{
    const world *wd = world_of("{'tile_size': 64}");
    mesh m = mesh_of(wd, world_tile(wd, 0, 0, 0),
                     (tile_mesh_options){1, .holes = (bool[]){true, false, false, true}});
    assert_int_equal(m.index_count - m.surface_index_count, 4 * CHUNK_CELLS * 6);
    for (const uint32_t *c = m.indices + m.surface_index_count; c < m.indices + m.index_count;
         c++) {
        const float *at = m.vertices[*c].position;
        assert_true((at[0] - CHUNK_CELLS) * (at[2] - CHUNK_CELLS) <= 0);
    }
}

TEST(no_error_gives_every_cell_split_from_north_east_to_south_west)
{
    surface s = fill(built_in_world("alpine"), random_square(0, 65), SURFACE_HEIGHT);
    triangulation t = {s.area, s.height, 0};
    triangle_list list = triangles_of(&t);
    check_watertight(&t);
    assert_int_equal(list.count, 6 * 64 * 64);
    for (size_t k = 0; k < list.count; k++) {
        grid_point a = grid_point_at(s.area, list.corners[k]);
        grid_point b = grid_point_at(s.area, list.corners[k % 3 == 2 ? k - 2 : k + 1]);
        assert_between((b.i - a.i) * (b.j - a.j), -1, 0);
    }
}

/* Skirts. */

#define SKIRTED_CELLS 32

/* The top and the hem of a mesh, at each sample of one side. */
typedef struct {
    float top[SKIRTED_CELLS + 1], hem[SKIRTED_CELLS + 1];
} curtain;

/* The side lies across `axis`, 0 or 2, at the tile's near or far end. */
static curtain curtain_of(const world *wd, rect tile, int axis, bool far)
{
    work_reset(test_work());
    float spacing_m = (float)world_spacing(wd, tile.lod);
    mesh m = mesh_of(wd, tile, (tile_mesh_options){spacing_m / 4});
    curtain c;
    for (int k = 0; k <= SKIRTED_CELLS; k++)
        c.top[k] = -INFINITY, c.hem[k] = INFINITY;
    for (const mesh_vertex *v = m.vertices; v < m.vertices + m.vertex_count; v++) {
        long k = lroundf(v->position[2 - axis] / spacing_m);
        if (v->position[axis] == (far ? m.side_m : 0)) {
            c.top[k] = MAX(c.top[k], v->position[1]);
            c.hem[k] = MIN(c.hem[k], v->position[1]);
        }
    }
    return c;
}

static float halfway(const float *coarse, int fine_sample)
{
    return (coarse[fine_sample / 2] + coarse[(fine_sample + 1) / 2]) / 2;
}

/* Against both of the finer tiles beyond one side. Whichever is higher must reach the other. */
static void check_skirts(const world *wd, rect tile, int axis, bool far)
{
    curtain coarse = curtain_of(wd, tile, axis, far);
    for (int half = 0; half < 2; half++) {
        int beyond = (far ? 2 : -1) * SKIRTED_CELLS, along = half * SKIRTED_CELLS;
        rect neighbour = {tile.lod - 1, 2 * tile.x + (axis ? along : beyond),
                          2 * tile.z + (axis ? beyond : along), tile.width, tile.height};
        curtain fine = curtain_of(wd, neighbour, axis, !far);
        for (int k = 0; k <= SKIRTED_CELLS; k++) {
            float gap_m = MAX(fine.hem[k] - halfway(coarse.top, along + k),
                              halfway(coarse.hem, along + k) - fine.top[k]);
            assert_that(gap_m <= 0, "a gap of %g m beside lod %d", gap_m, tile.lod);
        }
    }
}

static rect steepest_tile_near(place p, int lod)
{
    work_reset(test_work());
    surface s = fill(p.world, tile_near(p, lod, MAX_TILE_SIZE), SURFACE_NORMALS);
    size_t steepest = 0;
    FOR_EACH_SAMPLE (at, s.area)
        if (s.normal[1][at] < s.normal[1][steepest])
            steepest = at;
    grid_point at = grid_point_at(s.area, (uint32_t)steepest);
    return (rect){lod, s.area.x + at.i, s.area.z + at.j, SKIRTED_CELLS + 1, SKIRTED_CELLS + 1};
}

TEST(skirts_close_the_gap_to_the_next_lod_on_the_steepest_ground)
{
    const char *const steep[] = {"alpine", "canyons"};
    for (int number = 0; number < PLACES; number++) {
        place p = land_place(built_in_world(steep[number % 2]), number);
        for (int lod = 1; lod <= 10; lod++) {
            rect tile = steepest_tile_near(p, lod);
            for (int side = 0; side < 4; side++)
                check_skirts(p.world, tile, side & 2, side & 1);
        }
    }
}

TEST(skirts_end_a_spacing_below_the_range)
{
    const world *wd = world_of("{'tile_size': 32, 'range': [-40, 40], 'layers': "
                               "[{'type': 'noise', 'wavelength': 16, 'amplitude': 200}]}");
    mesh m = mesh_of(wd, world_tile(wd, 1, 0, 0), (tile_mesh_options){1});
    float lowest_m = INFINITY;
    for (size_t k = 0; k < m.vertex_count; k++)
        lowest_m = MIN(lowest_m, m.vertices[k].position[1]);
    assert_near(lowest_m, -42, 0);
}
