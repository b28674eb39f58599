/* The density, its noise, and the caves and overhangs that it holds. */
#include <string.h>

#include "core/noise/noise.h"
#include "core/objects/settle.h"
#include "core/volume/spans.h"
#include "tests/unit/measures.h"
#include "tests/unit/solids.h"

static box box_at_ground(place p, int lod, int side, int layers)
{
    double spacing_m = world_spacing(p.world, lod);
    rect area = {lod, floor_int(p.x_m / spacing_m), floor_int(p.z_m / spacing_m), side, side};
    return (box){area,
                 floor_int(height_at(p.world, lod, area.x, area.z) / spacing_m) - layers * 3 / 4,
                 layers};
}

TEST(density_is_the_same_for_any_box_on_every_instruction_set)
{
    const world *caverns = built_in_world("caverns");
    for (int round = 0; round < 4 * PLACES; round++) {
        place p = land_place(caverns, round % PLACES);
        box whole = box_at_ground(p, round / PLACES, 90, 70);
        work_reset(test_work());
        const float *expected = density_over(p.world, whole);

        for (int k = 0; k < 9; k++) {
            box part = {{whole.area.lod, whole.area.x + random_between(0, 50),
                         whole.area.z + random_between(0, 50), (int)random_between(1, 40),
                         (int)random_between(1, 40)},
                        whole.y + random_between(0, 50),
                        (int)random_between(1, 20)};
            test_work()->isa = isa_supported(k % 3) ? (isa)(k % 3) : ISA_BASELINE;
            const float *found = density_over(p.world, part);
            FOR_EACH_ROW (y, z, part)
                assert_memory_equal(found + box_index(part, part.area.x, y, z),
                                    expected + box_index(whole, part.area.x, y, z),
                                    (size_t)part.area.width * sizeof *found);
        }
    }
}

static float *noise_over(const noise *n, box samples)
{
    float *values = scratch_alloc(test_work(), box_size(samples) * sizeof *values);
    assert_ok(noise_fill_box(n, 7, 1, 1, samples, test_work(), values));
    return values;
}

TEST(solid_noise_stays_in_bounds_and_uses_them)
{
    statistics all = {0};
    for (int round = 0; round < 20; round++) {
        box samples = {random_square(0, 64), random_between(-9999, 9999), 64};
        work_reset(test_work());
        rect stacked = {.width = 64, .height = 64 * 64};
        statistics s = measure_plane(stacked, noise_over(&(noise){3.7f, 1, 1, 1, 2}, samples));
        all = (statistics){MIN(all.min, s.min), MAX(all.max, s.max)};
        assert_near(s.mean, 0, 0.01);
    }
    assert_between(all.min, -1, -0.7);
    assert_between(all.max, 0.7, 1);
}

/* A slice across the axis that `context` points to: 0 for x, 1 for y, 2 for z. */
static bool slice_noise(const void *context, rect area, float *plane)
{
    int axis = *(const int *)context, side = area.width;
    box slice = {{0, area.x, area.z, axis == 0 ? 1 : side, axis == 2 ? 1 : side},
                 random_between(-9999, 9999),
                 axis == 1 ? 1 : side};
    work_reset(test_work());
    const float *values = noise_over(&(noise){40, 1, 3, 0.45f, 2}, slice);
    int k = 0;
    FOR_EACH_CELL (x, y, z, slice) {
        plane[rect_index(area, area.x + k % side, area.z + k / side)] =
            values[box_index(slice, x, y, z)];
        k++;
    }
    return true;
}

TEST(solid_noise_has_no_grain_in_any_plane)
{
    for (int axis = 0; axis < 3; axis++)
        assert_between(measure_grain_of(slice_noise, &axis, 0), 0, 0.1);
}

enum { MAZE_SIDE = 1280, MAZE_MARGIN = 416, PATCH = 32, MAX_ROOMS = 6 };

/* A stretch of air in one column of samples. */
typedef struct {
    float floor, roof;
    bool reached;
} room;

/* The open air comes first, and then what lies under it. */
typedef room room_column[MAX_ROOMS];

static void find_rooms(box samples, const float *density, int64_t x, int64_t z, room *rooms)
{
    float roof = INFINITY;
    for (int64_t y = samples.y + samples.layers - 2, count = 0; y >= samples.y && count < MAX_ROOMS;
         y--) {
        float below = density[box_index(samples, x, y, z)],
              above = density[box_index(samples, x, y + 1, z)];
        if (below > 0 && above <= 0)
            rooms[count++] = (room){(float)y + below / (below - above), roof};
        else if (below <= 0 && above > 0)
            roof = (float)y + below / (below - above);
    }
}

