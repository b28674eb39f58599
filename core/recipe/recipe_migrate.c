/* 0.1.0 read every picture by its brightness, and took a transparent pixel for what it stores.
 * Where a recipe must now say so, this adds the keys that do, which are no part of a
 * fingerprint. */
#include "core/recipe/recipe_migrate.h"

#include "core/layers/image.h"
#include "core/recipe/data_uri.h"
#include "core/recipe/png_read.h"
#include "core/recipe/recipe_compile.h"

static status find_ambiguity(const char *uri, bool channel_is_given, ambiguity *out, problem *p)
{
    image_options as_grey = {CHANNEL_GREY, ENCODING_NOT_GIVEN, VOIDS_NOT_GIVEN};
    buffer bytes = {0};
    pool memory = {0};
    height_map map = {0};

    status st = data_uri_decode(uri, &bytes, p);
    image_file file = {bytes.bytes, bytes.size, ""};
    if (st == STATUS_OK && is_png(&file) && png_may_be_ambiguous(&file))
        st = height_map_read(&map, png_decode, &file, as_grey, &memory, p);
    *out = ambiguity_of(&map, as_grey, channel_is_given);
    pool_release(&memory);
    buffer_release(&bytes);
    return st;
}

static status migrate_layer(json_t *layer, bool *changed)
{
    const char *uri = json_string_value(json_object_get(layer, "image"));
    const char *channel = json_string_value(json_object_get(layer, "channel"));
    bool is_newer = json_object_get(layer, "encoding") || json_object_get(layer, "voids");
    if (!uri || !is_data_uri(uri) || is_newer || (channel && strcmp(channel, "grey") != 0))
        return STATUS_OK;

    ambiguity doubts;
    status st = find_ambiguity(uri, channel, &doubts, &(problem){0});
    if (st != STATUS_OK)
        return st == STATUS_INVALID ? STATUS_OK : st;
    if ((doubts.colour && json_object_set_new(layer, "encoding", json_string("range")) != 0) ||
        (doubts.transparency && json_object_set_new(layer, "voids", json_string("keep")) != 0))
        return STATUS_NO_MEMORY;
    *changed |= doubts.colour || doubts.transparency;
    return STATUS_OK;
}

status recipe_migrate(json_t *json, bool *changed, problem *p)
{
    *changed = false;
    for (size_t i = 0; i < json_array_size(json_object_get(json, "layers")); i++)
        if (migrate_layer(recipe_image_layer(json, i), changed) != STATUS_OK)
            return refuse(p, STATUS_NO_MEMORY, "out of memory for the image of layers[%zu]", i);
    return STATUS_OK;
}
