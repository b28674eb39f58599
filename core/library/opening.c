#include "core/library/opening.h"

#include <string.h>

#include "core/base/host_state.h"
#include "core/library/results.h"
#include "core/recipe/built_in.h"
#include "core/recipe/png_read.h"
#include "core/recipe/recipe_compile.h"
#include "core/schema/document.h"

static status decode_png_only(const image_file *file, image_scan *scan)
{
    if (is_png(file))
        return png_decode(file, scan);
    return refuse(scan->problem, STATUS_INVALID,
                  "the library reads only PNG; `terraind get '/v1/recipes/NAME?images=inside'` "
                  "converts a recipe's images");
}

static status refuse_file(image_source *self, const char *name, buffer *bytes, image_file *file,
                          problem *p)
{
    (void)self, (void)name, (void)bytes, (void)file;
    return refuse(p, STATUS_INVALID,
                  "must be a data: URI, as the library opens no file; `terraind get "
                  "'/v1/recipes/NAME?images=inside'` puts a recipe's images inside it");
}

status handle_open(terraind_world **out, json_t *json, const char *name, const char *seed,
                   const terraind_options *options, problem *p)
{
    loaded_recipe *loaded;
    TRY(json ? recipe_compile(json, &(image_source){decode_png_only, refuse_file}, &loaded, p)
             : built_in_recipe(name, &loaded, p));
    return handle_create(out, loaded, seed, options, p);
}

terraind_status terraind_open(terraind_world **handle, const char *recipe_text, const char *seed,
                              const terraind_options *options, terraind_error *error)
{
    SET_HOST_STATE_ASIDE();
    problem p = {0};
    json_t *json = NULL;
    *handle = NULL;
    status st = strchr(recipe_text, '{')
                    ? document_parse((const uint8_t *)recipe_text, strlen(recipe_text), &json, &p)
                    : STATUS_OK;
    if (!recipe_text[0])
        st = refuse(&p, STATUS_INVALID, "the recipe is empty, but must be a name or JSON");
    if (st == STATUS_OK)
        st = handle_open(handle, json, recipe_text, seed, options, &p);
    json_decref(json);
    return report(st, &p, error);
}

void terraind_describe(terraind_world *handle, terraind_info *info)
{
    const recipe *r = &handle->loaded->recipe;
    *info = (terraind_info){
        r->spacing, handle->revision, r->tile_size, r->sea_level, {r->range.min, r->range.max}};
    digest_print(recipe_fingerprint(handle->loaded, handle->seed), info->fingerprint);
}
