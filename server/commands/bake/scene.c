/* server/commands/bake/scene.c: the whole bake as one GLB, which is never held in memory.
 *
 * A GLB's JSON comes before its arrays, but states their sizes. So the objects' nodes, which are
 * nearly all of the JSON, go straight to the file, while each array grows in a spool: a file of its
 * own, which is copied in at the end. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/commands/bake/objects.h"
#include "server/commands/bake/ordered.h"
#include "server/commands/bake/scene_json.h"
#include "server/commands/bake/scene_meshes.h"
#include "server/commands/bake/stages.h"

#define MAX_GEOMETRIES (SCENE_PLACEHOLDER + MAX_OBJECT_KINDS)

typedef struct {
    bake_file vertices, indices;
} spools;

typedef struct {
    bake *bake;
    bake_file file;
    geometry all[MAX_GEOMETRIES];
    spools spools[MAX_GEOMETRIES];
    size_t count;
} scene;

typedef struct {
    uint32_t size;
    char type[4];
} chunk_header;

typedef struct {
    char magic[4];
    uint32_t version, size;
    chunk_header json;
} glb_header;

static void geometry_begin(scene *s, const char *name, const float *color, size_t vertex_size)
{
    spools *files = &s->spools[s->count];
    s->all[s->count++] = (geometry){name, color, vertex_size, .min = {INFINITY, INFINITY, INFINITY},
                                    .max = {-INFINITY, -INFINITY, -INFINITY}};
    char spool[32];
    snprintf(spool, sizeof spool, "%zu.vertices", s->count);
    bake_file_open(&files->vertices, s->bake, spool);
    snprintf(spool, sizeof spool, "%zu.indices", s->count);
    bake_file_open(&files->indices, s->bake, spool);
}

/* It renumbers the part's indices. */
static status geometry_add(scene *s, size_t number, const mesh_part *part)
{
    geometry *g = &s->all[number];
    spools *files = &s->spools[number];
    TRY(buffer_status(&part->vertices));
    TRY(buffer_status(&part->indices));
    for (size_t at = 0; at < part->vertices.size; at += g->vertex_size)
        for (int axis = 0; axis < 3; axis++) {
            float value = ((const float *)(part->vertices.bytes + at))[axis];
            g->min[axis] = MIN(g->min[axis], value);
            g->max[axis] = MAX(g->max[axis], value);
        }
    FOR_EACH_ITEM (uint32_t, index, &part->indices)
        *index += (uint32_t)g->vertex_count;
    g->vertex_count += part->vertices.size / g->vertex_size;
    g->index_count += BUFFER_COUNT(&part->indices, uint32_t);
    TRY(bake_file_write(&files->vertices, part->vertices.bytes, part->vertices.size));
    return bake_file_write(&files->indices, part->indices.bytes, part->indices.size);
}

/* A tile's result is four arrays, each after its size: the ground's two, and then the water's. */
static status mesh_tile(void *context, work *w, int64_t x, int64_t z, buffer *out)
{
    mesh_part ground = {0}, water = {0};
    status st = mesh_ground_and_water(((scene *)context)->bake, w, x, z, &ground, &water);
    buffer *arrays[] = {&ground.vertices, &ground.indices, &water.vertices, &water.indices};
    for (size_t k = 0; k < COUNT_OF(arrays); k++) {
        out->failed |= arrays[k]->failed;
        buffer_append(out, &(uint32_t){(uint32_t)arrays[k]->size}, sizeof(uint32_t));
        if (arrays[k]->size)
            buffer_append(out, arrays[k]->bytes, arrays[k]->size);
        buffer_release(arrays[k]);
    }
    return st;
}

static buffer next_array(uint8_t **next)
{
    buffer array = {*next + sizeof(uint32_t), *(const uint32_t *)*next};
    *next = array.bytes + array.size;
    return array;
}

static status take_tile(void *context, buffer *made)
{
    uint8_t *next = made->bytes;
    for (int k = SCENE_GROUND; k <= SCENE_WATER; k++) {
        mesh_part part = {next_array(&next)};
        part.indices = next_array(&next);
        TRY(geometry_add(context, k, &part));
    }
    return STATUS_OK;
}

static rect tiles_of(const bake *b)
{
    int across = (b->area.width - 1) / SCENE_TILE_CELLS;
    return (rect){.width = across, .height = across};
}

/* Releases the part. */
static status add_whole(scene *s, const char *name, const float *color, mesh_part *part)
{
    geometry_begin(s, name, color, 3 * sizeof(float));
    status st = geometry_add(s, s->count - 1, part);
    buffer_release(&part->vertices);
    buffer_release(&part->indices);
    return st;
}

