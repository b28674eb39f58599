/* tests/exact/probe.c: prints hashes of what recipes compute, to compare builds and machines.
 *
 *     probe        lists the instruction sets that this processor has
 *     probe SET    prints lines for each built-in recipe, and each in tests/exact/recipes
 *
 * It opens no file, so it runs wherever the library does. */
#include <stdio.h>
#include <string.h>

#include "config/images/raw.h"
#include "core/base/embedded.h"
#include "core/base/host_state.h"
#include "core/recipe/png_read.h"
#include "core/recipe/recipe_compile.h"
#include "core/schema/document.h"
#include "core/surface/packs.h"
#include "core/surface/river_lines.h"
#include "tests/exact/probe.h"
#include "tests/exact/unusual.h"

extern const embedded_file probe_files[];

enum { HEIGHTS, WATER, NORMALS, WEIGHTS, COLORS, OBJECTS, TRAITS, RIVERS, COLUMN_COUNT };

/* Odd, so that rows end inside a vector of any width. */
enum { PATCH_WIDTH = 53, PATCH_HEIGHT = 37 };

static const int lods[] = {0, 1, 4, 7, 11, MAX_LOD};

/* In lod-0 samples. */
static const struct place {
    int64_t x, z;
} places[] = {
    {0, 0},
    {-7001, -123457},
    {90001, -3011},
    {WORLD_REACH - 1, -WORLD_REACH},
    {-WORLD_REACH, WORLD_REACH - 1},
};

static void mix_sample(uint64_t hashes[COLUMN_COUNT], const surface *s, size_t at)
{
    mix_number(&hashes[HEIGHTS], s->height[at]);
    mix_number(&hashes[WATER], s->water[at]);
    for (int axis = 0; axis < 3; axis++)
        mix_number(&hashes[NORMALS], s->normal[axis][at]);
    for (int t = 0; t < TRAIT_COUNT; t++)
        if (s->traits[t])
            mix_number(&hashes[TRAITS], s->traits[t][at]);
    for (int m = 0; m < s->material_count; m++)
        mix_number(&hashes[WEIGHTS], s->weights[m][at]);
    for (int k = 0; k < packs_for(s->material_count); k++)
        mix(&hashes[WEIGHTS], s->packed_weights[k][at]);
    mix(&hashes[COLORS], s->color[at]);
}

static void mix_rivers(uint64_t *hash, const river_lines *lines)
{
    for (size_t k = 0; k < lines->count; k++) {
        const river_point *p = &lines->points[k];
        const double values[] = {p->x, p->z, p->level, p->width, p->ends_line};
        for (size_t i = 0; i < COUNT_OF(values); i++)
            mix_number(hash, values[i]);
    }
}

/* The first of `size` samples around a place, moved to lie inside the world. */
static int64_t first_around(int64_t place, int lod, int size)
{
    int64_t reach = WORLD_REACH >> lod;
    return MAX(-reach, MIN((place >> lod) - size / 2, reach - size + 1));
}

static status mix_place(uint64_t hashes[COLUMN_COUNT], const world *wd, work *w, int lod,
                        struct place p)
{
    rect patch = {lod, first_around(p.x, lod, PATCH_WIDTH), first_around(p.z, lod, PATCH_HEIGHT),
                  PATCH_WIDTH, PATCH_HEIGHT};
    surface s;
    work_reset(w);
    TRY(surface_fill(wd, w, patch, SURFACE_COLOR, &s));
    TRY(surface_pack_weights(w, &s));
    for (int j = 0; j < patch.height; j++)
        for (int i = 0; i < patch.width; i++)
            mix_sample(hashes, &s, rect_index(patch, patch.x + i, patch.z + j));

    int size = wd->recipe->tile_size;
    rect tile = world_tile(wd, lod, floor_div(p.x >> lod, size), floor_div(p.z >> lod, size));
    river_lines lines;
    TRY(river_lines_of_tile(wd, w, tile, &lines));
    mix_rivers(&hashes[RIVERS], &lines);
    if (lod > OBJECTS_MAX_LOD)
        return STATUS_OK;

    object_list objects;
    TRY(objects_of_tile(wd, w, tile, &objects));
    mix_objects(&hashes[OBJECTS], &objects);
    return STATUS_OK;
}

