#include "core/recipe/recipe_compile.h"

#include <stdlib.h>

#include "core/layers/image.h"
#include "core/recipe/data_uri.h"
#include "core/recipe/png_read.h"
#include "core/schema/reader.h"

#define SHORTEST_SHARED_TEXT 65536

typedef struct {
    reader reader; /* Comes first: the builder that read_image gets is this. */
    loaded_recipe *loaded;
    image_source *source;
    size_t pixels;
} compiling;

/* An image on its way from a file to a pyramid. */
typedef struct {
    const image_request *request;
    image_decoder *decode;
    image_file file;
    const height_map *map;
    digest map_name;
} image_job;

/* Replaces a list or object in `owner` with a copy of it and of its members. */
static bool copy_members(json_t *owner, const char *key)
{
    json_t *own = json_copy(json_object_get(owner, key)), *member;
    if (!own)
        return !json_object_get(owner, key);

    bool works = true;
    size_t i;
    const char *name;
    json_array_foreach (own, i, member)
        works = works && json_array_set_new(own, i, json_copy(member)) == 0;
    json_object_foreach (own, name, member)
        works = works && json_object_set_new(own, name, json_copy(member)) == 0;
    return json_object_set_new(owner, key, own) == 0 && works;
}

json_t *recipe_json_copy(json_t *json)
{
    json_t *copy = json_copy(json);
    if (copy_members(copy, "layers") && copy_members(copy, "maps"))
        return copy;
    json_decref(copy);
    return NULL;
}

json_t *recipe_image_layer(const json_t *json, size_t index)
{
    json_t *layer = json_array_get(json_object_get(json, "layers"), index);
    const char *type = json_string_value(json_object_get(layer, "type"));
    return type && strcmp(type, "image") == 0 ? layer : NULL;
}

json_t *recipe_image_owner(const json_t *json, const recipe_image *used)
{
    return used->map_name ? json_object_get(json_object_get(json, "maps"), used->map_name)
                          : recipe_image_layer(json, used->layer);
}

/* Gets a shared item, which the recipe then holds for as long as it lives. */
static status share(compiling *c, digest name, shared_maker *make, const void *context,
                    const shared_item **out, problem *p)
{
    shared_getter *get = c->source->get_shared ? c->source->get_shared : unshared_get;
    loaded_recipe *r = c->loaded;
    recipe_share *held = pool_alloc(&r->pool, sizeof *held);
    if (!held)
        return STATUS_NO_MEMORY;
    TRY(get(name, make, context, &held->item, p));
    held->next = r->shares;
    r->shares = held;
    *out = held->item;
    return STATUS_OK;
}

static status keep_text(const void *text, shared_item *out, problem *p)
{
    (void)p;
    out->text = json_incref((json_t *)text);
    return STATUS_OK;
}

/* Swaps a long data: URI for the equal one that another recipe holds. */
static status share_text(compiling *c, json_t *owner, problem *p)
{
    json_t *text = json_object_get(owner, "image");
    size_t length = json_string_length(text);
    if (length < SHORTEST_SHARED_TEXT) {
        c->loaded->bytes += length;
        return STATUS_OK;
    }
    const shared_item *item;
    digest name = digest_bytes(digest_text((digest){0}, "text"), json_string_value(text), length);
    TRY(share(c, name, keep_text, text, &item, p));
    return json_object_set(owner, "image", item->text) == 0 ? STATUS_OK : STATUS_NO_MEMORY;
}

static status share_texts(compiling *c, problem *p)
{
    json_t *owner;
    size_t i;
    const char *name;
    json_array_foreach (json_object_get(c->loaded->json, "layers"), i, owner)
        TRY(share_text(c, owner, p));
    json_object_foreach (json_object_get(c->loaded->json, "maps"), name, owner)
        TRY(share_text(c, owner, p));
    return STATUS_OK;
}

static status make_map(const void *context, shared_item *out, problem *p)
{
    const image_job *job = context;
    if (!(out->value = pool_alloc(&out->memory, sizeof(height_map))))
        return STATUS_NO_MEMORY;
    return height_map_read(out->value, job->decode, &job->file, job->request->options, &out->memory,
                           p);
}

static status make_pyramid(const void *context, shared_item *out, problem *p)
{
    const image_job *job = context;
    (void)p;
    if (!(out->value = pool_alloc(&out->memory, sizeof(pyramid))))
        return STATUS_NO_MEMORY;
    return pyramid_build(out->value, job->map->picture, job->request->blur_px,
                         job->request->repeats, &out->memory);
}

static status share_map(compiling *c, image_job *job, problem *p)
{
    const shared_item *item;
    digest name = digest_text(digest_text((digest){0}, "map"), job->file.name);
    name = digest_bytes(name, &job->request->options, sizeof job->request->options);
    job->map_name = digest_bytes(name, job->file.bytes, job->file.size);
    TRY(share(c, job->map_name, make_map, job, &item, p));
    job->map = item->value;

    if ((c->pixels += picture_size(job->map->picture)) > PICTURE_MAX_PIXELS)
        return refuse(p, STATUS_INVALID,
                      "a recipe's images may have 8193 by 8193 pixels between them, but have more");
    return STATUS_OK;
}