static status spool_geometry(scene *s)
{
    static const float white[] = {1, 1, 1}, blue[] = {0.03f, 0.12f, 0.2f};
    bake *b = s->bake;
    geometry_begin(s, "ground", white, sizeof(ground_vertex));
    geometry_begin(s, "water", blue, 3 * sizeof(float));
    TRY(ordered_run(b, (ordered_pass){tiles_of(b), mesh_tile, take_tile, s}));

    for (int k = SCENE_RIVERS; k <= SCENE_ROADS; k++) {
        mesh_part part = {0};
        mesh_lines(b, k == SCENE_RIVERS ? &b->rivers : &b->roads, &part);
        TRY(add_whole(s, k == SCENE_RIVERS ? "rivers" : "roads", k == SCENE_RIVERS ? blue : white,
                      &part));
    }
    for (size_t k = 0; k < b->world->recipe->objects.count; k++) {
        const object_kind *kind = &b->world->recipe->objects.items[k];
        mesh_part part = {0};
        const float *color = mesh_placeholder(kind, &part);
        TRY(add_whole(s, kind->kind, color, &part));
    }
    return STATUS_OK;
}

static status write_text(void *context, const buffer *text)
{
    TRY(buffer_status(text));
    return bake_file_write(&((scene *)context)->file, text->bytes, text->size);
}

static status refuse_unreadable(const scene *s, const char *path)
{
    return refuse(s->bake->problem, STATUS_FAILED, "cannot read %s: %s", path, strerror(errno));
}

static status copy_in(scene *s, const char *path)
{
    FILE *from = fopen(path, "rb");
    if (!from)
        return refuse_unreadable(s, path);
    uint8_t bytes[1 << 17];
    status st = STATUS_OK;
    for (size_t size; st == STATUS_OK && (size = fread(bytes, 1, sizeof bytes, from));)
        st = bake_file_write(&s->file, bytes, size);
    if (ferror(from))
        st = refuse_unreadable(s, path);
    fclose(from);
    return st;
}

static status move_in(scene *s, const bake_file *spool)
{
    TRY(copy_in(s, spool->path.text));
    unlink(spool->path.text);
    return STATUS_OK;
}

static uint64_t size_so_far(const scene *s)
{
    return (uint64_t)ftello(s->file.out.file);
}

static status pad_chunk(scene *s, const char padding[3])
{
    return bake_file_write(&s->file, padding, -size_so_far(s) % 4);
}

static status write_json(scene *s, const char *texture, uint64_t *binary_size)
{
    struct stat image;
    if (stat(texture, &image) != 0)
        return refuse_unreadable(s, texture);
    TRY(bake_file_write(&s->file, SCENE_JSON_START, strlen(SCENE_JSON_START)));
    TRY(objects_print(s->bake, (object_printer){scene_print_node, write_text, s}));

    buffer rest = {0};
    *binary_size = round_up(scene_print_rest(&rest, s->bake, s->all, (uint64_t)image.st_size), 4);
    status st = write_text(s, &rest);
    buffer_release(&rest);
    return st == STATUS_OK ? pad_chunk(s, "   ") : st;
}

static status write_glb(scene *s)
{
    file_path texture = folder_file(s->bake->folder, "color.png");
    glb_header header = {"glTF", 2, .json.type = "JSON"};
    uint64_t binary_size = 0;
    TRY(bake_file_write(&s->file, &header, sizeof header)); /* Its sizes are not yet known. */
    TRY(write_json(s, texture.text, &binary_size));

    uint64_t size = size_so_far(s) + sizeof(chunk_header) + binary_size;
    if (size > UINT32_MAX)
        return refuse(s->bake->problem, STATUS_TOO_LARGE,
                      "the scene comes to %.1f GB, but a GLB holds 4.2; lower --size, raise --lod, "
                      "or give --no-objects",
                      (double)size / 1e9);
    header.size = (uint32_t)size;
    header.json.size = (uint32_t)(size_so_far(s) - sizeof header);

    TRY(bake_file_write(&s->file, &(chunk_header){(uint32_t)binary_size, "BIN"},
                        sizeof(chunk_header)));
    for (const spools *files = s->spools; files < s->spools + s->count; files++) {
        TRY(move_in(s, &files->vertices));
        TRY(move_in(s, &files->indices));
    }
    TRY(copy_in(s, texture.text));
    TRY(pad_chunk(s, "\0\0"));
    if (fseeko(s->file.out.file, 0, SEEK_SET) != 0)
        s->file.out.error = errno;
    return bake_file_write(&s->file, &header, sizeof header);
}

static size_t count_steps(const bake *b)
{
    return square_count(tiles_of(b)) + objects_count_steps(b);
}

static status write_scene(bake *b)
{
    scene s = {b};
    status st = spool_geometry(&s);
    for (spools *files = s.spools; files < s.spools + s.count; files++) {
        st = output_close(&files->vertices.out, st, b->problem);
        st = output_close(&files->indices.out, st, b->problem);
    }
    TRY(st);
    bake_file_open(&s.file, b, "scene.glb");
    return output_close(&s.file.out, write_glb(&s), b->problem);
}

const bake_stage scene_stage = {count_steps, write_scene};