static status print_lod(const char *name, const recipe *r, work *w, int lod, problem *p)
{
    world wd = probed_world(r);
    uint64_t hashes[COLUMN_COUNT] = {0};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        status st = mix_place(hashes, &wd, w, lod, places[i]);
        if (st != STATUS_OK)
            return refuse(p, st, "%s fails at lod %d with status %d", name, lod, st);
    }
    char label[16];
    snprintf(label, sizeof label, "%3d", lod);
    print_hashes(name, label, hashes, COLUMN_COUNT);
    return STATUS_OK;
}

/* The formats that need neither libtiff nor libjpeg, which the cross builds do not have. */
static status decode(const image_file *file, image_scan *scan)
{
    return (is_raw_name(file->name) ? raw_decode : png_decode)(file, scan);
}

static const char *name_of(const embedded_file *file)
{
    const char *slash = strrchr(file->name, '/');
    return slash ? slash + 1 : file->name;
}

static status read_file(image_source *self, const char *name, buffer *bytes, image_file *file,
                        problem *p)
{
    (void)self;
    for (const embedded_file *f = probe_files; f->name; f++)
        if (strcmp(name_of(f), name) == 0) {
            file->name = name_of(f);
            buffer_append(bytes, f->start, embedded_size(f));
            return buffer_status(bytes);
        }
    return refuse(p, STATUS_INVALID, "there is no %s", name);
}

static status print_recipe(const char *name, const recipe *r, work *w, problem *p)
{
    for (size_t i = 0; i < COUNT_OF(lods); i++)
        TRY(print_lod(name, r, w, lods[i], p));
    if (strcmp(name, "alpine.json") == 0 || strcmp(name, "islands.json") == 0)
        TRY(print_places(name, r, w, p));
    if ((r->has_seepage && strstr(name, "every-")) || strcmp(name, "caverns.json") == 0)
        TRY(print_building(name, r, w, p));
    return print_volume(name, r, w, p);
}

static status print_file(const embedded_file *file, work *w, problem *p)
{
    json_t *json;
    loaded_recipe *r;
    TRY(document_parse(file->start, embedded_size(file), &json, p));
    status st = recipe_compile(json, &(image_source){decode, read_file}, &r, p);
    json_decref(json);
    TRY(st);

    char fingerprint[DIGEST_TEXT_SIZE];
    digest_print(recipe_fingerprint(r, "probe"), fingerprint);
    printf("%-24s fingerprint %s\n", name_of(file), fingerprint);
    st = print_recipe(name_of(file), &r->recipe, w, p);
    recipe_release(r);
    return st;
}

static status print_recipes(work *w, problem *p)
{
    printf("%-24s lod heights  water    normals  weights  colours  objects  traits   rivers\n",
           "recipe");
    printf("%-24s state  density  chunks   objects  heights  weights  blocks\n", "recipe");
    for (const embedded_file *file = built_in_recipes; file->name; file++)
        TRY(print_file(file, w, p));
    for (const embedded_file *file = probe_files; file->name; file++)
        if (strstr(file->name, ".json"))
            TRY(print_file(file, w, p));
    return STATUS_OK;
}

int main(int argc, char **argv)
{
    if (argc == 1) {
        for (isa which = 0; isa_names[which]; which++)
            if (isa_supported(which))
                puts(isa_names[which]);
        return 0;
    }
    isa chosen = 0;
    while (isa_names[chosen] && strcmp(isa_names[chosen], argv[1]) != 0)
        chosen++;

    /* The hashes must hold in a game engine too, on every target. */
    host_state engine;
    make_arithmetic_unusual();
    host_state_save(&engine);
    if (flushes_to_zero())
        return fputs("probe: tiny numbers are still flushed to zero\n", stderr), 1;

    problem p = {"out of memory"};
    work *w = work_create(chosen);
    status st = w ? STATUS_OK : STATUS_NO_MEMORY;
    if (!isa_names[chosen])
        st = refuse(&p, STATUS_INVALID, "%s is not an instruction set", argv[1]);
    if (st == STATUS_OK)
        st = print_recipes(w, &p);
    if (st != STATUS_OK)
        fprintf(stderr, "probe: %s\n", p.detail);
    work_destroy(w);
    return st != STATUS_OK;
}
