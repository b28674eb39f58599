/* tests/unit/image_rivers_test.c: the `rivers` layer, over pictures whose rivers are known. */
#include "core/base/hash.h"
#include "core/layers/stack.h"
#include "tests/unit/pngs.h"
#include "tests/unit/river_checks.h"

#define SIDE 129
#define PIXEL_M 16
#define LAST_M ((SIDE - 1) * PIXEL_M)
#define WHITE_M 1024

typedef double terrain(double x, double z);

static terrain *drawn;

static unsigned drawn_pixel(int i, int j, int channel)
{
    (void)channel;
    return (unsigned)lround(fmax(0, drawn(i * PIXEL_M, j * PIXEL_M)) * 65535 / WHITE_M);
}

/* `rest` is the JSON of the layers over the image. */
static const world *world_over(terrain *ground, const char *rest)
{
    drawn = ground;
    return world_of("{'layers': [{'type': 'image', 'image': '%s', 'pixel_size': %d, 'max': %d}%s]}",
                    png_data_uri((png_plan){SIDE, SIDE, PNG_COLOR_TYPE_GRAY, 16, drawn_pixel}),
                    PIXEL_M, WHITE_M, rest);
}

#define RIVERS ", {'type': 'rivers', 'river_width': 100}"

static double floor_x(double z)
{
    return 1000 + 200 * sin(z / 250);
}

/* It winds down to the north edge. */
static double valley(double x, double z)
{
    return 100 + 0.05 * z + 0.3 * hypot(x - floor_x(z), 20);
}

static double dammed_valley(double x, double z)
{
    return valley(x, z) + fmax(0, 12 - fabs(z - 800) / 3);
}

static double valley_with_basin(double x, double z)
{
    return valley(x, z) - fmax(0, 90 - hypot(x - floor_x(1000), z - 1000) / 3);
}

/* As a survey shows it: level, and with the moat that resampling leaves. */
static double valley_with_lake(double x, double z)
{
    double ground = valley_with_basin(x, z);
    return z < 790 || ground > 146 ? ground : ground > 142 ? 139 : 140;
}

static double valley_to_the_sea(double x, double z)
{
    return valley(x, z) - 145;
}

static double rough_hills(double x, double z)
{
    return 60 + 0.1 * z + 50 * sin(x / 130 + sin(z / 170)) * sin(z / 190) +
           6 * hash_unit(hash_cell(1, (int64_t)x, (int64_t)z), 0) - 0.04 * x;
}

static double terraces(double x, double z)
{
    return 4 * floor((100 + 0.01 * z + 0.04 * fabs(x - floor_x(z))) / 4);
}

static double plain(double x, double z)
{
    return 50 + 0 * x * z;
}

/* The samples of lod 3 are half a pixel apart, and one tile holds the picture. */
static river_lines all_lines(const world *wd)
{
    work_reset(test_work());
    return lines_of(wd, (rect){3, -1, -1, 259, 259});
}

static surface sample_at(const world *wd, double x, double z)
{
    return fill(wd, (rect){0, llround(x), llround(z), 1, 1}, SURFACE_WATER);
}

/* The last point of the widest river. */
static const river_point *main_mouth(const river_lines *lines)
{
    const river_point *widest = lines->points;
    assert_true(lines->count > 0);
    for (const river_point *p = lines->points; p < lines->points + lines->count; p++)
        widest = p->ends_line && p->width >= widest->width ? p : widest;
    return widest;
}

TEST(a_river_lies_on_its_valleys_floor_and_leaves_by_the_edge)
{
    river_lines lines = all_lines(world_over(valley, RIVERS));
    const river_point *mouth = main_mouth(&lines), *p = mouth;
    assert_true(mouth->end == WATER_LEAVES_IMAGE && mouth->z == 0);

    for (p -= 2; p->z < 1500; p--) {
        assert_true(p->river == mouth->river);
        assert_near(p->x, floor_x(p->z), PIXEL_M / 3.0);
        assert_between(valley(p->x, p->z) - p->level, 0, 1);
    }
}

TEST(a_river_cuts_through_a_small_dam_and_makes_no_lake)
{
    const world *wd = world_over(dammed_valley, RIVERS);
    river_lines lines = all_lines(wd);
    const river_point *p = main_mouth(&lines);
    while (p->z < 795)
        p--;
    assert_between(sample_at(wd, p->x, p->z).water[0], 140, valley(floor_x(840), 840));
    assert_true(isnan(sample_at(wd, floor_x(850) + 25, 850).water[0]));
}

