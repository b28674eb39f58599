#include "core/layers/landscape/painting.h"

#define MARGIN_CELLS 5 /* Of open sea around the painting, for nodes that drift and coasts. */

#define CAPES_ACROSS_MAP 14 /* Of the largest size that the seed adds. */

#define MOST_WARP (1.0 / 32) /* Of the map's side: more than the sum of warp_place's octaves. */

static const placed_image *land_image(const drainage *d)
{
    return &landscape_of(d)->coast;
}

/* The width of the finest detail that is followed. */
static float finest_m(const drainage *d)
{
    return MAX(2 * (float)land_image(d)->step_m[0], cell_size(d, d->finest_level));
}

/* Makes a copy of the land map with four times the contrast. inland_within reads the distance to
 * the coast from how white the map is around a place, so land that was painted off-white would seem
 * to be all coast. */
status painting_read_coast(placed_image *out, const placed_image *map, pool *memory)
{
    picture painted = map->pyramid.levels[0], pure;
    float black = map->values.min, brightest = black;
    for (size_t k = 0; k < picture_size(painted); k++)
        brightest = MAX(brightest, picture_at(painted, k));
    float per_level = 1 / MAX(brightest - black, (map->values.max - black) / 4);

    TRY(picture_create(&pure, painted.width, painted.height, false, memory));
    for (size_t k = 0; k < picture_size(painted); k++) {
        float share = (picture_at(painted, k) - black) * per_level;
        pure.greys[k] = (uint16_t)(WHITE * clamp(0.5f + 4 * (share - 0.5f), 0, 1));
    }
    *out = *map;
    out->values = (interval){0, WHITE};
    return pyramid_build(&out->pyramid, pure, 0, false, memory);
}

void painting_fit(drainage *d)
{
    layer_extent map = placed_image_extent(land_image(d), 0);
    double half_m = map.side_m * (0.5 + MOST_WARP),
           per_cell = 1 / world_spacing(d->world, d->trunk_lod);
    rect cells = rect_between(
        0, floor_int((map.x_m - half_m) * per_cell), floor_int((map.z_m - half_m) * per_cell),
        floor_int((map.x_m + half_m) * per_cell), floor_int((map.z_m + half_m) * per_cell));
    d->is_painted = true;
    d->sole_province = rect_grown(cells, MARGIN_CELLS);
    d->coast_jitter_m = 0.6f * finest_m(d);
}

/* Both parts of a smooth random vector, from -1/2 to 1/2. x and z are in its cells. */
static offset random_vector(uint64_t seed, double x, double z)
{
    int64_t i = floor_int(x), j = floor_int(z);
    float east = smoothstep((float)(x - (double)i)), south = smoothstep((float)(z - (double)j));
    offset sum = {-0.5f, -0.5f};
    for (int k = 0; k < 4; k++) {
        uint64_t hash = hash_cell(seed, i + k % 2, j + k / 2);
        float weight = (k % 2 ? east : 1 - east) * (k / 2 ? south : 1 - south);
        sum = (offset){sum.x + weight * hash_unit(hash, 0), sum.z + weight * hash_unit(hash, 1)};
    }
    return sum;
}

/* Moves the place at which the painting is read, by five octaves of noise. That gives a smooth
 * painted coast its capes and bays. */
static void warp_place(const drainage *d, const double place[2], double aside[2])
{
    double size_m = placed_image_extent(land_image(d), 0).side_m / CAPES_ACROSS_MAP;
    aside[0] = place[0], aside[1] = place[1];
    for (uint64_t octave = 0; octave < 5; octave++, size_m /= 2.1) {
        offset by = random_vector(hash_with(d->seed, octave), place[0] / size_m, place[1] / size_m);
        double reach_m = size_m * (0.3f + 0.12 * (double)octave);
        aside[0] += by.x * reach_m, aside[1] += by.z * reach_m;
    }
}

/* The signed distance to the coast. In a blurred copy of the map, the coast is a ramp from black to
 * white, whose value tells the distance for as far as the blur reaches. Each wider blur takes over
 * where the one before has levelled off. */
static float inland_within(const drainage *d, const double position[2])
{
    float blur_m = finest_m(d), side = 2 * placed_image_at(land_image(d), position, blur_m) - 1;
    float inland = side * blur_m / 2, sure = fabsf(side);
    while (sure > 0.5f && blur_m < 4 * d->trunk_m) {
        blur_m *= 3;
        float wider =
            (2 * placed_image_at(land_image(d), position, blur_m) - 1) * (side < 0 ? -1.0f : 1.0f);
        inland += MAX(wider, 0) * (2 * sure - 1) * side * blur_m * 0.4f;
        sure = MIN(sure, wider);
    }
    return inland;
}

/* Land that is painted up to the border ends there. */
float painting_inland(const drainage *d, const double place[2])
{
    const placed_image *image = land_image(d);
    layer_extent map = placed_image_extent(image, 0);
    picture full = image->pyramid.levels[0];
    double position[2], middle[2] = {map.x_m, map.z_m}, to_border = INFINITY;
    warp_place(d, place, position);
    for (int axis = 0; axis < 2; axis++) {
        double half_m = ((axis ? full.height : full.width) - 1) * image->step_m[axis] / 2;
        double from_middle = position[axis] - middle[axis];
        to_border = MIN(to_border, half_m - fabs(from_middle));
        position[axis] = middle[axis] + MAX(-half_m, MIN(from_middle, half_m));
    }
    float inland = inland_within(d, position);
    inland = to_border < 0 ? MIN(inland, 0) + (float)to_border : MIN(inland, (float)to_border);

    /* The blurs see no further than this, so here the shelf drops to the open sea. */
    float offshore = clamp(-inland / d->trunk_m, 0, 2);
    return inland < 0 ? -d->trunk_m * offshore * (1 + offshore * offshore) : inland;
}
