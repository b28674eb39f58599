/* Whatever recipe is accepted, each product can be made at each lod, within a request's scratch
 * space and budget. The exceptions are those in docs/limits.md.
 * RECIPES=500 in the environment makes a longer search. */
#include <stdio.h>
#include <string.h>

#include "core/meshing/chunk_mesh.h"
#include "core/meshing/tile_mesh.h"
#include "core/objects/settle.h"
#include "core/products/formats/glb.h"
#include "core/products/formats/objects_json.h"
#include "core/products/formats/raster.h"
#include "core/queries/spawn.h"
#include "core/schema/describe.h"
#include "core/surface/river_lines.h"
#include "core/volume/chunks.h"
#include "tests/unit/pngs.h"
#include "tests/unit/random_json.h"
#include "tests/unit/support.h"

#define USUAL_RECIPES 6
#define TRIES 20
#define MOST_ITEMS 32     /* The recipe is read again for each. */
#define MOST_EROSIONS 3   /* Each one multiplies the work of the layers below it. */
#define MOST_CHUNKS 20000 /* That a tile's features pass through. Each must be examined. */

/* Each of these makes the most demanding of the products that share its code. */
typedef status maker(const world *wd, work *w, rect tile, buffer *out);

static status make_raster(const world *wd, work *w, rect tile, buffer *out)
{
    raster_writer writer =
        raster_begin(RASTER_COLOR_PNG, tile.width, tile.height, wd->recipe->range);
    surface s;
    TRY(surface_fill(wd, w, tile, SURFACE_COLOR, &s));
    return raster_write_band(&writer, w, &s, out);
}

static status write_glb(work *w, const mesh *m, buffer *out)
{
    styled_mesh styled = mesh_styled(
        m, (mesh_style){
               .normals = true, .uvs = true, .colors = true, .weights = true, .uv_scale = NAN});
    return glb_write(out, w, &styled);
}

static status make_mesh(const world *wd, work *w, rect tile, buffer *out)
{
    mesh m;
    TRY(tile_mesh(wd, w, tile, (tile_mesh_options){(float)world_spacing(wd, tile.lod) / 4}, &m));
    return write_glb(w, &m, out);
}

static status make_objects(const world *wd, work *w, rect tile, buffer *out)
{
    object_list list;
    if (tile.lod > OBJECTS_MAX_LOD)
        return STATUS_OK;
    TRY(objects_of_tile(wd, w, tile, &list));
    TRY(objects_settle(wd, w, tile, &list));
    return objects_json_write(out, wd->recipe, &list, -1);
}

static status make_rivers(const world *wd, work *w, rect tile, buffer *out)
{
    (void)out;
    return river_lines_of_tile(wd, w, tile, &(river_lines){0});
}

static double height_of(interval span)
{
    return fmax(0, span.max - span.min);
}

/* A bound on the chunks that the ground and the caves of a tile pass through. */
static double count_touched_chunks(const world *wd, work *w, rect tile)
{
    terrain_columns c;
    rect columns = tile_columns(tile);
    double height_m = 0;
    assert_ok(columns_survey(wd, w, tile, &c));
    for (; c.cave_levels > 0; c.cave_levels--)
        height_m += height_of(columns_cave_span(&c, tile, c.cave_levels - 1));
    height_m += height_of(columns_span(&c, tile));
    work_reset(w);
    return columns.width * columns.height * height_m / (CHUNK_CELLS * world_spacing(wd, tile.lod));
}

static status make_chunks(const world *wd, work *w, rect tile, buffer *out)
{
    chunk_list list = {0};
    mesh m;
    if (count_touched_chunks(wd, w, tile) <= MOST_CHUNKS)
        TRY(chunks_list(wd, w, tile_columns(tile), &list));
    chunk_address c = list.count ? list.items[list.count / 2] : (chunk_address){0};
    work_reset(w);
    TRY(chunk_mesh(wd, w, chunk_samples(tile.lod, c.x, c.y, c.z), false, &m));
    return write_glb(w, &m, out);
}

static status make_spawn(const world *wd, work *w, rect tile, buffer *out)
{
    (void)out;
    return tile.lod == 0 ? spawn_find(wd, w, &(spawn_point){0}) : STATUS_OK;
}

static const struct {
    const char *name;
    maker *make;
} makers[] = {{"color.png", make_raster},     {"mesh.glb", make_mesh},
              {"objects.json", make_objects}, {"rivers.json", make_rivers},
              {"a chunk", make_chunks},       {"the spawn", make_spawn}};

static void assert_servable(const world *wd, int lod)
{
    for (size_t i = 0; i < COUNT_OF(makers); i++) {
        buffer out = {0};
        work_reset(test_work());
        status st = makers[i].make(wd, test_work(), world_tile(wd, lod, -1, 0), &out);
        buffer_release(&out);
        assert_that(st == STATUS_OK, "%s cannot be made at lod %d", makers[i].name, lod);
    }
}

