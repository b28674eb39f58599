#include "config/recipe_file.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "config/files.h"
#include "config/images/raw.h"
#include "config/shared.h"

typedef struct {
    image_source source; /* Comes first: it is what read_file gets. */
    const char *path;
    file_stamps *stamps;
} reading;

static void resolve(const char *recipe_path, const char *name, char path[PATH_MAX])
{
    const char *slash = strrchr(recipe_path, '/');
    int folder_length = slash && name[0] != '/' ? (int)(slash - recipe_path) + 1 : 0;
    snprintf(path, PATH_MAX, "%.*s%s", folder_length, recipe_path, name);
}

static status refuse_absent(problem *p)
{
    return refuse(p, STATUS_INVALID,
                  "there is no such file; a relative path starts at the recipe's folder");
}

status recipe_file_read_image(const char *recipe_path, const char *name, buffer *out, problem *p)
{
    char path[PATH_MAX];
    resolve(recipe_path, name, path);
    status st = file_read(path, RECIPE_MAX_BYTES, out, NULL, p);
    return st == STATUS_NOT_FOUND ? refuse_absent(p) : st;
}

static status read_file(image_source *self, const char *name, buffer *bytes, image_file *file,
                        problem *p)
{
    reading *r = (reading *)self;
    char path[PATH_MAX];
    resolve(r->path, name, path);
    TRY(file_stamps_add(&r->stamps, path));
    if (!bytes)
        return access(path, F_OK) != 0 && errno == ENOENT ? refuse_absent(p) : STATUS_OK;

    if (is_raw_name(name))
        file->name = basename(name);
    return recipe_file_read_image(r->path, name, bytes, p);
}

static status read_recipe(reading *r, loaded_recipe **out, problem *p)
{
    json_t *json;
    TRY(file_stamps_add(&r->stamps, r->path));
    TRY(file_read_json(r->path, RECIPE_MAX_BYTES, &json, NULL, p));
    status st = recipe_compile(json, &r->source, out, p);
    json_decref(json);
    if (st != STATUS_OK || ((*out)->path = strdup(r->path)))
        return st;
    recipe_release(*out);
    return STATUS_NO_MEMORY;
}

status recipe_file_read(const char *path, image_decoder *decode, loaded_recipe **out,
                        file_stamps **tried, problem *p)
{
    reading r = {{decode, read_file, shared_get}, path};
    status st = read_recipe(&r, out, p);
    if (st == STATUS_OK) {
        (*out)->sources = r.stamps;
        (*out)->release_sources = file_stamps_release;
        return STATUS_OK;
    }
    *out = NULL;
    if (tried)
        *tried = r.stamps;
    else
        file_stamps_release(r.stamps);
    return st;
}
