/* tests/bench/mesh.c: from given heights to vertices and indices, beside martini under node. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/meshing/tile_mesh.h"
#include "tests/bench/rows.h"
#include "tests/bench/scene.h"
#include "tests/bench/servers.h"
#include "tests/unit/mesh_measures.h"

#define ERROR_M 0.25f
#define REPORT "martini.log"

typedef struct {
    scene scene;
    surface ground;
    server node; /* Only its folder, through which the two exchange files. */
} match;

static size_t with_terraind(void *context)
{
    match *m = context;
    size_t saved = scratch_save(m->scene.work);
    REQUIRE(tile_mesh_of_surface(&m->scene.world, m->scene.work, &m->ground,
                                 (tile_mesh_options){ERROR_M, .bare = true},
                                 &(mesh){0}) == STATUS_OK);
    scratch_restore(m->scene.work, saved);
    return 0;
}

static score with_martini(void *context)
{
    const server *node = &((match *)context)->node;
    char script[PATH_MAX], error[16];
    REQUIRE(realpath("tests/bench/martini.mjs", script));
    snprintf(error, sizeof error, "%g", ERROR_M);
    server_run(node, REPORT, (const char *[]){"node", script, error, NULL});
    return (score){(double)server_logged(node, REPORT, "microseconds=")};
}

static void give_heights(match *m)
{
    buffer *rows = &m->scene.out;
    for (size_t j = 0; j < TILE_SIDE; j++)
        buffer_append(rows, m->ground.height + j * rect_stride(m->ground.area),
                      TILE_SIDE * sizeof(float));
    server_save(&m->node, "heights.f32", rows);
}

static void print_quality(const char *name, const surface *ground, triangle_list triangles)
{
    printf("  %s: %zu triangles, truly %.3f m off\n", name, triangles.count / 3,
           true_error(ground->area, ground->height, triangles));
}

static void compare_quality(const match *m)
{
    rect tile = m->ground.area;
    triangle_list ours;
    REQUIRE(triangulate(&(triangulation){tile, m->ground.height, ERROR_M}, m->scene.work, &ours) ==
            STATUS_OK);
    print_quality("terraind", &m->ground, ours);

    buffer file = server_load(&m->node, "corners.u32");
    triangle_list theirs = {(uint32_t *)file.bytes, file.size / sizeof(uint32_t)};
    for (uint32_t *at = theirs.corners; at < theirs.corners + theirs.count; at++)
        *at = (uint32_t)(*at / TILE_SIDE * rect_stride(tile) + *at % TILE_SIDE);
    print_quality("martini", &m->ground, theirs);
    buffer_release(&file);
}

static void race_on(const char *title, const char *recipe_name)
{
    match m = {scene_open(recipe_name), .node = server_prepare()};
    REQUIRE(surface_fill(&m.scene.world, m.scene.work, scene_next_tile(&m.scene), SURFACE_HEIGHT,
                         &m.ground) == STATUS_OK);
    give_heights(&m);
    race_run(&(race){title, .rounds = 4,
                     .contenders = {
                         {"terraind", with_terraind, .context = &m},
                         {"martini", .measure = with_martini, .context = &m, .target = 4},
                     }});
    compare_quality(&m);
    server_stop(&m.node);
    scene_close(&m.scene);
}

void bench_mesh(void)
{
    race_on("mesh: a hills tile within 0.25 m", "hills");
    race_on("mesh: an alpine tile within 0.25 m", "alpine");
}
