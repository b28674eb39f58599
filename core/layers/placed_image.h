/* core/layers/placed_image.h: an image that lies somewhere in the world, and can be sampled.
 *
 * An image layer is one, and so is a painted map. Each has its own table of fields for it. */
#pragma once
#include "core/layers/image.h"
#include "core/layers/layer.h"

#define MIN_PIXEL_SIZE 0.01
#define MAX_PIXEL_SIZE 1e5

enum { EDGE_REPEAT, EDGE_CLAMP, EDGE_ISLAND };
enum { OFFSET_GIVEN = -1, OFFSET_CENTER, OFFSET_SEED };

typedef struct {
    image_request request;
    double pixel_size;
    float min, max;
    int edge;
    float shore;
    double offset[2];
    int offset_rule;
    bool has_channel, has_pixel_size, has_max;

    pyramid pyramid;
    double step_m[2]; /* From one pixel to the next, eastward and southward. */
    bool in_metres;
    interval values; /* In metres, the lowest and highest. Otherwise those of black and white. */
} placed_image;

extern const field offset_item;

/* Refuses a picture that its keys leave in doubt. */
typedef status image_checker(const placed_image *p, const height_map *map, problem *why);

/* Reads the image, fills in the members that are not keys, and adds it to the fingerprint. */
status placed_image_load(placed_image *p, image_checker *check, builder *b);

layer_extent placed_image_extent(const placed_image *p, uint64_t seed);

/* Allocates a plane in scratch. */
status placed_image_sample(const placed_image *p, uint64_t seed, double spacing_m, work *w,
                           rect area, float **out);

/* The value at one place, from the level of the pyramid whose pixels are about blur_m wide. The
 * image's offset must not depend on the seed. */
float placed_image_at(const placed_image *p, const double position_m[2], double blur_m);
