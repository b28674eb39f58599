/* tests/bench/noise.c: the noise kernel alone. */
#include "core/noise/noise.h"
#include "tests/bench/peers.h"
#include "tests/bench/race.h"
#include "tests/bench/rows.h"

static tile_plane plane;

static size_t with_terraind(void *context)
{
    static const noise hills = {
        .wavelength = 1100, .amplitude = 85, .octaves = 8, .gain = 0.46f, .lacunarity = 2};
    scene *s = context;
    noise_domain domain = {s->world.seed, 1, .area = scene_next_tile(s)};
    REQUIRE(noise_fill(&hills, &domain, s->work, plane) == STATUS_OK);
    return 0;
}

static size_t with_stb(void *context)
{
    stb_hills(scene_next_tile(context), plane);
    return 0;
}

void bench_noise(void)
{
    scene s = scene_open("{}");
    race_run(&(race){"noise: 8 octaves of unwarped gradient noise, 257 x 257",
                     .contenders = {
                         {"terraind", with_terraind, .context = &s},
                         {"stb_perlin, which has only 3D", with_stb, .context = &s},
                     }});
    scene_close(&s);
}
