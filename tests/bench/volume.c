/* tests/bench/volume.c: the parts of a chunk. Their peers are not packaged. */
#include "core/meshing/chunk_mesh.h"
#include "core/meshing/marching.h"
#include "core/noise/noise.h"
#include "core/volume/chunks.h"
#include "tests/bench/race.h"
#include "tests/bench/rows.h"
#include "tests/bench/scene.h"

static const noise four_octaves = {64, 1, 4, 0.5f, 2};

typedef struct {
    work *work;
    mesh_field field;
} marching;

static size_t noise_box(void *context)
{
    scene *s = context;
    box samples = chunk_samples(0, s->visits++, 0, 0);
    work_reset(s->work);
    float *values = scratch_alloc(s->work, box_size(samples) * sizeof *values);
    REQUIRE(noise_fill_box(&four_octaves, 1, 1, 1, samples, s->work, values) == STATUS_OK);
    return 0;
}

static size_t march_again(void *context)
{
    const marching *s = context;
    size_t saved = scratch_save(s->work);
    mesh m = {.vertices = scratch_alloc(s->work, MARCHING_MAX_VERTICES * sizeof *m.vertices),
              .indices = scratch_alloc(s->work, MARCHING_MAX_INDICES * sizeof *m.indices)};
    s->work->budget = WORK_BUDGET;
    REQUIRE(marching_cubes(s->work, &s->field, 1, &m) == STATUS_OK);
    scratch_restore(s->work, saved);
    return m.vertex_count * sizeof *m.vertices + m.index_count * sizeof *m.indices;
}

/* Each is the chunk at the ground of another column. */
static size_t whole_chunk(void *context)
{
    scene *s = context;
    surface ground;
    mesh m;
    int64_t x = s->visits++ % 64;
    work_reset(s->work);
    REQUIRE(surface_fill(&s->world, s->work, (rect){0, x * CHUNK_CELLS, 0, 1, 1}, SURFACE_HEIGHT,
                         &ground) == STATUS_OK);
    REQUIRE(chunk_mesh(&s->world, s->work,
                       chunk_samples(0, x, floor_int(ground.height[0] / CHUNK_CELLS), 0), false,
                       &m) == STATUS_OK);
    return 0;
}

static size_t list_chunks(void *context)
{
    scene *s = context;
    chunk_list list;
    work_reset(s->work);
    REQUIRE(chunks_list(&s->world, s->work, tile_columns(world_tile(&s->world, 0, 1, 0)), &list) ==
            STATUS_OK);
    return 0;
}

void bench_volume(void)
{
    scene s = scene_open("caverns");
    race_run(&(race){"volume: 4 octaves of noise on 33^3",
                     .contenders = {{"terraind", noise_box, .context = &s}}});
    race_run(&(race){"volume: a chunk of caverns, from seed to coloured mesh",
                     .contenders = {{"terraind", whole_chunk, .context = &s}}});
    race_run(&(race){"volume: the list of chunks for a tile of caverns",
                     .contenders = {{"terraind", list_chunks, .context = &s}}});

    box frame = box_grown(chunk_samples(0, 0, 0, 0), 1, 1);
    work_reset(s.work);
    float *density = scratch_alloc(s.work, box_size(frame) * sizeof *density);
    REQUIRE(noise_fill_box(&four_octaves, 1, 1, 1, frame, s.work, density) == STATUS_OK);
    race_run(&(race){"volume: marching cubes with normals, through that noise",
                     .contenders = {{"terraind", march_again,
                                     .context = &(marching){s.work, {frame, density, density}}}}});
    scene_close(&s);
}
