#include "core/layers/painted_map.h"

#include "core/schema/describe.h"

enum { ALPHA_NOT_GIVEN = -1, ALPHA_OPACITY, ALPHA_SEPARATE };

#define IMAGE_KEY(key, member, type) FIELD_AT(key, painted_map, image.member, type)

static const field offset_forms[] = {
    {IMAGE_KEY("offset", offset, TUPLE), .item = &offset_item, .fallback_text = "[0, 0]"},
    {IMAGE_KEY("offset", offset_rule, CHOICE), CHOICES("center"), .fallback = OFFSET_GIVEN},
};

static const field map_fields[] = {
    {IMAGE_KEY("image", request.source, TEXT), .required = true, .cosmetic = true,
     .help = "A picture, in any format that an `image` layer reads"},
    {IMAGE_KEY("channel", request.options.channel, CHOICE),
     CHOICES("grey", "red", "green", "blue", "alpha"),
     .given_at = offsetof(painted_map, image.has_channel),
     .help = "What holds the map. A picture in colour must say"},
    {FIELD(painted_map, alpha, CHOICE), CHOICES("opacity", "separate"), .fallback = ALPHA_NOT_GIVEN,
     .cosmetic = true,
     .help = "Whether the picture lies over black, as a grey one does by default, or its alpha is "
             "a plane of its own that leaves the colours as they are"},
    {IMAGE_KEY("width", request.options.width, INTEGER), .min = 1, .max = PICTURE_MAX_SIDE,
     .cosmetic = true, .help = "Pixels in a row of an .r16, .raw or .f32 file that is not square"},
    {IMAGE_KEY("pixel_size", pixel_size, NUMBER), .fallback = 1, .min = MIN_PIXEL_SIZE,
     .max = MAX_PIXEL_SIZE, .given_at = offsetof(painted_map, image.has_pixel_size),
     .help = "Metres from one pixel to the next. A GeoTIFF has its own default"},
    {IMAGE_KEY("blur", request.blur_px, NUMBER), .max = 16,
     .help = "A radius in pixels, which softens hard strokes"},
    {.name = "offset",
     .type = FIELD_EITHER,
     .item = offset_forms,
     .help = "Where the first pixel lies; or centre the picture on the origin"},
};

static status refuse_ambiguous(const placed_image *p, const height_map *map, problem *why)
{
    const painted_map *m = (const painted_map *)((const char *)p - offsetof(painted_map, image));
    int channel = p->request.options.channel;
    if (map->is_coloured && !p->has_channel)
        return refuse(why, STATUS_INVALID,
                      "the picture is not grey, so say which \"channel\" holds the map: \"red\", "
                      "\"green\", \"blue\", or \"grey\" for its brightness");
    if (map->is_translucent && m->alpha == ALPHA_NOT_GIVEN && channel != CHANNEL_GREY)
        return refuse(why, STATUS_INVALID,
                      "the picture is not opaque, so say what its alpha is: \"alpha\": \"opacity\" "
                      "for paint on a clear layer, or \"alpha\": \"separate\" for a fourth map");
    return STATUS_OK;
}

/* A map is sampled as an image with "edge": "island", which so falls to 0 within a pixel of its
 * border. */
static status finish_map(void *value, builder *b)
{
    painted_map *m = value;
    placed_image *p = &m->image;
    p->request.map_name = m->name;
    p->request.options.encoding = ENCODING_RANGE;
    p->request.options.voids = m->alpha == ALPHA_SEPARATE ? VOIDS_KEEP : VOIDS_BLACK;
    p->edge = EDGE_ISLAND;
    p->max = 1;
    TRY(placed_image_load(p, refuse_ambiguous, b));
    p->shore = 1 / (float)MAX(p->pyramid.levels[0].width, p->pyramid.levels[0].height);
    return STATUS_OK;
}

static const schema map_schema = {"map", SCHEMA(painted_map, map_fields), finish_map};
const field painted_map_item = {ITEM(painted_map, OBJECT), .schema = &map_schema};

status painted_map_find(builder *b, const char *name, int *index)
{
    const char *names[MAX_MAPS];
    for (size_t k = 0; k < b->maps->count; k++)
        names[k] = b->maps->items[k].name;
    TRY(name_find(names, b->maps->count, name, "map", index, b->problem));
    b->maps->items[*index].is_read = true;
    return STATUS_OK;
}

status painted_map_find_trait(builder *b, const char *name, int *index)
{
    TRY(painted_map_find(b, name, index));
    b->maps->items[*index].is_trait = true;
    return STATUS_OK;
}

status painted_map_sample(const painted_map *m, double spacing_m, work *w, rect area, float **out)
{
    TRY(work_spend(w, 1500 + 3 * rect_size(area)));
    return placed_image_sample(&m->image, 0, spacing_m * (1 << area.lod), w, area, out);
}