TEST(a_large_hollow_fills_to_its_sill_unless_the_recipe_wants_no_lakes)
{
    const world *wd = world_over(valley_with_basin, RIVERS);
    float level = sample_at(wd, floor_x(1000), 1000).water[0];
    assert_between(level, 140, 146);
    for (int x = 600; x < 1200; x += 7) {
        surface s = sample_at(wd, x, 1000);
        double ground = valley_with_basin(x, 1000);
        if (fabs(ground - level) > 2)
            assert_true(ground < level ? s.water[0] == level : isnan(s.water[0]));
    }
    const world *drained = world_over(valley_with_basin, ", {'type': 'rivers', 'lakes': 0}");
    assert_true(!(sample_at(drained, floor_x(1000) + 60, 1000).water[0] > 120));
}

TEST(a_surveyed_lake_keeps_its_level_and_gets_a_bed)
{
    surface s = sample_at(world_over(valley_with_lake, RIVERS), floor_x(1000), 1000);
    assert_near(s.water[0], 140, 0.02);
    assert_between(s.height[0], 100, 137);
}

TEST(a_plain_at_sea_level_is_the_sea)
{
    const world *wd = world_over(valley_to_the_sea, RIVERS);
    surface offshore = sample_at(wd, floor_x(100) + 30, 100);
    assert_true(offshore.water[0] == 0 && offshore.height[0] < -1);

    river_lines lines = all_lines(wd);
    const river_point *mouth = main_mouth(&lines);
    assert_true(mouth->end == WATER_JOINS_SEA && mouth->level == 0);
    assert_near(mouth->z, 780, 2 * PIXEL_M);
}

TEST(terraces_and_plains_have_rivers_but_no_lakes)
{
    terrain *const grounds[] = {terraces, plain};
    for (size_t k = 0; k < COUNT_OF(grounds); k++) {
        const world *wd = world_over(grounds[k], RIVERS);
        water_list waters;
        assert_true(all_lines(wd).count > 0);
        assert_ok(
            stack_waters((layer_stack){wd, 2}, test_work(), (rect){3, 0, 0, 257, 257}, &waters));
        for (size_t n = 0; n < waters.count; n++)
            assert_true(waters.points[n].role != WATER_LAKE);
    }
}

static bool passes_through(const river_lines *lines, const river_point *mouth)
{
    for (const river_point *p = lines->points; p < lines->points + lines->count; p++)
        if (p->river != mouth->river && !p->ends_line && p->x == mouth->x && p->z == mouth->z)
            return p->level == mouth->level;
    return false;
}

static void check_mouth(const world *wd, const river_lines *lines, const river_point *p)
{
    if (p->end == WATER_JOINS)
        assert_true(passes_through(lines, p));
    else if (p->end == WATER_LEAVES_IMAGE)
        assert_true(fmin(p->x, p->z) == 0 || fmax(p->x, p->z) == LAST_M);
    else
        assert_near(sample_at(wd, p->x, p->z).water[0], p->end == WATER_JOINS_SEA ? 0 : p->level,
                    0.1);
    assert_true(p->end != WATER_GOES_ON);
}

static const char *const stacks[] = {
    RIVERS,
    ", {'type': 'noise', 'wavelength': 40, 'amplitude': 3}, {'type': 'erosion', 'largest': 50},"
    "  {'type': 'curve', 'curve': [[0, 0], [100, 60], [1024, 2000]]}" RIVERS,
    RIVERS ", {'type': 'noise', 'wavelength': 30, 'amplitude': 9}, {'type': 'erosion'}",
};

TEST(rivers_never_rise_are_wet_and_end_where_they_say)
{
    for (size_t k = 0; k < COUNT_OF(stacks); k++) {
        const world *wd = world_over(rough_hills, stacks[k]);
        river_lines lines = all_lines(wd);
        unsigned ends = 0;
        for (const river_point *p = lines.points; p < lines.points + lines.count; p++) {
            size_t saved = scratch_save(test_work());
            if (p->ends_line)
                check_mouth(wd, &lines, p);
            else
                assert_between(p[1].level, -INFINITY, p->level);
            assert_near(sample_at(wd, p->x, p->z).water[0], p->level, 1);
            ends |= (unsigned)p->ends_line << p->end;
            scratch_restore(test_work(), saved);
        }
        assert_int_equal(ends, 1 << WATER_JOINS | 1 << WATER_JOINS_LAKE | 1 << WATER_JOINS_SEA |
                                   1 << WATER_LEAVES_IMAGE);
    }
}

