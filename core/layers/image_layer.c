/* core/layers/image_layer.c: the `image` layer, which adds a height map to what is below it. */
#include "core/base/hash.h"
#include "core/layers/image.h"
#include "core/layers/stack.h"

enum { EDGE_REPEAT, EDGE_CLAMP, EDGE_ISLAND };
enum { OFFSET_GIVEN = -1, OFFSET_CENTER, OFFSET_SEED };

#define MIN_PIXEL_SIZE 0.01
#define MAX_PIXEL_SIZE 1e5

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
} image_params;

static const field metres = {ITEM(double, NUMBER), .min = -1e12, .max = 1e12};

static const field offset_forms[] = {
    {FIELD(image_params, offset, TUPLE), .item = &metres, .fallback_text = "[0, 0]"},
    {FIELD(image_params, offset_rule, CHOICE), CHOICES("center", "seed"), .fallback = OFFSET_GIVEN},
};

/* The keys that say how to read the file are cosmetic, because the fingerprint covers what comes of
 * them. So a migration can add one to a stored recipe. */
static const field image_fields[] = {
    {FIELD_AT("image", image_params, request.source, TEXT), .required = true, .cosmetic = true,
     .help = "A PNG, GeoTIFF, JPEG, .hgt, .r16, .raw or .f32 file: a path from the recipe's "
             "folder, or a data: URI"},
    {FIELD_AT("encoding", image_params, request.options.encoding, CHOICE),
     CHOICES("range", "metres", "terrarium", "terrain-rgb"), .fallback = ENCODING_NOT_GIVEN,
     .cosmetic = true,
     .help = "How pixels become heights. By default, a file of elevations is in metres, and a grey "
             "picture spans the range from `min` to `max`"},
    {FIELD_AT("channel", image_params, request.options.channel, CHOICE),
     CHOICES("grey", "red", "green", "blue", "alpha"),
     .given_at = offsetof(image_params, has_channel), .help = "What holds the heights"},
    {FIELD_AT("voids", image_params, request.options.voids, CHOICE), CHOICES("fill", "keep"),
     .fallback = VOIDS_NOT_GIVEN, .cosmetic = true,
     .help = "Whether transparent and no-data pixels are filled from around them, as they are by "
             "default in a file of elevations, or keep what they store"},
    {FIELD_AT("width", image_params, request.options.width, INTEGER), .min = 1,
     .max = PICTURE_MAX_SIDE, .cosmetic = true,
     .help = "Pixels in a row of an .r16, .raw or .f32 file that is not square"},
    {FIELD(image_params, pixel_size, NUMBER), .fallback = 1, .min = MIN_PIXEL_SIZE,
     .max = MAX_PIXEL_SIZE, .given_at = offsetof(image_params, has_pixel_size),
     .help = "Metres from one pixel to the next. A GeoTIFF or .hgt file has its own default"},
    {FIELD(image_params, min, NUMBER), .min = -MAX_HEIGHT, .max = MAX_HEIGHT,
     .help = "The height of black, and of the ground around an island"},
    {FIELD(image_params, max, NUMBER), .fallback = 100, .min = -MAX_HEIGHT, .max = MAX_HEIGHT,
     .given_at = offsetof(image_params, has_max), .help = "The height of white"},
    {FIELD_AT("blur", image_params, request.blur_px, NUMBER), .max = 16,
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

static status refuse_ambiguous(const image_params *p, const height_map *map, problem *why)
{
    ambiguity doubts = ambiguity_of(map, p->request.options, p->has_channel);
    const char *colour =
        "the picture is not grey, so say how to read it: \"encoding\": \"terrarium\" or "
        "\"terrain-rgb\" for map tiles, \"encoding\": \"range\" for its brightness, or a "
        "\"channel\"";
    const char *transparency =
        "the picture has transparent pixels, so say what they are: \"voids\": \"fill\" to fill "
        "them from around them, or \"voids\": \"keep\" for the heights that they store";
    if (!doubts.colour && !doubts.transparency)
        return STATUS_OK;
    return refuse(why, STATUS_INVALID, "%s%s%s", doubts.colour ? colour : "",
                  doubts.colour && doubts.transparency ? ". Also, " : "",
                  doubts.transparency ? transparency : "");
}

static status choose_heights(image_params *p, const height_map *map, problem *why)
{
    int encoding = p->request.options.encoding;
    bool are_shares = map->lowest >= 0 && map->highest <= 1; /* As terrain tools write floats. */
    bool spans_range =
        encoding == ENCODING_NOT_GIVEN ? are_shares && p->has_max : encoding == ENCODING_RANGE;
    p->in_metres = map->picture.numbers && !spans_range;
    p->values = (interval){map->lowest, map->highest};
    if (!p->in_metres) {
        if (map->picture.greys || are_shares)
            p->values = (interval){0, map->picture.greys ? WHITE : 1};
        return STATUS_OK;
    }

    if (p->has_max || (p->min != 0 && p->edge != EDGE_ISLAND))
        return refuse(why, STATUS_INVALID,
                      "the heights are in metres, from %g to %g, so %s does nothing: remove it, or "
                      "set \"encoding\": \"range\"",
                      map->lowest, map->highest, p->has_max ? "max" : "min");
    if (map->lowest < -MAX_HEIGHT || map->highest > MAX_HEIGHT)
        return refuse(why, STATUS_INVALID,
                      "the heights run from %g to %g m, but must be within %g m of 0: is the "
                      "encoding right?",
                      map->lowest, map->highest, MAX_HEIGHT);
    return STATUS_OK;
}

static bool uses_own_pixel_size(const image_params *p, const height_map *map)
{
    return !p->has_pixel_size && map->pixel_size_m[0] != 0;
}

static status choose_steps(image_params *p, const height_map *map, problem *why)
{
    for (int axis = 0; axis < 2; axis++) {
        double step_m = uses_own_pixel_size(p, map) ? map->pixel_size_m[axis] : p->pixel_size;
        if (isnan(step_m))
            return refuse(why, STATUS_INVALID,
                          "the file does not tell the size of its pixels in metres, as an .hgt "
                          "file does by a name such as N46E007.hgt: give pixel_size");
        if (step_m < MIN_PIXEL_SIZE || step_m > MAX_PIXEL_SIZE)
            return refuse(why, STATUS_INVALID,
                          "the file's pixels are %g m apart, but must be from %g to %g: give "
                          "pixel_size",
                          step_m, MIN_PIXEL_SIZE, MAX_PIXEL_SIZE);
        p->step_m[axis] = step_m;
    }
    return STATUS_OK;
}

/* Stored worlds depend on what this gives, so it adds only what a plain grey picture lacks. */
static digest sign_image(digest d, const image_params *p, const height_map *map)
{
    picture pixels = map->picture;
    d = digest_bytes(d, &pixels.width, sizeof pixels.width);
    if (pixels.greys)
        d = digest_bytes(d, pixels.greys, picture_size(pixels) * sizeof *pixels.greys);
    else
        d = digest_bytes(digest_text(d, p->in_metres ? "metres" : "range"), pixels.numbers,
                         picture_size(pixels) * sizeof *pixels.numbers);
    return uses_own_pixel_size(p, map) ? digest_bytes(d, p->step_m, sizeof p->step_m) : d;
}

static status take_image(image_params *p, builder *b)
{
    image read;
    p->request.repeats = p->edge == EDGE_REPEAT;
    TRY(b->read_image(b, &p->request, &read));
    TRY(refuse_ambiguous(p, read.map, b->problem));
    TRY(choose_heights(p, read.map, b->problem));
    TRY(choose_steps(p, read.map, b->problem));
    p->pyramid = *read.pyramid;
    *b->fingerprint = sign_image(*b->fingerprint, p, read.map);
    return STATUS_OK;
}

static status finish_image(void *value, builder *b)
{
    image_params *p = value;
    status st = take_image(p, b);
    if (st == STATUS_INVALID)
        problem_locate(b->problem, is_data_uri(p->request.source) ? "image" : p->request.source);
    return st;
}

static interval image_bounds(const void *params, const recipe *r, interval below)
{
    const image_params *p = params;
    interval own = p->in_metres ? p->values : (interval){MIN(p->min, p->max), MAX(p->min, p->max)};
    (void)r;
    if (p->edge == EDGE_ISLAND)
        own = (interval){MIN(own.min, p->min), MAX(own.max, p->min)};
    return (interval){below.min + own.min, below.max + own.max};
}

/* The four pixels of a pyramid level that a column or row of samples is interpolated from. */
typedef struct {
    int pixels[4];
    float weights[4];
    float beyond; /* How far outside an island it lies, in widths of its shore. */
} cubic_taps;

static int side_of(picture level, int axis)
{
    return axis == 0 ? level.width : level.height;
}

/* The position on the full-size image of a coordinate in metres. */
static double position_px(const image_params *p, uint64_t seed, int axis, double metres_along)
{
    double last = side_of(p->pyramid.levels[0], axis) - 1;
    if (p->offset_rule == OFFSET_GIVEN)
        return (metres_along - p->offset[axis]) / p->step_m[axis];
    return metres_along / p->step_m[axis] +
           last * (p->offset_rule == OFFSET_CENTER ? 0.5 : hash_unit(seed, axis));
}

static cubic_taps cubic_taps_at(const image_params *p, picture level, int axis, double at_px)
{
    picture full = p->pyramid.levels[0];
    int size = side_of(level, axis), full_size = side_of(full, axis);
    double at = size == full_size ? at_px : (at_px + 0.5) * size / full_size - 0.5;
    int64_t pixel = floor_int(at);

    /* Catmull-Rom weights: the surface is smooth, and passes through every pixel. */
    float t = (float)(at - (double)pixel), s = 1 - t;
    cubic_taps r = {.weights = {-0.5f * t * s * s, 1 + t * t * (1.5f * t - 2.5f),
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
    double step_m = (p->step_m[0] + p->step_m[1]) / 2;
    int level = 0;
    while (level + 1 < p->pyramid.count && step_m * (1 << level) * 1.5 < spacing_m)
        level++;
    return p->pyramid.levels[level];
}

/* Keeps the last four rows of pixels that were read across, as the next samples need them again. */
typedef struct {
    picture level;
    const cubic_taps *columns;
    int width;
    int held[4];
    float *rows[4];
} row_reader;

static const float *read_row(row_reader *reader, const cubic_taps *down, int k)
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
    picture level = reader->level;
    size_t start = (size_t)down->pixels[k] * (size_t)level.width;
    for (int i = 0; i < reader->width; i++) {
        const cubic_taps *c = &reader->columns[i];
        float sum = 0;
        for (int tap = 0; tap < 4; tap++)
            sum += c->weights[tap] * picture_at(level, start + (size_t)c->pixels[tap]);
        reader->rows[spare][i] = sum;
    }
    reader->held[spare] = down->pixels[k];
    return reader->rows[spare];
}

/* `beyond` is the square of the distance outside an island, in widths of its shore. */
static float height_of(const image_params *p, float value, float beyond)
{
    float standing = beyond > 0 ? smoothstep(1 - sqrtf(beyond)) : 1;
    if (p->in_metres) {
        value = clamp(value, p->values.min, p->values.max);
        return beyond > 0 ? lerp(p->min, value, standing) : value;
    }
    float span = p->values.max - p->values.min;
    float share = span > 0 ? clamp((value - p->values.min) / span, 0, 1) : 0;
    return lerp(p->min, p->max, share * standing);
}

static status fill_image(const void *params, layer_stack self, work *w, land *out)
{
    const image_params *p = params;
    rect area = out->area;
    uint64_t seed = stack_seed(self);
    double spacing_m = world_spacing(self.world, area.lod);
    picture level = level_for(p, spacing_m);
    TRY(stack_fill(stack_below(self), w, out));

    cubic_taps *columns;
    SCRATCH(w, columns, area.width);
    for (int i = 0; i < area.width; i++)
        columns[i] =
            cubic_taps_at(p, level, 0, position_px(p, seed, 0, (double)(area.x + i) * spacing_m));

    row_reader reader = {level, columns, area.width, .held = {-1, -1, -1, -1}};
    for (int k = 0; k < 4; k++)
        SCRATCH(w, reader.rows[k], area.width);

    for (int64_t j = area.z; j < area.z + area.height; j++) {
        cubic_taps down =
            cubic_taps_at(p, level, 1, position_px(p, seed, 1, (double)j * spacing_m));
        size_t row = rect_index(area, area.x, j);
        float *heights = out->height + row;
        const float *rows[4];
        for (int k = 0; k < 4; k++)
            rows[k] = read_row(&reader, &down, k);

        for (int i = 0; i < area.width; i++) {
            float value = (down.weights[0] * rows[0][i] + down.weights[1] * rows[1][i]) +
                          (down.weights[2] * rows[2][i] + down.weights[3] * rows[3][i]);
            float beyond = columns[i].beyond * columns[i].beyond + down.beyond * down.beyond;
            heights[i] += height_of(p, value, beyond) *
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
