/* tests/unit/landforms_test.c: the forms that `landscape` and `runoff` promise are there. */
#include "core/surface/ground.h"
#include "tests/unit/measures.h"

#define RANGE "{'type': 'landscape', 'mountains': 1, 'land': 0.98"

static const rect window = {6, 0, 0, 600, 600};

static surface ground_of(const world *wd, rect area, surface_stage last)
{
    work_reset(test_work());
    return fill(wd, area, last);
}

static float slope_at(const surface *s, size_t at)
{
    return sqrtf(1 - s->normal[1][at] * s->normal[1][at]) / s->normal[1][at];
}

/* The share of land that is nearly level. */
static double floors_with(const char *keys)
{
    surface s = ground_of(world_of("{'layers': [" RANGE ", 'lakes': 0, %s}]}", keys),
                          (rect){7, 0, 0, 400, 400}, SURFACE_NORMALS);
    double level = 0;
    FOR_EACH_SAMPLE (at, s.area)
        level += s.normal[1][at] > 0.995f;
    return level / (400 * 400);
}

TEST(glaciers_leave_troughs_with_level_floors)
{
    assert_between(floors_with("'glaciers': 1"), 1.5 * floors_with("'glaciers': 0"), 1);
}

/* Counts gentle places that walls enclose on most sides, within about a kilometre. */
static int bowls_in(const world *wd)
{
    static const int ways[8][2] = {{16, 0},  {11, 11},   {0, 16},  {-11, 11},
                                   {-16, 0}, {-11, -11}, {0, -16}, {11, -11}};
    surface s = ground_of(wd, window, SURFACE_NORMALS);
    int bowls = 0;
    for (int j = 16; j < window.height - 16; j++)
        for (int i = 16; i < window.width - 16; i++) {
            size_t at = rect_index(window, i, j);
            int walls = 0;
            for (int k = 0; k < 8; k++) {
                size_t wall = rect_index(window, i + ways[k][0], j + ways[k][1]);
                walls += s.height[wall] > s.height[at] + 150 && slope_at(&s, wall) > 0.6f;
            }
            bowls += walls >= 6 && slope_at(&s, at) < 0.15f;
        }
    return bowls;
}

TEST(glaciers_leave_cirques)
{
    const char *json = "{'layers': [" RANGE ", 'lakes': 0, 'glaciers': %d}, {'type': 'runoff'}]}";
    int with = bowls_in(world_of(json, 1)), without = bowls_in(world_of(json, 0));
    assert_between(with, MAX(25, 5 * without), INFINITY);
}

/* The slope just beside the highest crests is nearly that of their sides. */
TEST(crests_stay_sharp_at_finer_lods)
{
    surface s = ground_of(world_of("{'layers': [" RANGE "}, {'type': 'runoff'}]}"),
                          (rect){4, 0, 0, 800, 800}, SURFACE_HEIGHT);
    double near = 0, far = 0;
    for (int j = 0; j < s.area.height; j++)
        for (int i = 20; i < s.area.width - 20; i++) {
            const float *h = s.height + rect_index(s.area, i, j);
            if (h[0] > h[-1] && h[0] > h[1] && h[0] > h[-20] + 100 && h[0] > h[20] + 100) {
                near += (2 * h[0] - h[-2] - h[2]) / 2;
                far += (2 * h[0] - h[-20] - h[20]) / 20;
            }
        }
    assert_between(near / far, 0.65, 1.5);
}

static double cliffs_with(const char *keys)
{
    surface s = ground_of(world_of("{'layers': [" RANGE "}, {'type': 'runoff', %s}]}", keys),
                          (rect){5, 0, 0, 700, 700}, SURFACE_NORMALS);
    double cliffs = 0;
    FOR_EACH_SAMPLE (at, s.area)
        cliffs += slope_at(&s, at) > 1.5f;
    return cliffs / (700 * 700);
}

TEST(hard_beds_stand_as_cliffs)
{
    assert_between(cliffs_with("'beds': 0.5"), 3 * cliffs_with("'beds': 0"), 0.05);
}

/* Calls `visit` for the rivers and lakes around the mountains of several seeds. */
typedef void water_visitor(const world *wd, const water_list *waters, size_t k, double *tally);