TEST(water_keeps_to_its_banks_and_any_rectangle_has_the_same_bits)
{
    for (size_t k = 0; k < COUNT_OF(stacks); k++) {
        const world *wd = world_over(rough_hills, stacks[k]);
        for (int n = 0; n < 40; n++) {
            rect area = {n % 8, .width = 150, .height = 150};
            area.x = random_between(-100, LAST_M >> area.lod);
            area.z = random_between(-100, LAST_M >> area.lod);
            work_reset(test_work());
            surface whole = fill(wd, area, SURFACE_TRAITS);
            surface part =
                fill(wd, (rect){area.lod, area.x + 3 * n, area.z + 70, 1 + n, 9}, SURFACE_TRAITS);
            assert_between(greatest_overhang(&whole), 0, 0.3);
            assert_surfaces_agree(&whole, &part);
        }
    }
}

TEST(ground_away_from_water_keeps_its_heights_and_lies_above_the_water_table)
{
    const world *wd = world_over(rough_hills, RIVERS);
    rect area = {2, 0, 0, 512, 512};
    land with, without;
    assert_ok(land_create(&with, wd, test_work(), area, true));
    assert_ok(land_create(&without, wd, test_work(), area, false));
    assert_ok(stack_fill((layer_stack){wd, 2}, test_work(), &with));
    assert_ok(stack_fill((layer_stack){wd, 1}, test_work(), &without));
    surface cut = fill(wd, area, SURFACE_WATER);

    int dry = 0, kept = 0, high = 0;
    FOR_EACH_SAMPLE (at, area) {
        if (!isnan(cut.water[at]))
            continue;
        dry++;
        kept += cut.height[at] == without.height[at];
        high += with.height[at] > with.water_table[at] + 5;
        assert_true(with.water_table[at] <= with.height[at] || with.channel[at] == 1);
    }
    assert_between(kept, 0.9 * dry, dry);
    assert_between(high, 0.5 * dry, dry);

    river_lines lines = lines_of(wd, rect_grown(area, -2));
    for (const river_point *p = lines.points; p < lines.points + lines.count; p++) {
        size_t at = rect_index(area, llround(p->x / 4), llround(p->z / 4));
        assert_near(with.channel[at], 1, 0);
        assert_near(with.water_table[at], p->level, 3);
    }
}

TEST(every_seed_has_the_same_rivers_and_its_own_detail)
{
    const world *wd = world_over(rough_hills, stacks[1]), *other = with_seed(wd, 99);
    river_point mouth = *main_mouth((river_lines[]){all_lines(wd)});
    assert_true(main_mouth((river_lines[]){all_lines(other)})->river == mouth.river);
    assert_true(sample_at(wd, mouth.x, mouth.z).height[0] ==
                sample_at(other, mouth.x, mouth.z).height[0]);
    assert_true(height_at(wd, 0, 1000, 1700) != height_at(other, 0, 1000, 1700));
}

static const shared_item *solution_of(double lakes, const char *objects)
{
    drawn = valley;
    return recipe_of("{'layers': [{'type': 'image', 'image': '%s'}, {'type': 'rivers', 'lakes': "
                     "%g}], 'objects': [%s]}",
                     png_data_uri((png_plan){SIDE, SIDE, PNG_COLOR_TYPE_GRAY, 16, drawn_pixel}),
                     lakes, objects)
        ->shares->item;
}

TEST(recipes_that_differ_only_above_the_rivers_share_one_solution)
{
    const shared_item *first = solution_of(0.3, "");
    assert_true(first == solution_of(0.3, "{'kind': 'oak', 'per_hectare': 1}"));
    assert_true(first != solution_of(0.4, ""));
}

TEST(rivers_need_an_image_that_ignores_the_seed_and_no_other_rivers)
{
    drawn = plain;
    const char *uri = png_data_uri((png_plan){2, 2, PNG_COLOR_TYPE_GRAY, 16, drawn_pixel});
    assert_refused("{'layers': [{'type': 'noise'}, {'type': 'rivers'}]}",
                   "layers[1]: 'rivers' finds the rivers of an 'image' layer, but there is none");
    assert_refused("{'layers': [{'type': 'drainage'}, {'type': 'rivers'}]}",
                   "lies over 'drainage', which has rivers already");
    assert_non_null(strstr(
        refusal_of(
            "{'layers': [{'type': 'image', 'image': '%s', 'offset': 'seed'}, {'type': 'rivers'}]}",
            uri),
        "same rivers for every seed"));
    assert_non_null(strstr(refusal_of("{'layers': [{'type': 'image', 'image': '%s'}, {'type': "
                                      "'rivers'}, {'type': 'rivers'}]}",
                                      uri),
                           "layers[2]: 'rivers' lies over 'rivers'"));
}
