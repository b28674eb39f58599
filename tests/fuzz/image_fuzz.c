/* An image file of any format. It is read once by its header, and once as a file that has none. */
#include <stdlib.h>
#include <string.h>

#include "config/images/formats.h"
#include "config/images/png_copy.h"
#include "tests/fuzz/fuzz.h"

#define MAX_RAW_BYTES 72 /* A square of 16-bit heights, or whole rows of any. */
#define MAX_PIXELS 4096

/* A few bytes can announce millions of pixels, which would hold up the search. So the linker sends
 * the decoders' calls of scan_begin here. */
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
status __real_scan_begin(image_scan *s, const image_header *h);
status __wrap_scan_begin(image_scan *s, const image_header *h);

status __wrap_scan_begin(image_scan *s, const image_header *h)
{
    TRY(scan_check_size(s, h));
    return h->width * h->height > MAX_PIXELS ? STATUS_TOO_COSTLY : __real_scan_begin(s, h);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static void check_heights(const height_map *map)
{
    picture p = map->picture;
    for (size_t i = 0; p.numbers && i < picture_size(p); i++)
        require(isfinite(p.numbers[i]), "every height is finite");
}

static bool are_equal(picture a, picture b)
{
    if (a.width != b.width || a.height != b.height || !a.greys != !b.greys)
        return false;
    return a.greys ? memcmp(a.greys, b.greys, picture_size(a) * sizeof *a.greys) == 0
                   : memcmp(a.numbers, b.numbers, picture_size(a) * sizeof *a.numbers) == 0;
}

static void check_copy(const height_map *map, image_options options, pool *memory)
{
    buffer png = {0};
    height_map again;
    require(png_copy_write(map, &png) == STATUS_OK, "a saved world can copy it");
    status st = height_map_read(&again, image_decode, &(image_file){png.bytes, png.size, ""},
                                options, memory, &(problem){0});
    require(st == STATUS_OK && are_equal(map->picture, again.picture),
            "a saved world's copy reads back the same");
    buffer_release(&png);
}

static void read_image(image_file file, image_options options)
{
    height_map map;
    pool memory = {0};
    problem p = {0};
    status st = height_map_read(&map, image_decode, &file, options, &memory, &p);
    require_verdict(st, &p);
    if (st == STATUS_OK) {
        check_heights(&map);
        check_copy(&map, options, &memory);
    }
    pool_release(&memory);
}

/* The recipe's options are drawn from the file's hash, so that a seed can be a plain image. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const char *const raw_names[] = {"N46E007.hgt", "a.r16", "a.f32"};
    unsigned seed = (unsigned)digest_bytes((digest){0}, bytes, size).low;
    image_options options = {CHANNEL_GREY, ENCODING_NOT_GIVEN, VOIDS_NOT_GIVEN};
    if (rand_r(&seed) % 2) {
        options.channel = rand_r(&seed) % (CHANNEL_ALPHA + 1);
        options.encoding = rand_r(&seed) % (ENCODING_TERRAIN_RGB + 1);
        options.voids = rand_r(&seed) % (VOIDS_BLACK + 1);
    }
    read_image((image_file){bytes, size, ""}, options);

    options.width = rand_r(&seed) % 4;
    const char *name = raw_names[(size_t)rand_r(&seed) % COUNT_OF(raw_names)];
    read_image((image_file){bytes, MIN(size, MAX_RAW_BYTES), name}, options);
    return 0;
}