static status share_pyramid(compiling *c, const image_job *job, decoded_image *out, problem *p)
{
    const shared_item *item;
    digest name = digest_text(job->map_name, job->request->repeats ? "repeats" : "ends");
    name = digest_bytes(name, &job->request->blur_px, sizeof job->request->blur_px);
    TRY(share(c, name, make_pyramid, job, &item, p));
    *out = (decoded_image){job->map, item->value};
    return STATUS_OK;
}

/* Maps are read first, and then layers in order, so this is a map's or the next image layer's. */
static status list_image(loaded_recipe *r, const image_job *job)
{
    recipe_image *listed = pool_alloc(&r->pool, sizeof *listed), **end = &r->images;
    if (!listed)
        return STATUS_NO_MEMORY;
    *listed = (recipe_image){
        .map_name = job->request->map_name, .map = job->map, .is_png = is_png(&job->file)};
    for (; *end; end = &(*end)->next)
        listed->layer = (*end)->map_name ? 0 : (*end)->layer + 1;
    while (!recipe_image_owner(r->json, listed))
        listed->layer++;
    *end = listed;
    return STATUS_OK;
}

/* If `bytes` is NULL, it only checks that they could be had. */
static status fetch(image_source *source, const char *name, buffer *bytes, image_file *file,
                    problem *p)
{
    if (is_data_uri(name))
        return bytes ? data_uri_decode(name, bytes, p) : STATUS_OK;
    if (strstr(name, "://"))
        return refuse(p, STATUS_INVALID,
                      "this is a URL, and terraind fetches nothing: download the file, and give "
                      "its path from the recipe's folder, or its bytes as a data: URI");
    if (!source->read_file)
        return refuse(p, STATUS_INVALID,
                      "must be a data: URI, as only a recipe on the server's disk can name a file");
    return source->read_file(source, name, bytes, file, p);
}

static status read_image(builder *b, const image_request *request, decoded_image *out)
{
    compiling *c = (compiling *)b;
    image_job job = {request, c->source->decode, {.name = ""}};
    buffer bytes = {0};
    status st = fetch(c->source, request->source, &bytes, &job.file, b->problem);
    job.file.bytes = bytes.bytes;
    job.file.size = bytes.size;
    if (st == STATUS_OK)
        st = share_map(c, &job, b->problem);
    if (st == STATUS_OK)
        st = list_image(c->loaded, &job);
    buffer_release(&bytes);
    return st == STATUS_OK ? share_pyramid(c, &job, out, b->problem) : st;
}

typedef struct {
    deriver *make;
    const void *context;
} derivation;

static status make_derived(const void *context, shared_item *out, problem *p)
{
    const derivation *d = context;
    (void)p;
    return d->make(d->context, &out->memory, &out->value);
}

static status derive(builder *b, digest name, deriver *make, const void *context, const void **out)
{
    compiling *c = (compiling *)b;
    const shared_item *item;
    if (!c->source->decode)
        return STATUS_OK;
    TRY(share(c, name, make_derived, &(derivation){make, context}, &item, b->problem));
    *out = item->value;
    return STATUS_OK;
}

/* Puts one black pixel in the image's place, which no key of a layer can be wrong for. */
static status skip_image(builder *b, const image_request *request, decoded_image *out)
{
    static const uint16_t black = 0;
    static const height_map map = {{1, 1, (uint16_t *)&black}};
    static const pyramid levels = {{{1, 1, (uint16_t *)&black}}, 1};
    *out = (decoded_image){&map, &levels};
    return fetch(((compiling *)b)->source, request->source, NULL, NULL, b->problem);
}

static int add_to_digest(const char *text, size_t size, void *sum)
{
    *(digest *)sum = digest_bytes(*(digest *)sum, text, size);
    return 0;
}

static status compile(loaded_recipe *r, image_source *images, problem *p)
{
    compiling c = {
        {{&r->pool, p, skip_image, &c.reader.fingerprint, &r->recipe.maps, derive}}, r, images};
    if (!images->decode)
        return reader_read(&c.reader, &recipe_schema, r->json, &r->recipe);

    c.reader.builder.read_image = read_image;
    TRY(share_texts(&c, p));
    TRY(reader_read(&c.reader, &recipe_schema, r->json, &r->recipe));
    r->recipe.fingerprint = c.reader.fingerprint;
    r->bytes += sizeof *r + r->pool.bytes;
    return json_dump_callback(r->json, add_to_digest, &r->spelling, JSON_COMPACT) == 0
               ? STATUS_OK
               : STATUS_NO_MEMORY;
}

status recipe_compile(json_t *json, image_source *images, loaded_recipe **out, problem *p)
{
    loaded_recipe *r = *out = calloc(1, sizeof *r);
    if (!r)
        return STATUS_NO_MEMORY;
    r->references = 1;
    r->json = recipe_json_copy(json);

    status st = r->json ? compile(r, images, p) : STATUS_NO_MEMORY;
    if (st != STATUS_OK) {
        recipe_release(r);
        *out = NULL;
    }
    return st;
}
