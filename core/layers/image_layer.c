/* core/layers/image_layer.c: the `image` layer, which adds a height map to what is below it. */
#include "core/layers/image_layer.h"

#include "core/layers/mask.h"
#include "core/layers/stack.h"

typedef struct {
    placed_image image; /* Comes first, so that its fields are the layer's. */
    variant mask;
} image_params;

static const field offset_forms[] = {
    {FIELD(placed_image, offset, TUPLE), .item = &offset_item, .fallback_text = "[0, 0]"},
    {FIELD(placed_image, offset_rule, CHOICE), CHOICES("center", "seed"), .fallback = OFFSET_GIVEN},
};

/* The keys that say how to read the file are cosmetic, because the fingerprint covers what comes of
 * them. So a migration can add one to a stored recipe. */
static const field image_fields[] = {
    {FIELD_AT("image", placed_image, request.source, TEXT), .required = true, .cosmetic = true,
     .help = "A PNG, GeoTIFF, JPEG, .hgt, .r16, .raw or .f32 file: a path from the recipe's "
             "folder, or a data: URI"},
    {FIELD_AT("encoding", placed_image, request.options.encoding, CHOICE),
     CHOICES("range", "metres", "terrarium", "terrain-rgb"), .fallback = ENCODING_NOT_GIVEN,
     .cosmetic = true,
     .help = "How pixels become heights. By default, a file of elevations is in metres, and a grey "
             "picture spans the range from `min` to `max`"},
    {FIELD_AT("channel", placed_image, request.options.channel, CHOICE),
     CHOICES("grey", "red", "green", "blue", "alpha"),
     .given_at = offsetof(placed_image, has_channel), .help = "What holds the heights"},
    {FIELD_AT("voids", placed_image, request.options.voids, CHOICE), CHOICES("fill", "keep"),
     .fallback = VOIDS_NOT_GIVEN, .cosmetic = true,
     .help = "Whether transparent and no-data pixels are filled from around them, as they are by "
             "default in a file of elevations, or keep what they store"},
    {FIELD_AT("width", placed_image, request.options.width, INTEGER), .min = 1,
     .max = PICTURE_MAX_SIDE, .cosmetic = true,
     .help = "Pixels in a row of an .r16, .raw or .f32 file that is not square"},
    {FIELD(placed_image, pixel_size, NUMBER), .fallback = 1, .min = MIN_PIXEL_SIZE,
     .max = MAX_PIXEL_SIZE, .given_at = offsetof(placed_image, has_pixel_size),
     .help = "Metres from one pixel to the next. A GeoTIFF or .hgt file has its own default"},
    {FIELD(placed_image, min, NUMBER), .min = -MAX_HEIGHT, .max = MAX_HEIGHT,
     .help = "The height of black, and of the ground around an island"},
    {FIELD(placed_image, max, NUMBER), .fallback = 100, .min = -MAX_HEIGHT, .max = MAX_HEIGHT,
     .given_at = offsetof(placed_image, has_max), .help = "The height of white"},
    {FIELD_AT("blur", placed_image, request.blur_px, NUMBER), .max = 16,
     .help = "A radius in pixels; 2 or 3 removes the terraces of an 8-bit image"},
    {FIELD(placed_image, edge, CHOICE), CHOICES("repeat", "clamp", "island"),
     .help = "What lies beyond the image: more copies, its outer pixels, or a slope to `min`"},
    {FIELD(placed_image, shore, NUMBER), .fallback = 0.25, .min = 0.001, .max = 4,
     .help = "How far an island's slope reaches, as a share of the image's longer side"},
    {.name = "offset",
     .type = FIELD_EITHER,
     .item = offset_forms,
     .help = "Where the first pixel lies; or centre the image on the origin; or let the seed pick "
             "the pixel that lies there"},
    {MASK_FIELD(image_params)},
};

static status refuse_ambiguous(const placed_image *p, const height_map *map, problem *why)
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

static status finish_image(void *value, builder *b)
{
    return placed_image_load(value, refuse_ambiguous, b);
}

static interval image_bounds(const void *params, const recipe *r, interval below)
{
    const placed_image *p = params;
    interval own = p->in_metres ? p->values : (interval){MIN(p->min, p->max), MAX(p->min, p->max)};
    (void)r;
    if (p->edge == EDGE_ISLAND)
        own = (interval){MIN(own.min, p->min), MAX(own.max, p->min)};
    own = mask_bounds(((const image_params *)params)->mask, own);
    return (interval){below.min + own.min, below.max + own.max};
}

static status fill_image(const void *params, layer_stack self, work *w, land *out)
{
    const image_params *p = params;
    rect area = out->area;
    float *own;
    TRY(stack_fill(stack_below(self), w, out));
    mask_step mask;
    TRY(mask_find(p->mask, self, w, out, &mask));
    if (mask.is_absent)
        return STATUS_OK;
    TRY(placed_image_sample(&p->image, stack_seed(self), world_spacing(self.world, area.lod), w,
                            area, &own));
    mask_apply(mask, w, out->area, own);
    for (size_t at = 0; at < rect_size(area); at++)
        out->height[at] += own[at] * (out->channel ? 1 - out->channel[at] : 1);
    return STATUS_OK;
}

static bool image_extent(const void *params, layer_stack self, layer_extent *out)
{
    const placed_image *p = params;
    *out = placed_image_extent(p, stack_seed(self));
    return p->edge != EDGE_REPEAT;
}

static bool image_ignores_seed(const void *params)
{
    const image_params *p = params;
    return p->image.offset_rule != OFFSET_SEED && mask_ignores_seed(p->mask);
}

static float image_finest_m(const void *params)
{
    return 2 * (float)((const placed_image *)params)->step_m[0];
}

const layer_type image_layer = {
    {"image", "Adds a height map to the layers below", SCHEMA(image_params, image_fields),
     finish_image},
    .bounds = image_bounds,
    .fill = fill_image,
    .extent = image_extent,
    .finest_m = image_finest_m,
    .ignores_seed = image_ignores_seed,
    .mask_at = offsetof(image_params, mask),
    .adds_heights = true,
};

placed_image *image_of_layer(const variant *layer)
{
    return layer_type_of(layer) == &image_layer ? layer->value : NULL;
}
