#include "config/recipe_loading.h"

#include "config/images/formats.h"
#include "config/images/png_copy.h"
#include "config/recipe_file.h"
#include "config/shared.h"
#include "core/layers/image.h"
#include "core/recipe/data_uri.h"
#include "core/recipe/png_read.h"
#include "core/schema/document.h"

status recipe_from_json(json_t *json, loaded_recipe **out, problem *p)
{
    return recipe_compile(json, &(image_source){image_decode, .get_shared = shared_get}, out, p);
}

status recipe_from_text(const uint8_t *text, size_t size, loaded_recipe **out, problem *p)
{
    json_t *json;
    TRY(document_parse(text, size, &json, p));
    status st = recipe_from_json(json, out, p);
    json_decref(json);
    return st;
}

status recipe_from_file(const char *path, loaded_recipe **out, problem *p)
{
    return recipe_file_read(path, image_decode, out, NULL, p);
}

static const char *source_of(const loaded_recipe *r, const recipe_image *used)
{
    return json_string_value(json_object_get(recipe_image_owner(r->json, used), "image"));
}

static bool is_inside(const loaded_recipe *r, const recipe_image *used)
{
    return used->is_png && is_data_uri(source_of(r, used));
}

static status put_inside(json_t *copy, const loaded_recipe *r, const recipe_image *used, problem *p)
{
    buffer file = {0}, uri = {0};
    status st = used->is_png ? recipe_file_read_image(r->path, source_of(r, used), &file, p)
                             : png_copy_write(used->map, &file);
    data_uri_encode_png(file.bytes, file.size, &uri);
    buffer_release(&file);
    if (st == STATUS_OK &&
        (uri.failed || json_object_set_new(recipe_image_owner(copy, used), "image",
                                           json_stringn_nocheck((char *)uri.bytes, uri.size)) != 0))
        st = STATUS_NO_MEMORY;
    buffer_release(&uri);
    return st;
}

status recipe_with_images_inside(const loaded_recipe *r, loaded_recipe **out, problem *p)
{
    const recipe_image *used = r->images;
    while (used && is_inside(r, used))
        used = used->next;
    if (!used && !r->built_in) {
        *out = recipe_retain((loaded_recipe *)r);
        return STATUS_OK;
    }

    json_t *copy = recipe_json_copy(r->json);
    status st = copy ? STATUS_OK : STATUS_NO_MEMORY;
    for (; used && st == STATUS_OK; used = used->next)
        if (!is_inside(r, used))
            st = put_inside(copy, r, used, p);
    if (st == STATUS_OK)
        st = recipe_compile(copy, &(image_source){png_decode, .get_shared = shared_get}, out, p);
    json_decref(copy);
    return st;
}

bool recipe_is_current(const loaded_recipe *r)
{
    return file_stamps_are_current(r->sources);
}