/* `count` copies of an item with commas between. A %d in it gets the copy's number. */
static const char *repeated(const char *item, int count)
{
    buffer *list = test_buffer();
    const char *mark = strstr(item, "%d");
    for (int k = 0; k < count; k++) {
        buffer_printf(list, "%s%.*s", k ? "," : "", (int)(mark - item), item);
        buffer_printf(list, "%d%s", k, mark + 2);
    }
    buffer_append(list, "", 1);
    return (const char *)list->bytes;
}

TEST(the_most_counted_objects_are_served_at_the_coarsest_lod)
{
    const char *kind = "{'kind': 'k%d', 'radius': 0.5, 'per_tile': [256, 256]}";
    assert_servable(world_of("{'objects': [%s]}", repeated(kind, MAX_OBJECT_KINDS)),
                    OBJECTS_MAX_LOD);
}

TEST(the_most_woods_and_the_widest_footprints_are_served_on_the_largest_tile)
{
    const char *kind = "{'kind': 'k%d', 'radius': 106, 'per_hectare': 9, 'clumps': {}}";
    const world *wd =
        world_of("{'tile_size': 512, 'objects': [%s]}", repeated(kind, MAX_OBJECT_KINDS));
    assert_servable(wd, 0);
    assert_servable(wd, OBJECTS_MAX_LOD);
}

TEST(the_deepest_stack_of_layers_is_served_on_the_largest_tile_and_has_no_seam)
{
    const char *layer = "{'type': 'erosion', 'largest': 4, 'smallest': 4, 'talus': 30.%d}";
    const world *wd =
        world_of("{'tile_size': 512, 'layers': [{'type': 'noise'}, %s]}", repeated(layer, 15));
    surface whole = fill(wd, world_tile(wd, 0, 0, 0), SURFACE_COLOR);
    surface strip = fill(wd, (rect){0, 100, 0, 4, 513}, SURFACE_COLOR);
    assert_surfaces_agree(&whole, &strip);
}

TEST(the_deepest_caves_are_listed_on_the_largest_tile)
{
    const world *wd =
        world_of("{'tile_size': 512, 'spacing': 0.1, 'sea_level': -9000, 'range': [-9000, 99],"
                 "'caves': {'depth': 500, 'levels': 4, 'spacing': 10, 'entrances': 0}}");
    chunk_list list;
    work_reset(test_work());
    assert_ok(chunks_list(wd, test_work(), tile_columns(world_tile(wd, 0, 0, 0)), &list));
    assert_between((double)list.count, 1000, INFINITY);
}

static bool is_accepted(json_t *json)
{
    loaded_recipe *r;
    if (recipe_from_json(json, &r, &(problem){0}) != STATUS_OK)
        return false;
    recipe_release(r);
    return true;
}

static int count_erosions(const json_t *json)
{
    const json_t *layers = json_object_get(json, "layers");
    int count = 0;
    for (size_t i = 0; i < json_array_size(layers); i++)
        count += !strcmp(json_string_value(json_object_get(json_array_get(layers, i), "type")),
                         "erosion");
    return count;
}

static void add_key(const field *f, void *json)
{
    if (f->type == FIELD_LIST && f->min == 0) {
        json_t *list = json_array();
        size_t wanted = (size_t)fmin(MOST_ITEMS, random_between(0, 1) ? f->max : f->max / 4);
        json_object_set_new(json, f->name, list);
        for (size_t n = 0; n < TRIES * wanted && json_array_size(list) < wanted; n++) {
            json_array_append_new(list, random_extreme_json(f->item));
            if (!is_accepted(json) || count_erosions(json) > MOST_EROSIONS)
                json_array_remove(list, json_array_size(list) - 1);
        }
    } else if (random_between(0, 3)) {
        json_object_set_new(json, f->name, random_extreme_json(f));
        if (!is_accepted(json))
            json_object_del(json, f->name);
    }
}

TEST(every_product_of_an_extreme_recipe_can_be_made)
{
    const char *asked = getenv("RECIPES");
    for (long n = asked ? strtol(asked, NULL, 10) : USUAL_RECIPES; n > 0; n--) {
        json_t *json = json_object();
        loaded_recipe *r;
        schema_each_field(&recipe_schema, add_key, json);
        assert_ok(recipe_from_json(json, &r, &(problem){0}));
        json_decref(json);
        world wd = recipe_world(r, "1");
        const int lods[] = {0, (int)random_between(1, OBJECTS_MAX_LOD - 1), OBJECTS_MAX_LOD,
                            (int)random_between(OBJECTS_MAX_LOD + 1, MAX_LOD)};
        for (size_t i = 0; i < COUNT_OF(lods); i++)
            assert_servable(&wd, lods[i]);
        recipe_release(r);
    }
}
