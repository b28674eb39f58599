/* A recipe with its images, and a little of the ground of one that is accepted. */
#include "core/surface/surface.h"
#include "tests/fuzz/fuzz.h"

static void check_ground(const loaded_recipe *r, int lod)
{
    world wd = recipe_world(r, "1");
    surface s;
    if (surface_fill(&wd, fuzz_work(), (rect){lod, -1, 0, 3, 1}, SURFACE_COLOR, &s) != STATUS_OK)
        return;
    for (int i = 0; i < s.area.width; i++)
        require(s.height[i] >= r->recipe.range.min && s.height[i] <= r->recipe.range.max,
                "heights lie within the range");
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    loaded_recipe *r;
    problem p = {0};
    status st = recipe_from_text(bytes, size, &r, &p);
    require_verdict(st, &p);
    if (st == STATUS_OK) {
        check_ground(r, (int)(size % (MAX_LOD + 1)));
        recipe_release(r);
    }
    return 0;
}