static void survey_rooms(const world *wd, rect area, room_column *maze)
{
    memset(maze, 0, rect_size(area) * sizeof *maze);
    for (int j = 0; j < area.height; j += PATCH)
        for (int i = 0; i < area.width; i += PATCH) {
            rect patch = {0, area.x + i, area.z + j, PATCH, PATCH};
            terrain_columns c;
            work_reset(test_work());
            assert_ok(columns_survey(wd, test_work(), patch, &c));
            column_spans spans;
            DISPATCH(test_work()->isa, columns_find_spans)(&c, patch, &spans);
            interval span = spans.ground;
            for (int k = 0; k < c.cave_levels; k++)
                span.min = MIN(span.min, spans.caves[k].air.min);
            box samples = {patch, floor_int(span.min) - 1, (int)(span.max - span.min) + 4};
            const float *density = density_over(wd, samples);
            FOR_EACH_CELL (x, y, z, box_of(patch))
                find_rooms(samples, density, x, z, maze[rect_index(area, x, z)]);
        }
}

static bool can_step(const room *from, const room *to)
{
    return fabsf(from->floor - to->floor) <= 1 &&
           MIN(from->roof, to->roof) - MAX(from->floor, to->floor) >= 2;
}

static void walk_from_open_air(room_column *maze)
{
    const int columns = MAZE_SIDE * MAZE_SIDE;
    int *pending = test_memory((size_t)columns * MAX_ROOMS, sizeof *pending), count = 0;
    for (int at = 0; at < columns; at++)
        pending[count++] = at * MAX_ROOMS, maze[at][0].reached = true;

    while (count--) {
        int at = pending[count] / MAX_ROOMS, i = at % MAZE_SIDE;
        const room *from = &maze[at][pending[count] % MAX_ROOMS];
        const int ways[] = {i > 0 ? at - 1 : -1, i < MAZE_SIDE - 1 ? at + 1 : -1, at - MAZE_SIDE,
                            at + MAZE_SIDE};
        for (const int *to = ways; to < ways + COUNT_OF(ways); to++)
            for (int k = 1; k < MAX_ROOMS && *to >= 0 && *to < columns; k++)
                if (!maze[*to][k].reached && can_step(from, &maze[*to][k]))
                    pending[count++] = *to * MAX_ROOMS + k, maze[*to][k].reached = true;
    }
}

TEST(caves_can_be_walked_from_the_open_air)
{
    const world *caverns = built_in_world("caverns");
    room_column *maze = test_memory((size_t)MAZE_SIDE * MAZE_SIDE, sizeof *maze);
    for (int number = 0; number < 3; number++) {
        place p = land_place(caverns, number);
        survey_rooms(p.world, box_at_ground(p, 0, MAZE_SIDE, 1).area, maze);
        walk_from_open_air(maze);

        /* Near the border, the way in may lie outside. */
        double deep = 0, reached = 0;
        FOR_EACH_CELL (x, y, z,
                       box_of(rect_grown((rect){0, 0, 0, MAZE_SIDE, MAZE_SIDE}, -MAZE_MARGIN))) {
            const room *rooms = maze[z * MAZE_SIDE + x];
            for (const room *r = rooms + 1; r < rooms + MAX_ROOMS; r++)
                if (can_step(r, r) && r->floor < rooms->floor - 12)
                    deep++, reached += r->reached;
        }
        assert_between(deep, 2000, 100000);
        assert_between(reached / deep, 0.95, 1);
    }
}

TEST(overhangs_put_rock_over_air_on_cliffs_and_leave_gentle_ground_alone)
{
    const char *cliffs = "{'overhangs': {}, 'layers': [{'type': 'noise', 'wavelength': 150, "
                         "'amplitude': %d, 'octaves': 1}]}";
    const rect area = {0, -128, -128, 256, 256};
    room_column *maze = test_memory(rect_size(area), sizeof *maze);
    for (int amplitude = 20; amplitude <= 200; amplitude *= 10) {
        survey_rooms(world_of(cliffs, amplitude), area, maze);
        double sheltered = 0;
        FOR_EACH_SAMPLE (at, area)
            sheltered += can_step(&maze[at][1], &maze[at][1]);
        assert_between(sheltered / (256 * 256), amplitude > 20 ? 0.02 : 0,
                       amplitude > 20 ? 0.5 : 0);
    }
}

TEST(objects_stand_on_the_volume_and_not_over_its_mouths)
{
    const world *caverns = built_in_world("caverns");
    size_t dropped = 0, kept = 0;
    for (int number = 0; number < PLACES; number++) {
        place p = land_place(caverns, number);
        rect tile = world_tile(p.world, 0, floor_int(p.x_m / 256), floor_int(p.z_m / 256));
        object_list list;
        work_reset(test_work());
        assert_ok(objects_of_tile(p.world, test_work(), tile, &list));
        size_t placed = list.count;
        assert_ok(objects_settle(p.world, test_work(), tile, &list));
        dropped += placed - list.count, kept += list.count;

        for (const object *o = list.items; o < list.items + list.count; o++) {
            box foot = {rect_between(0, floor_int(o->x), floor_int(o->z), floor_int(o->x) + 1,
                                     floor_int(o->z) + 1),
                        floor_int(o->y), 1};
            const float *density = density_over(p.world, foot),
                        *height = fill(p.world, foot.area, SURFACE_HEIGHT).height;
            FOR_EACH_SAMPLE (at, foot.area)
                assert_near(density[at], height[at] - (float)foot.y, 1e-4);
        }
    }
    assert_between((double)dropped, 1, (double)kept / 2);
}
