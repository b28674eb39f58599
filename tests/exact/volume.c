/* tests/exact/volume.c: the probe's hashes of densities, lists of chunks and brushes. */
#include "core/brushes/batch.h"
#include "core/objects/settle.h"
#include "core/products/formats/objects_json.h"
#include "core/schema/reader.h"
#include "core/surface/packs.h"
#include "core/volume/chunks.h"
#include "tests/exact/probe.h"

enum { DENSITY, CHUNKS, OBJECTS, HEIGHTS, WEIGHTS, BLOCKS, COLUMN_COUNT };

/* Lod-0 samples at the corners of tiles. */
static const rect places[] = {{0, -1024, -512, 1, 1},
                              {0, WORLD_REACH - 2048, 4096 - WORLD_REACH, 1, 1}};

static status mix_lod(uint64_t hashes[COLUMN_COUNT], const world *wd, work *w, rect place, int lod)
{
    rect area = {lod, (place.x >> lod) - 11, (place.z >> lod) - 9, 37, 19};
    terrain_columns columns;
    surface s;
    work_reset(w);
    TRY(surface_fill(wd, w, area, SURFACE_WEIGHTS, &s));
    TRY(surface_pack_weights(w, &s));
    FOR_EACH_CELL (x, y, z, box_of(area)) {
        mix_number(&hashes[HEIGHTS], s.height[rect_index(area, x, z)]);
        for (int k = 0; k < packs_for(s.material_count); k++)
            mix(&hashes[WEIGHTS], s.packed_weights[k][rect_index(area, x, z)]);
    }

    box samples = {area, floor_int(s.height[0] / world_spacing(wd, lod)) - 56, 72};
    float *density;
    TRY(columns_survey(wd, w, area, &columns));
    TRY(density_fill(&columns, w, samples, &density));
    FOR_EACH_CELL (x, y, z, samples)
        mix_number(&hashes[DENSITY], density[box_index(samples, x, y, z)]);

    chunk_list list;
    TRY(chunks_list(wd, w, rect_blocks(area, CHUNK_CELLS), &list));
    for (const chunk_address *c = list.items; c < list.items + list.count; c++)
        mix(&hashes[CHUNKS], hash_cell((uint64_t)c->y, c->x, c->z));
    return STATUS_OK;
}

static status find_objects(const world *wd, work *w, rect place, object_list *out)
{
    rect tile = world_tile(wd, 0, place.x / wd->recipe->tile_size, place.z / wd->recipe->tile_size);
    TRY(objects_of_tile(wd, w, tile, out));
    return objects_settle(wd, w, tile, out);
}

static status mix_place(uint64_t hashes[COLUMN_COUNT], const world *wd, work *w, rect place)
{
    object_list objects;
    for (int lod = 0; lod <= 4; lod += 2)
        TRY(mix_lod(hashes, wd, w, place, lod));
    TRY(find_objects(wd, w, place, &objects));
    mix_objects(&hashes[OBJECTS], &objects);
    return STATUS_OK;
}

/* The volume goes first, so that the surface's strokes move the ground over its edits. */
static void add_strokes(json_t *edits, double spacing_m, rect place, double height_m)
{
    static const char *const brushes[] = {
        "{\"brush\": \"sculpt\", \"strength\": -3.3}",
        "{\"brush\": \"flatten\", \"strength\": 0.7, \"normal\": [0.2, 1, -0.3]}",
        "{\"brush\": \"smooth\", \"strength\": 0.9, \"falloff\": \"constant\"}",
        "{\"brush\": \"paint\", \"strength\": 0.6, \"material\": \"1\"}",
        "{\"brush\": \"sculpt\", \"strength\": 2.1, \"falloff\": \"linear\"}",
    };
    for (int target = TARGET_VOLUME; target >= TARGET_SURFACE; target--)
        for (int k = 0; k < (int)COUNT_OF(brushes); k++) {
            json_t *edit = json_loads(brushes[k], 0, NULL);
            json_object_update_new(
                edit, json_pack("{ss sf s[fff]}", "target", target_names[target], "radius",
                                8.4 * spacing_m, "center", ((double)place.x + 1.3 * k) * spacing_m,
                                height_m, ((double)place.z - 0.7 * k) * spacing_m));
            json_array_append_new(edits, edit);
        }
}

static status plan_edits(json_t *edits, const world *wd, work *w, rect place)
{
    surface ground;
    object_list objects;
    work_reset(w);
    TRY(surface_fill(wd, w, place, SURFACE_HEIGHT, &ground));
    TRY(find_objects(wd, w, place, &objects));
    add_strokes(edits, wd->recipe->spacing, place, ground.height[0]);
    if (objects.count) {
        char id[OBJECT_ID_SIZE];
        object_id_print(objects.items[objects.count - 1].id, id);
        json_array_append_new(edits, json_pack("{ss ss}", "brush", "remove", "object", id));
    }
    return STATUS_OK;
}

