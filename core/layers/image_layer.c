/* core/layers/image_layer.c: the `image` layer, which adds a height map to what is below it. */
#include "core/base/hash.h"
#include "core/layers/pyramid.h"
#include "core/world.h"

enum { EDGE_REPEAT, EDGE_CLAMP, EDGE_ISLAND };
enum { OFFSET_GIVEN = -1, OFFSET_CENTER, OFFSET_SEED };

typedef struct {
    const char *image;
    int channel;
    double pixel_size;
    float min, max, blur;
    int edge;
    float shore;
    double offset[2];
    int offset_rule;
    pyramid pyramid;
} image_params;

static const field metres = {ITEM(double, NUMBER), .min = -1e12, .max = 1e12};

static const field offset_forms[] = {
    {FIELD(image_params, offset, TUPLE), .item = &metres, .fallback_text = "[0, 0]"},
    {FIELD(image_params, offset_rule, CHOICE), CHOICES("center", "seed"), .fallback = OFFSET_GIVEN},
};

static const field image_fields[] = {
    {FIELD(image_params, image, TEXT), .required = true, .cosmetic = true,
     .help = "A PNG: a data: URI, or a path from the recipe's folder"},
    {FIELD(image_params, channel, CHOICE), CHOICES("grey", "red", "green", "blue", "alpha"),
     .help = "What holds the heights"},
    {FIELD(image_params, pixel_size, NUMBER), .fallback = 1, .min = 0.01, .max = 1e5,
     .help = "Metres from one pixel to the next"},
    {FIELD(image_params, min, NUMBER), .min = -2e4, .max = 2e4, .help = "The height of black"},
    {FIELD(image_params, max, NUMBER), .fallback = 100, .min = -2e4, .max = 2e4,
     .help = "The height of white"},
    {FIELD(image_params, blur, NUMBER), .max = 16,
     .help = "A radius in pixels; 2 or 3 removes the terraces of an 8-bit image"},
    {FIELD(image_params, edge, CHOICE), CHOICES("repeat", "clamp", "island"),
     .help = "What lies beyond the image: more copies, its outer pixels, or a slope to `min`"},
    {FIELD(image_params, shore, NUMBER), .fallback = 0.25, .min = 0.001, .max = 4,
     .help = "How far an island's slope reaches, as a share of the image's longer side"},
    {.name = "offset",
     .type = FIELD_EITHER,
     .item = offset_forms,
     .help = "Where the first pixel lies; or centre the image on the origin; or let the seed pick "
             "the pixel that lies there"},
};

static status finish_image(void *value, builder *b)
{
    image_params *p = value;
    TRY(b->read_picture(b, p->image, p->channel, &p->pyramid.levels[0]));
    p->pyramid.repeats = p->edge == EDGE_REPEAT;
    return pyramid_build(&p->pyramid, p->blur, b->pool);
}

static interval image_bounds(const void *params, const recipe *r, interval below)
{
    const image_params *p = params;
    (void)r;
    return (interval){below.min + MIN(p->min, p->max), below.max + MAX(p->min, p->max)};
}

/* How one column or row of samples reads a level. */
typedef struct {
    int pixels[4];
    float weights[4];
    float beyond; /* How far outside an island it lies, in shores. */
} reading;

static int side_of(picture image, int axis)
{
    return axis == 0 ? image.width : image.height;
}

/* The position on the full-size image of a coordinate in metres. */
static double position_px(const image_params *p, uint64_t seed, int axis, double metres_along)
{
    double last = side_of(p->pyramid.levels[0], axis) - 1;
    if (p->offset_rule == OFFSET_GIVEN)
        return (metres_along - p->offset[axis]) / p->pixel_size;
    return metres_along / p->pixel_size +
           last * (p->offset_rule == OFFSET_CENTER ? 0.5 : hash_unit(seed, axis));
}

static reading reading_at(const image_params *p, picture level, int axis, double at_px)
{
    picture full = p->pyramid.levels[0];
    int size = side_of(level, axis), full_size = side_of(full, axis);
    double at = size == full_size ? at_px : (at_px + 0.5) * size / full_size - 0.5;
    int64_t pixel = floor_int(at);

    /* Catmull-Rom weights: the surface is smooth, and passes through every pixel. */
    float t = (float)(at - (double)pixel), s = 1 - t;
    reading r = {.weights = {-0.5f * t * s * s, 1 + t * t * (1.5f * t - 2.5f),
                             1 + s * s * (1.5f * s - 2.5f), -0.5f * s * t * t}};
    for (int k = 0; k < 4; k++)
        r.pixels[k] = pyramid_pixel(&p->pyramid, pixel - 1 + k, size);

    double outside = MAX(-at_px, at_px - (full_size - 1));
    if (p->edge == EDGE_ISLAND && outside > 0)
        r.beyond = (float)MIN(1, outside / (p->shore * (float)MAX(full.width, full.height)));
    return r;
}

