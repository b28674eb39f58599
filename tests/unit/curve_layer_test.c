/* tests/unit/curve_layer_test.c: the `curve` layer. */
#include "tests/unit/river_checks.h"

#define TERRACE "{'type': 'curve', 'curve': [[-20, -5], [0, 0], [10, 30], [20, 30], [40, 90]]}"
#define CURVE(points) "{'layers': [{'type': 'curve', 'curve': " points "}]}"

static float terraced(double height)
{
    return height_at(world_of("{'layers': [{'type': 'noise', 'amplitude': 0, 'base': %g}, " TERRACE
                              "]}",
                              height),
                     0, 3, -4);
}

TEST(heights_pass_through_the_points_and_stay_level_beyond_them)
{
    static const double cases[][2] = {{-500, -5}, {-20, -5}, {0, 0},   {10, 30},
                                      {15, 30},   {20, 30},  {40, 90}, {500, 90}};
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        assert_near(terraced(cases[k][0]), cases[k][1], 1e-4);
}

TEST(heights_keep_their_order_and_make_no_step)
{
    for (int quarters = -100; quarters < 180; quarters++)
        assert_between(terraced((quarters + 1) / 4.0) - terraced(quarters / 4.0), 0, 1.25);
}

TEST(rivers_move_with_the_ground)
{
    const world *wd = world_of("{'layers': [{'type': 'drainage'}, {'type': 'curve', 'curve': "
                               "[[-300, -100], [0, 0], [100, 40], [150, 160], [4000, 900]]}]}");
    place p = land_place(wd, 1);
    assert_rivers_lie_in_beds(p);
    assert_between(follow_to_its_end(p.world, river_near(p)), 1, 1e6);
}

TEST(a_curve_needs_two_points_in_order_and_must_not_fall)
{
    assert_refused("{'layers': [{'type': 'curve'}]}", "layers[0]: curve is missing");
    assert_refused(CURVE("[[0, 0]]"), "curve has one point, but needs two or more");
    assert_refused(CURVE("[[5, 0], [5, 1]]"), "curve[1] starts at 5, but must start above the 5");
    assert_refused(CURVE("[[0, 0], [1, 9], [2, 8]]"),
                   "curve[2] gives 8, but must not give less than the 9 before it");
}

TEST(over_rivers_a_curve_must_keep_the_sea_where_it_is)
{
    assert_refused("{'sea_level': 7, 'layers': [{'type': 'drainage'}, " TERRACE "]}",
                   "a curve layer must have the point [7, 7]");
    assert_true(world_of("{'layers': [{'type': 'drainage'}, " TERRACE "]}")->recipe->has_rivers);
}

TEST(rounding_does_not_leave_a_range_that_the_curve_just_fills)
{
    const world *wd =
        world_of("{'range': [-0.7, 100.1], 'layers': [{'type': 'noise'},"
                 " {'type': 'curve', 'curve': [[-3, -0.7], [0, 13.3], [7, 100.1]]}]}");
    surface s = fill(wd, world_tile(wd, 4, 0, 0), SURFACE_HEIGHT);
    FOR_EACH_SAMPLE (at, s.area)
        assert_between(s.height[at], wd->recipe->range.min, wd->recipe->range.max);
}
