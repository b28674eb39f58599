/* tests/bench/png.c: the encoder alone. terraind starts from metres, and its peers from levels. */
#include <stdio.h>

#include "tests/bench/peers.h"
#include "tests/bench/race.h"
#include "tests/bench/rows.h"

#define MAX_GROWTH 1.15

static surface ground;

static size_t with_terraind(void *context)
{
    return scene_height_png(context, &ground);
}

void bench_png(void)
{
    static grey_image image;
    scene s = scene_open("hills");
    rect tile = scene_next_tile(&s);
    REQUIRE(surface_fill(&s.world, s.work, tile, SURFACE_HEIGHT, &ground) == STATUS_OK);
    grey_from_heights(&image, tile, ground.height, s.world.recipe->range);

    race_run(&(race){"png: a hills tile as 16-bit grey",
                     .contenders = {
                         {"terraind", with_terraind, .context = &s},
                         {"libpng at its fastest", libpng_fastest, .context = &image, .target = 6},
                         {"libpng's default", libpng_default, .context = &image},
                         {"a filter pass and libdeflate", libdeflate_png, .context = &image},
                     }});
    double growth = (double)with_terraind(&s) / (double)libpng_default(&image);
    printf("  %.2fx the size of libpng's default; at most %gx: %s\n", growth, MAX_GROWTH,
           verdict(growth <= MAX_GROWTH));
    scene_close(&s);
}
