#include "server/commands/bake/scene_meshes.h"

#include <fnmatch.h>
#include <string.h>

#include "core/meshing/tile_mesh.h"
#include "core/surface/ground.h"

static uint32_t add_position(mesh_part *m, vec3 p)
{
    float position[3];
    vec3_store(position, p);
    buffer_append(&m->vertices, position, sizeof position);
    return (uint32_t)(m->vertices.size / sizeof position) - 1;
}

/* The corners go anticlockwise. */
static void add_quad(mesh_part *m, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    buffer_append(&m->indices, (uint32_t[]){a, b, d, d, b, c}, 6 * sizeof(uint32_t));
}

/* i and j count from the tile's corner. */
static vec3 sample_position(const bake *b, rect tile, int i, float y, int j)
{
    return bake_from_origin(
        b, (vec3){(double)(tile.x + i) * b->spacing_m, y, (double)(tile.z + j) * b->spacing_m});
}

static status mesh_ground(const bake *b, work *w, const surface *s, mesh_part *out)
{
    mesh m;
    tile_mesh_options options = {.error_m = (float)b->spacing_m / 4, .bare = true};
    TRY(tile_mesh_of_surface(b->world, w, s, options, &m));
    buffer_append(&out->indices, m.indices, m.index_count * sizeof *m.indices);

    ground_vertex *to = buffer_extend(&out->vertices, m.vertex_count * sizeof *to);
    for (size_t k = 0; to && k < m.vertex_count; k++, to++) {
        const float *from = m.vertices[k].position;
        int i = (int)(from[0] / b->spacing_m + 0.5), j = (int)(from[2] / b->spacing_m + 0.5);
        vec3_store(to->position, sample_position(b, s->area, i, from[1], j));
        for (int axis = 0; axis < 3; axis++)
            to->normal[axis] = s->normal[axis][j * rect_stride(s->area) + i];
        to->uv[0] = ((float)(s->area.x - b->area.x + i) + 0.5f) / (float)b->area.width;
        to->uv[1] = ((float)(s->area.z - b->area.z + j) + 0.5f) / (float)b->area.height;
    }
    return STATUS_OK;
}

/* Anticlockwise from a cell's north-west corner. */
static const int corners[4][2] = {{0, 0}, {0, 1}, {1, 1}, {1, 0}};

/* A dry corner takes the cell's level, so that the water runs on under its shore. */
static bool water_of_cell(const surface *s, int i, int j, float levels[4])
{
    int dry = 0;
    for (int k = 0; k < 4; k++) {
        levels[k] = s->water[(j + corners[k][1]) * rect_stride(s->area) + i + corners[k][0]];
        dry += isnan(levels[k]) != 0;
    }
    for (int k = 0; k < 4 && dry < 4; k++)
        if (isnan(levels[k]))
            levels[k] = cell_water(s->area, s->water, i, j);
    return dry < 4;
}

static bool all_equal(const float levels[4], float level)
{
    return levels[0] == level && levels[1] == level && levels[2] == level && levels[3] == level;
}

/* A quad for each wet cell, or for each run of them that is level. */
static void mesh_water(const bake *b, const surface *s, mesh_part *out)
{
    for (int j = 0; j < SCENE_TILE_CELLS; j++)
        for (int i = 0, run; i < SCENE_TILE_CELLS; i += run) {
            float levels[4], next[4];
            run = 1;
            if (!water_of_cell(s, i, j, levels))
                continue;
            while (all_equal(levels, levels[0]) && i + run < SCENE_TILE_CELLS &&
                   water_of_cell(s, i + run, j, next) && all_equal(next, levels[0]))
                run++;

            uint32_t v[4];
            for (int k = 0; k < 4; k++)
                v[k] = add_position(out, sample_position(b, s->area, i + corners[k][0] * run,
                                                         levels[k], j + corners[k][1]));
            add_quad(out, v[0], v[1], v[2], v[3]);
        }
}