/* The finest level whose pixels are not much smaller than the samples. */
static picture level_for(const image_params *p, double spacing_m)
{
    int level = 0;
    while (level + 1 < p->pyramid.count && p->pixel_size * (1 << level) * 1.5 < spacing_m)
        level++;
    return p->pyramid.levels[level];
}

/* Keeps the last four rows of pixels that were read across, as the next samples need them again. */
typedef struct {
    picture level;
    const reading *columns;
    int width;
    int held[4];
    float *rows[4];
} row_reader;

static const float *read_row(row_reader *reader, const reading *down, int k)
{
    int spare = 0;
    for (int slot = 0; slot < 4; slot++) {
        int held = reader->held[slot];
        if (held == down->pixels[k])
            return reader->rows[slot];
        if (held != down->pixels[0] && held != down->pixels[1] && held != down->pixels[2] &&
            held != down->pixels[3])
            spare = slot;
    }
    const uint16_t *pixels = reader->level.pixels + (size_t)down->pixels[k] * reader->level.width;
    for (int i = 0; i < reader->width; i++) {
        const reading *c = &reader->columns[i];
        float sum = 0;
        for (int tap = 0; tap < 4; tap++)
            sum += c->weights[tap] * (float)pixels[c->pixels[tap]];
        reader->rows[spare][i] = sum;
    }
    reader->held[spare] = down->pixels[k];
    return reader->rows[spare];
}

static status fill_image(const void *params, layer_stack self, work *w, land *out)
{
    const image_params *p = params;
    rect area = out->area;
    uint64_t seed = stack_seed(self);
    double spacing_m = world_spacing(self.world, area.lod);
    picture level = level_for(p, spacing_m);
    TRY(stack_fill(stack_below(self), w, out));

    reading *columns;
    SCRATCH(w, columns, area.width);
    for (int i = 0; i < area.width; i++)
        columns[i] =
            reading_at(p, level, 0, position_px(p, seed, 0, (double)(area.x + i) * spacing_m));

    row_reader reader = {level, columns, area.width, .held = {-1, -1, -1, -1}};
    for (int k = 0; k < 4; k++)
        SCRATCH(w, reader.rows[k], area.width);

    for (int64_t j = area.z; j < area.z + area.height; j++) {
        reading down = reading_at(p, level, 1, position_px(p, seed, 1, (double)j * spacing_m));
        size_t row = rect_index(area, area.x, j);
        float *heights = out->height + row;
        const float *rows[4];
        for (int k = 0; k < 4; k++)
            rows[k] = read_row(&reader, &down, k);

        for (int i = 0; i < area.width; i++) {
            float value = (down.weights[0] * rows[0][i] + down.weights[1] * rows[1][i]) +
                          (down.weights[2] * rows[2][i] + down.weights[3] * rows[3][i]);
            float beyond = columns[i].beyond * columns[i].beyond + down.beyond * down.beyond;
            value = clamp(value / 65535, 0, 1);
            if (beyond > 0)
                value *= smoothstep(1 - sqrtf(beyond));
            heights[i] += lerp(p->min, p->max, value) *
                          (out->channel ? 1 - out->channel[row + (size_t)i] : 1);
        }
    }
    return STATUS_OK;
}

static bool image_extent(const void *params, layer_stack self, layer_extent *out)
{
    const image_params *p = params;
    picture full = p->pyramid.levels[0];
    *out = (layer_extent){
        ((full.width - 1) / 2.0 - position_px(p, stack_seed(self), 0, 0)) * p->pixel_size,
        ((full.height - 1) / 2.0 - position_px(p, stack_seed(self), 1, 0)) * p->pixel_size,
        MAX(full.width, full.height) * p->pixel_size};
    return p->edge != EDGE_REPEAT;
}

const layer_type image_layer = {
    {"image", "Adds a height map to the layers below", SCHEMA(image_params, image_fields),
     finish_image},
    .bounds = image_bounds,
    .fill = fill_image,
    .extent = image_extent,
};
