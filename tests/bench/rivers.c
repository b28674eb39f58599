/* tests/bench/rivers.c: solving a large image, and what its rivers then add to a tile. */
#include <stdio.h>

#include "config/shared.h"
#include "core/recipe/recipe_compile.h"
#include "tests/bench/race.h"
#include "tests/bench/rows.h"
#include "tests/bench/scene.h"

#define SIDE 4097
#define SOURCE_LOD 5 /* The image is `alpine`, with samples this far apart. */
#define TILES 200

static status scan_alpine(const image_file *file, image_scan *scan)
{
    scene s = scene_open("alpine");
    (void)file;
    REQUIRE(scan_begin(scan, &(image_header){"alpine", SIDE, SIDE, 1, .of_numbers = true}) ==
            STATUS_OK);
    for (int north = 0; north < SIDE; north += 64) {
        rect band = {SOURCE_LOD, 0, north, SIDE, MIN(64, SIDE - north)};
        surface ground;
        work_reset(s.work);
        REQUIRE(surface_fill(&s.world, s.work, band, SURFACE_HEIGHT, &ground) == STATUS_OK);
        for (int j = north; j < north + band.height; j++)
            for (int i = 0; i < SIDE; i++)
                scan_number(scan, (size_t)j * SIDE + (size_t)i,
                            ground.height[rect_index(band, i, j)], false);
    }
    scene_close(&s);
    return STATUS_OK;
}

static double tile_us(const loaded_recipe *r, work *w)
{
    world wd = recipe_world(r, "1");
    double start = clock_us(CLOCK_THREAD_CPUTIME_ID);
    for (int t = 0; t < TILES; t++) {
        work_reset(w);
        REQUIRE(surface_fill(&wd, w, world_tile(&wd, 0, t * 5 / 2, t * 37 % 500), SURFACE_HEIGHT,
                             &(surface){0}) == STATUS_OK);
    }
    return (clock_us(CLOCK_THREAD_CPUTIME_ID) - start) / TILES;
}

void bench_rivers(void)
{
    image_source source = {scan_alpine, .get_shared = shared_get};
    json_t *json =
        json_pack("{s[{ssssss si}]}", "layers", "type", "image", "image", "data:;base64,AAAA",
                  "encoding", "metres", "pixel_size", 1 << SOURCE_LOD);
    loaded_recipe *image, *rivers;
    work *w = work_create(scene_isa());
    REQUIRE(w && recipe_compile(json, &source, &image, &(problem){0}) == STATUS_OK);

    json_array_append_new(json_object_get(json, "layers"), json_pack("{ss}", "type", "rivers"));
    double start = clock_us(CLOCK_THREAD_CPUTIME_ID);
    REQUIRE(recipe_compile(json, &source, &rivers, &(problem){0}) == STATUS_OK);
    printf("\nrivers: solving 4097 by 4097 pixels takes %.1f s, and keeps %.0f MB\n",
           (clock_us(CLOCK_THREAD_CPUTIME_ID) - start) / 1e6,
           (double)shared_bytes(rivers->shares->item) / 1e6);
    printf("  257 by 257 heights of lod 0: %.0f µs, and %.0f µs for the image alone\n",
           tile_us(rivers, w), tile_us(image, w));

    recipe_release(rivers);
    recipe_release(image);
    json_decref(json);
    work_destroy(w);
}