static status apply_edits(const json_t *body, const world *wd, work *w, batch_result *out,
                          problem *p)
{
    edit_batch batch;
    TRY(batch_read(&batch, body, &out->pool, p));
    TRY(batch_apply(&batch, wd, w, NULL, out, p));
    return draft_coarsen(&out->draft, w);
}

/* A sum, since the blocks' order is no part of the promise. */
static uint64_t hash_blocks(const draft *d)
{
    uint64_t sum = 0;
    for (const draft_block *b = d->first; b; b = b->next) {
        block_key k = b->key;
        uint64_t hash =
            hash_cell(hash_cell(hash_cell(0, k.target, k.channel), k.lod, k.y), k.x, k.z);
        bool is_removal = k.target == TARGET_OBJECTS && k.channel == 0; /* Its key says it all. */
        for (size_t at = 0; !is_removal && at < block_cells(k.target); at++)
            mix(&hash, (uint64_t)b->cells[at]);
        sum += hash;
    }
    return sum;
}

static status print_line(const char *name, const world *wd, work *w, const draft *d)
{
    uint64_t hashes[COLUMN_COUNT] = {[BLOCKS] = hash_blocks(d)};
    for (size_t k = 0; k < COUNT_OF(places); k++)
        TRY(mix_place(hashes, wd, w, places[k]));
    print_hashes(name, wd->edits ? "edited" : "volume", hashes, COLUMN_COUNT);
    return STATUS_OK;
}

status print_volume(const char *name, const recipe *r, work *w, problem *p)
{
    world wd = probed_world(r);
    json_t *edits = json_array(), *body = json_pack("{so}", "edits", edits);
    batch_result result;
    batch_result_init(&result, NULL);

    status st = print_line(name, &wd, w, &result.draft);
    for (size_t k = 0; k < COUNT_OF(places) && st == STATUS_OK; k++)
        st = plan_edits(edits, &wd, w, places[k]);
    if (st == STATUS_OK)
        st = apply_edits(body, &wd, w, &result, p);
    wd.edits = &result.draft.source;
    if (st == STATUS_OK)
        st = print_line(name, &wd, w, &result.draft);
    batch_result_release(&result);
    json_decref(body);
    return st;
}

/* A stroke of each building tool, around the origin and at the height that is given four times. */
#define BUILDING_STROKES                                                                         \
    "{'edits': [{'brush': 'sculpt', 'target': 'volume', 'center': [1.3, %d, 2], 'strength': -9," \
    " 'size': [21, 9, 13], 'yaw': 0.7},"                                                         \
    "{'brush': 'sculpt', 'target': 'volume', 'center': [0, %d, 0], 'to': [-31, %d, 17.5],"       \
    " 'radius': 9, 'inner_radius': 4, 'strength': -20},"                                         \
    "{'brush': 'sculpt', 'center': [0, 0, 0], 'radius': 200, 'inner_radius': 150, 'strength': "  \
    "-7},"                                                                                       \
    "{'brush': 'pad', 'center': [9, -4.5], 'size': [40, 25], 'yaw': -1, 'material': '1'},"       \
    "{'brush': 'path', 'points': [[-150, 30], [0, %d, 8], [90, -140]], 'material': '0'},"        \
    "{'brush': 'restore', 'center': [-20, 0, 9], 'radius': 30, 'inner_radius': 11}]}"

static status mix_water(uint64_t *hash, const world *wd, work *w, int lod)
{
    surface s;
    work_reset(w);
    TRY(surface_fill(wd, w, rect_grown((rect){lod, 0, 0, 1, 1}, 128 >> lod), SURFACE_WATER, &s));
    FOR_EACH_CELL (x, y, z, box_of(s.area))
        mix_number(hash, s.water[rect_index(s.area, x, z)]);
    return STATUS_OK;
}

status print_building(const char *name, const recipe *r, work *w, problem *p)
{
    world wd = probed_world(r);
    surface ground;
    char text[1000];
    work_reset(w);
    TRY(surface_fill(&wd, w, (rect){0, 0, 0, 1, 1}, SURFACE_HEIGHT, &ground));
    int y = (int)ground.height[0];
    snprintf(text, sizeof text, BUILDING_STROKES, y - 12, y - 12, y - 3, y - 5);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';

    json_t *body = json_loads(text, 0, NULL);
    batch_result result;
    batch_result_init(&result, NULL);
    status st = apply_edits(body, &wd, w, &result, p);
    wd.edits = &result.draft.source;
    uint64_t hashes[] = {hash_blocks(&result.draft), 0};
    for (int lod = 0; lod <= 2 && st == STATUS_OK; lod += 2)
        st = mix_water(&hashes[1], &wd, w, lod);
    print_hashes(name, "built ", hashes, COUNT_OF(hashes));
    batch_result_release(&result);
    json_decref(body);
    return st;
}
