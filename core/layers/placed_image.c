#include "core/layers/placed_image.h"

const field offset_item = {ITEM(double, NUMBER), .min = -1e12, .max = 1e12};

static status choose_heights(placed_image *p, const height_map *map, problem *why)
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

static bool uses_own_pixel_size(const placed_image *p, const height_map *map)
{
    return !p->has_pixel_size && map->pixel_size_m[0] != 0;
}

static status choose_steps(placed_image *p, const height_map *map, problem *why)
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

/* Adds the image to a recipe's fingerprint. Saved worlds hold that, so for a plain grey picture it
 * must stay the width and the pixels alone. */
static digest fingerprint_image(digest d, const placed_image *p, const height_map *map)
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

static status load(placed_image *p, image_checker *check, builder *b)
{
    decoded_image read;
    p->request.repeats = p->edge == EDGE_REPEAT;
    TRY(b->read_image(b, &p->request, &read));
    TRY(check(p, read.map, b->problem));
    TRY(choose_heights(p, read.map, b->problem));
    TRY(choose_steps(p, read.map, b->problem));
    p->pyramid = *read.pyramid;
    *b->fingerprint = fingerprint_image(*b->fingerprint, p, read.map);
    return STATUS_OK;
}

status placed_image_load(placed_image *p, image_checker *check, builder *b)
{
    status st = load(p, check, b);
    if (st == STATUS_INVALID)
        problem_locate(b->problem, is_data_uri(p->request.source) ? "image" : p->request.source);
    return st;
}
