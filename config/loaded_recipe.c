#include "config/loaded_recipe.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "config/data_uri.h"
#include "config/document.h"
#include "config/reader.h"
#include "core/base/hash.h"
#include "core/formats/png_read.h"

/* File times tick coarsely, so a file this young could change again and look the same. */
#define SETTLING_SECONDS 0.03

struct source_file {
    struct source_file *next;
    struct stat seen;
    bool settled;
    const char *named_as; /* In the JSON, if it is an image. */
    char path[];
};

typedef struct {
    reader reader; /* Comes first: the builder that read_picture gets is this. */
    loaded_recipe *loaded;
    const char *path; /* NULL unless the recipe is a file. */
    int64_t pixels;
} loading;

static double seconds_of(struct timespec time)
{
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return seconds_of(now);
}

static status remember_source(loaded_recipe *r, const char *path, struct stat seen, double read_at)
{
    size_t path_size = strlen(path) + 1;
    struct source_file *source = pool_alloc(&r->pool, sizeof *source + path_size);
    if (!source)
        return STATUS_NO_MEMORY;
    source->next = r->sources;
    source->seen = seen;
    source->settled = fabs(read_at - seconds_of(seen.st_ctim)) > SETTLING_SECONDS;
    memcpy(source->path, path, path_size);
    r->sources = source;
    return STATUS_OK;
}

bool recipe_is_current(const loaded_recipe *r)
{
    for (const struct source_file *s = r->sources; s; s = s->next) {
        struct stat now;
        if (!s->settled || stat(s->path, &now) != 0 || now.st_ino != s->seen.st_ino ||
            now.st_size != s->seen.st_size || now.st_ctim.tv_sec != s->seen.st_ctim.tv_sec ||
            now.st_ctim.tv_nsec != s->seen.st_ctim.tv_nsec)
            return false;
    }
    return true;
}

static status read_image_file(loading *l, const char *name, buffer *out)
{
    problem *p = l->reader.builder.problem;
    if (!l->path)
        return refuse(p, STATUS_INVALID,
                      "must be a data: URI, as only a recipe on the server's disk can name a file");

    const char *slash = strrchr(l->path, '/');
    int folder_length = slash && name[0] != '/' ? (int)(slash - l->path) + 1 : 0;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", folder_length, l->path, name);

    struct stat seen;
    double read_at = seconds_now();
    status st = document_read_file(path, RECIPE_MAX_BYTES, out, &seen, p);
    if (st == STATUS_NOT_FOUND)
        return refuse(p, STATUS_INVALID,
                      "there is no such file; a relative path starts at the recipe's folder");
    TRY(st);
    TRY(remember_source(l->loaded, path, seen, read_at));
    l->loaded->sources->named_as = name;
    return STATUS_OK;
}

static status read_picture(builder *b, const char *source, channel which, picture *out)
{
    loading *l = (loading *)b;
    buffer file = {0};
    l->loaded->bytes += strlen(source);
    status st = is_data_uri(source) ? data_uri_decode(source, &file, b->problem)
                                    : read_image_file(l, source, &file);
    if (st == STATUS_OK)
        st = png_read_channel(file.bytes, file.size, which, b, out);
    buffer_release(&file);

    if (st == STATUS_OK && (l->pixels += (int64_t)out->width * out->height) > PICTURE_MAX_PIXELS)
        st = refuse(b->problem, STATUS_INVALID,
                    "a recipe's images may have 8193 by 8193 pixels between them, but have more");
    if (st != STATUS_OK) {
        problem_locate(b->problem, is_data_uri(source) ? "image" : source);
        return st;
    }
    digest *fingerprint = &l->reader.fingerprint;
    *fingerprint = digest_bytes(*fingerprint, &out->width, sizeof out->width);
    *fingerprint = digest_bytes(*fingerprint, out->pixels,
                                (size_t)out->width * (size_t)out->height * sizeof *out->pixels);
    return STATUS_OK;
}

static int add_to_digest(const char *text, size_t size, void *sum)
{
    *(digest *)sum = digest_bytes(*(digest *)sum, text, size);
    return 0;
}

static status compile(json_t *json, const char *path, loaded_recipe **out, problem *p)
{
    loaded_recipe *r = *out = calloc(1, sizeof *r);
    if (!r)
        return STATUS_NO_MEMORY;
    r->references = 1;
    r->json = json_incref(json);

    loading l = {{.builder = {&r->pool, p, read_picture}}, r, .path = path};
    status st = reader_read(&l.reader, &recipe_schema, json, &r->recipe);
    r->recipe.fingerprint = l.reader.fingerprint;
    r->bytes += r->pool.bytes;
    json_dump_callback(json, add_to_digest, &r->spelling, JSON_COMPACT);
    if (st != STATUS_OK) {
        recipe_release(r);
        *out = NULL;
    }
    return st;
}

status recipe_from_json(json_t *json, loaded_recipe **out, problem *p)
{
    return compile(json, NULL, out, p);
}

status recipe_from_text(const uint8_t *text, size_t size, loaded_recipe **out, problem *p)
{
    json_t *json;
    TRY(document_parse(text, size, &json, p));
    status st = compile(json, NULL, out, p);
    json_decref(json);
    return st;
}

status recipe_from_file(const char *path, loaded_recipe **out, problem *p)
{
    json_t *json;
    struct stat seen;
    double read_at = seconds_now();
    TRY(document_load(path, RECIPE_MAX_BYTES, &json, &seen, p));
    status st = compile(json, path, out, p);
    json_decref(json);

    if (st == STATUS_OK && (st = remember_source(*out, path, seen, read_at)) != STATUS_OK) {
        recipe_release(*out);
        *out = NULL;
    }
    return st;
}

static status put_image_inside(json_t *layers, const struct source_file *image, problem *p)
{
    buffer file = {0}, uri = {0};
    status st = document_read_file(image->path, RECIPE_MAX_BYTES, &file, NULL, p);
    data_uri_encode_png(file.bytes, file.size, &uri);
    if (st == STATUS_OK)
        st = buffer_status(&uri);

    for (size_t i = 0; i < json_array_size(layers) && st == STATUS_OK; i++) {
        json_t *name = json_object_get(json_array_get(layers, i), "image");
        if (json_is_string(name) && strcmp(json_string_value(name), image->named_as) == 0 &&
            json_string_setn_nocheck(name, (char *)uri.bytes, uri.size) != 0)
            st = STATUS_NO_MEMORY;
    }
    buffer_release(&file);
    buffer_release(&uri);
    return st;
}

status recipe_with_images_inside(const loaded_recipe *r, loaded_recipe **out, problem *p)
{
    json_t *copy = json_deep_copy(r->json);
    status st = copy ? STATUS_OK : STATUS_NO_MEMORY;
    for (const struct source_file *s = r->sources; s && st == STATUS_OK; s = s->next)
        if (s->named_as)
            st = put_image_inside(json_object_get(copy, "layers"), s, p);
    if (st == STATUS_OK)
        st = recipe_from_json(copy, out, p);
    json_decref(copy);
    return st;
}

world recipe_world(const loaded_recipe *r, const char *seed)
{
    return (world){&r->recipe, hash_text(0, seed)};
}

loaded_recipe *recipe_retain(loaded_recipe *r)
{
    atomic_fetch_add(&r->references, 1);
    return r;
}

void recipe_release(loaded_recipe *r)
{
    if (!r || atomic_fetch_sub(&r->references, 1) > 1)
        return;
    json_decref(r->json);
    pool_release(&r->pool);
    free(r);
}
