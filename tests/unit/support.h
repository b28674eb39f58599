/* tests/unit/support.h: worlds for tests. Whatever these return lasts until the test ends.
 *
 * Recipes are given as for printf, and with ' for ", to be readable inside C. */
#pragma once
#include "config/recipe_loading.h"
#include "core/base/embedded.h"
#include "core/surface/surface.h"
#include "tests/unit/harness.h"

#define PRINTF_LIKE __attribute__((format(printf, 1, 2)))

/* These fail the test if the recipe is refused. */
PRINTF_LIKE const loaded_recipe *recipe_of(const char *json, ...);
PRINTF_LIKE const world *world_of(const char *json, ...);
const world *world_from_file(const char *path);
const world *built_in_world(const char *name); /* "hills" or "hills.json" */

/* The message, with ' for ". Fails the test unless the recipe is refused as invalid. */
PRINTF_LIKE const char *refusal_of(const char *json, ...);

/* Fails the test unless the recipe is refused with a message that holds these words. */
void assert_refused(const char *json, const char *words);

const world *with_seed(const world *wd, uint64_t seed);

/* On the best instruction set. */
work *test_work(void);

/* The planes are in test_work's scratch: in a long loop, call work_reset(test_work()). */
surface fill(const world *wd, rect area, surface_stage last);

/* One sample, leaving the scratch as it was. */
float height_at(const world *wd, int lod, int64_t i, int64_t j);

/* Every plane that both have is equal to the bit, wherever they overlap, which they must. */
void assert_surfaces_agree(const surface *a, const surface *b);

/* Visits the plane index of every sample of an area. */
#define FOR_EACH_SAMPLE(at, area)                                            \
    for (size_t row_ = 0; row_ < rect_size(area); row_ += rect_stride(area)) \
        for (size_t at = row_; at < row_ + (size_t)(area).width; at++)

/* Both ends included. Each test has the same sequence, whichever others ran. */
int64_t random_between(int64_t low, int64_t high);

/* A square within a million lod-0 samples of the origin. */
rect random_square(int lod, int side);

/* A seed and a place with land around it: near the origin, at negative positions, or 10^9 m out. */
typedef struct {
    const world *world;
    double x_m, z_m;
} place;

#define PLACES 6
place land_place(const world *wd, int number);