static void visit_waters(int lod, int side, int seeds, water_visitor *visit, double *tally)
{
    const world *range =
        world_of("{'layers': [" RANGE ", 'glaciers': 1, 'lakes': 0.8}, {'type': 'runoff'}]}");
    for (int seed = 0; seed < seeds; seed++) {
        const world *wd = with_seed(range, (uint64_t)seed);
        water_list waters;
        work_reset(test_work());
        test_work()->budget = WORK_BUDGET;
        assert_ok(ground_waters(wd, test_work(), (rect){lod, 0, 0, side, side}, &waters));
        for (size_t k = 0; k < waters.count; k++) {
            size_t saved = scratch_save(test_work());
            visit(wd, &waters, k, tally);
            scratch_restore(test_work(), saved);
        }
    }
}

/* Tallies steep tributaries, and those that ease off before they join. */
static void visit_mouth(const world *wd, const water_list *waters, size_t k, double *tally)
{
    const water_point *p = waters->points;
    const float *levels = waters->levels;
    size_t top = k;
    (void)wd;
    while (p[k].role == WATER_JOINS && top > 0 && p[top - 1].role == WATER_FLOWS)
        top--;
    double run_m = hypot(p[top].x - p[k].x, p[top].z - p[k].z);
    if (k - top < 4 || levels[top] - levels[k] < 0.25 * run_m)
        return;
    tally[0]++;
    tally[1] += (levels[k - 1] - levels[k]) * (float)(k - top) < 0.8f * (levels[top] - levels[k]);
}

TEST(steep_tributaries_end_on_fans)
{
    double tally[2] = {0};
    visit_waters(3, 4000, 3, visit_mouth, tally);
    assert_between(tally[1], MAX(10, 0.9 * tally[0]), INFINITY);
}

/* Tallies springs, and how far the ground climbs within 24 m on both sides of them. */
static void visit_spring(const world *wd, const water_list *waters, size_t k, double *tally)
{
    const water_point *p = &waters->points[k];
    if (!p->is_spring || p->role != WATER_FLOWS || (k > 0 && p[-1].role == WATER_FLOWS))
        return;
    double x = p[1].x - p->x, z = p[1].z - p->z, scale = 24 / hypot(x, z);
    float left = height_at(wd, 0, llround(p->x - z * scale), llround(p->z + x * scale));
    float right = height_at(wd, 0, llround(p->x + z * scale), llround(p->z - x * scale));
    tally[0]++;
    tally[1] += (left + right) / 2 - waters->levels[k];
}

TEST(a_stream_begins_in_no_trench)
{
    double tally[2] = {0};
    visit_waters(2, 6000, 2, visit_spring, tally);
    assert_between(tally[0], 20, INFINITY);
    assert_between(tally[1] / tally[0], 0, 2.2);
}

/* Tallies the discs of lakes, and those beside which dry ground falls away, as behind a dam. */
static void visit_lake(const world *wd, const water_list *waters, size_t k, double *tally)
{
    const water_point *p = &waters->points[k];
    if (p->role != WATER_LAKE)
        return;
    rect centre = {5, llround(p->x / 32), llround(p->z / 32), 1, 1};
    surface s = fill(wd, rect_grown(centre, (int)p->radius / 32 + 4), SURFACE_WATER);
    size_t stride = rect_stride(s.area);
    const ptrdiff_t ways[] = {3, -3, 3 * (ptrdiff_t)stride, -3 * (ptrdiff_t)stride};
    int drops = 0;
    for (size_t j = 3; j + 3 < (size_t)s.area.height; j++)
        for (size_t at = j * stride + 3; at < j * stride + (size_t)s.area.width - 3; at++)
            for (size_t way = 0; way < COUNT_OF(ways); way++) {
                size_t beside = at + (size_t)ways[way];
                drops += s.water[at] == waters->levels[k] && s.height[at] < s.water[at] - 3 &&
                         isnan(s.water[beside]) && s.height[beside] < s.water[at] - 40;
            }
    tally[0]++;
    tally[1] += drops > 0;
}

TEST(hardly_a_lake_needs_a_dam)
{
    double tally[2] = {0};
    visit_waters(6, 1000, 12, visit_lake, tally);
    assert_between(tally[0], 30000, INFINITY);
    assert_between(tally[1] / tally[0], 0, 0.00035);
}