status mesh_ground_and_water(const bake *b, work *w, int64_t x, int64_t z, mesh_part *ground,
                             mesh_part *water)
{
    rect tile = {b->area.lod, b->area.x + x * SCENE_TILE_CELLS, b->area.z + z * SCENE_TILE_CELLS,
                 SCENE_TILE_CELLS + 1, SCENE_TILE_CELLS + 1};
    surface s;
    TRY(surface_fill(b->world, w, tile, SURFACE_NORMALS, &s));
    mesh_water(b, &s, water);
    return mesh_ground(b, w, &s, ground);
}

void mesh_lines(const bake *b, const buffer *pieces, mesh_part *out)
{
    const vec3 *ends = (const vec3 *)pieces->bytes;
    uint32_t edge[2] = {0};
    for (size_t k = 0; k < BUFFER_COUNT(pieces, vec3); k += 2) {
        bool goes_on = k && ends[k].x == ends[k - 1].x && ends[k].z == ends[k - 1].z;
        edge[0] = goes_on ? edge[1] : add_position(out, bake_from_origin(b, ends[k]));
        edge[1] = add_position(out, bake_from_origin(b, ends[k + 1]));
        buffer_append(&out->indices, edge, sizeof edge);
    }
}

/* An outline that is turned about the upright axis. Its unit is the kind's radius. */
typedef struct {
    const char *names; /* A pattern for fnmatch. */
    int sides;
    float color[3];
    float outline[6][2]; /* Radius and height, from under the ground up to a radius of 0. */
} placeholder;

/* The first that matches is used. */
static const placeholder placeholders[] = {
    {"*@(spruce|fir|conifer|cedar|cypress|larch|pine)*",
     6,
     {0.03f, 0.10f, 0.04f},
     {{0.15f, -0.5f}, {0.15f, 1.2f}, {1.4f, 1.2f}, {0, 8}}},
    {"*@(tree|oak|birch|beech|maple|aspen|poplar|willow|palm|kapok|acacia|baobab)*",
     6,
     {0.08f, 0.18f, 0.03f},
     {{0.15f, -0.5f}, {0.15f, 1.6f}, {1.4f, 2.2f}, {1.3f, 3.9f}, {0, 4.8f}}},
    {"*@(cact|snag|dead)*", 5, {0.14f, 0.17f, 0.07f}, {{0.35f, -0.5f}, {0.3f, 3.6f}, {0, 4}}},
    {"*@(rock|stone|boulder)*", 5, {0.24f, 0.22f, 0.2f}, {{1, -0.5f}, {0.8f, 0.6f}, {0, 0.9f}}},
    {"*@(hut|house|cabin|barn|tower)*",
     4,
     {0.3f, 0.14f, 0.06f},
     {{0.9f, -0.3f}, {0.9f, 0.6f}, {1, 0.6f}, {0, 1.3f}}},
    {"*", 6, {0.11f, 0.19f, 0.05f}, {{0.6f, -0.3f}, {1, 0.5f}, {0.6f, 1.1f}, {0, 1.3f}}},
};

const float *mesh_placeholder(const object_kind *kind, mesh_part *out)
{
    const placeholder *p = placeholders;
    while (fnmatch(p->names, kind->kind, FNM_EXTMATCH | FNM_CASEFOLD) != 0)
        p++;

    uint32_t sides = (uint32_t)p->sides, rings = 0;
    for (; p->outline[rings][0] > 0; rings++)
        for (uint32_t k = 0; k < sides; k++) {
            double angle = 2 * M_PI * (k + 0.5) / sides;
            double radius = p->outline[rings][0] * kind->radius;
            add_position(out, (vec3){radius * cos(angle), p->outline[rings][1] * kind->radius,
                                     -radius * sin(angle)});
        }
    uint32_t tip = add_position(out, (vec3){0, p->outline[rings][1] * kind->radius, 0});

    for (uint32_t ring = 0; ring < rings; ring++)
        for (uint32_t k = 0; k < sides; k++) {
            uint32_t at = ring * sides + k, next = ring * sides + (k + 1) % sides;
            if (ring + 1 < rings)
                add_quad(out, at, next, next + sides, at + sides);
            else
                buffer_append(&out->indices, (uint32_t[]){at, next, tip}, 3 * sizeof(uint32_t));
        }
    return p->color;
}
