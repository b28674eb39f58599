#include "core/meshing/tile_mesh.h"

#include <string.h>

#include "core/surface/packs.h"
#include "core/surface/pieces.h"
#include "core/vector/planes.h"

#define STEEP_BORDER 4 /* Samples from the border whose steps tell how deep a skirt must hang. */

typedef struct {
    const surface *surface;
    float spacing_m;
    uint32_t *numbers; /* A plane: one more than each sample's vertex, or 0. */
    mesh *mesh;
} assembly;

static uint32_t vertex_for(const assembly *a, uint32_t at)
{
    return a->numbers[at] - 1;
}

static void make_vertices(const assembly *a, const uint32_t *samples, uint32_t count)
{
    const surface s = *a->surface;
    uint32_t stride = (uint32_t)rect_stride(s.area);
    uint64_t per_stride = UINT32_MAX / stride + 1; /* Divides any plane index exactly. */
    float spacing_m = a->spacing_m;

    mesh_vertex *v = a->mesh->vertices;
    for (const uint32_t *at = samples; at < samples + count; at++, v++) {
        uint32_t j = (uint32_t)(*at * per_stride >> 32), i = *at - j * stride;
        *v = (mesh_vertex){{(float)i * spacing_m, s.height[*at], (float)j * spacing_m}};
        if (s.normal[0])
            v->normal[0] = s.normal[0][*at], v->normal[1] = s.normal[1][*at],
            v->normal[2] = s.normal[2][*at];
        if (s.color)
            v->color = s.color[*at];
    }
}

/* Numbers samples as they first occur, without a branch, as no processor could predict it. The
 * list is used up: each new sample is noted in the part of it that has been read. */
static void add_ground(const assembly *a, triangle_list triangles)
{
    mesh *m = a->mesh;
    uint32_t *samples = triangles.corners, count = 0;
    for (size_t k = 0; k < triangles.count; k++) {
        uint32_t at = triangles.corners[k], number = a->numbers[at], is_new = number == 0;
        samples[count] = at;
        count += is_new;
        a->numbers[at] = number |= count & -is_new;
        m->indices[k] = number - 1;
    }
    make_vertices(a, samples, count);
    for (int pack = 0; pack < packs_for(m->material_count); pack++)
        for (uint32_t k = 0; k < count; k++)
            m->weights[pack][k] = a->surface->packed_weights[pack][samples[k]];
    m->vertex_count = count;
    m->surface_index_count = m->index_count = triangles.count;
}

/* One side of the tile, clockwise as seen from above. */
typedef struct {
    int i, j, along_i, along_j;
} side;

static side side_of(rect tile, int number)
{
    int last = tile.width - 1;
    const side sides[] = {{0, 0, 1, 0}, {last, 0, 0, 1}, {last, last, -1, 0}, {0, last, 0, -1}};
    return sides[number];
}

static uint32_t index_on(rect tile, side s, int along, int inward)
{
    return (uint32_t)rect_index(tile, tile.x + s.i + s.along_i * along - s.along_j * inward,
                                tile.z + s.j + s.along_j * along + s.along_i * inward);
}

static float skirt_depth(const assembly *a)
{
    rect tile = a->surface->area;
    const float *h = a->surface->height;
    float steepest = 0;

    for (int number = 0; number < 4; number++) {
        side s = side_of(tile, number);
        for (int inward = 0; inward < STEEP_BORDER; inward++)
            for (int along = 0; along + 1 < tile.width; along++) {
                float here = h[index_on(tile, s, along, inward)];
                steepest = MAX(steepest, fabsf(h[index_on(tile, s, along + 1, inward)] - here));
                steepest = MAX(steepest, fabsf(h[index_on(tile, s, along, inward + 1)] - here));
            }
    }
    return skirt_depth_m(a->spacing_m, steepest);
}

/* The skirt's vertices are copies, so that it leaves the ground's normals alone. */
static uint32_t hang_from(mesh *m, uint32_t top, float depth_m, float lowest_m)
{
    uint32_t low = mesh_copy_vertex(m, top);
    mesh_vertex *v = &m->vertices[low];
    v->position[1] = MAX(v->position[1] - depth_m, lowest_m);
    return low;
}

static void add_skirt(const assembly *a, const triangulation *t, float lowest_m)
{
    int cells = t->tile.width - 1;
    float depth_m = skirt_depth(a);

    for (int number = 0; number < 4; number++) {
        side s = side_of(t->tile, number);
        bool hanging = false;
        for (int along = 0; along < cells; along++) {
            int i = s.i + s.along_i * along, j = s.j + s.along_j * along;
            if (in_hole(t, MIN(MIN(i, i + s.along_i), cells - 1),
                        MIN(MIN(j, j + s.along_j), cells - 1))) {
                hanging = false;
                continue;
            }
            uint32_t top = vertex_for(a, index_on(t->tile, s, along, 0));
            uint32_t next_top = vertex_for(a, index_on(t->tile, s, along + 1, 0));
            if (!hanging)
                hang_from(a->mesh, top, depth_m, lowest_m);
            uint32_t next_low = hang_from(a->mesh, next_top, depth_m, lowest_m);
            mesh_add_triangle(a->mesh, top, next_top, next_low - 1);
            mesh_add_triangle(a->mesh, next_top, next_low, next_low - 1);
            hanging = true;
        }
    }
}

status tile_mesh_of_surface(const world *wd, work *w, const surface *s, tile_mesh_options options,
                            mesh *out)
{
    rect tile = s->area;
    double spacing_m = world_spacing(wd, tile.lod);
    size_t side_samples = (size_t)tile.width;
    triangulation t = {tile, s->height, options.error_m, options.holes};
    triangle_list triangles;
    assembly a = {s, (float)spacing_m, .mesh = out};

    TRY(triangulate(&t, w, &triangles));
    *out = (mesh){{(double)tile.x * spacing_m, 0, (double)tile.z * spacing_m},
                  .side_m = (float)((tile.width - 1) * spacing_m),
                  .is_tile = true,
                  .has_holes = options.holes};
    size_t capacity = MIN(triangles.count, side_samples * side_samples) + 8 * side_samples;
    SCRATCH(w, out->vertices, capacity);
    TRY(mesh_add_weights(out, w, s->material_count, capacity));
    SCRATCH(w, out->indices, triangles.count + 24 * side_samples);
    SCRATCH(w, a.numbers, rect_size(tile));
    memset(a.numbers, 0, rect_size(tile) * sizeof *a.numbers);

    add_ground(&a, triangles);
    if (!options.bare)
        add_skirt(&a, &t, wd->recipe->range.min - a.spacing_m);
    return STATUS_OK;
}

static status keep_vertex_planes(void *context, work *w, surface *piece)
{
    const surface *kept = context;
    TRY(surface_pack_weights(w, piece));
    plane_copy(kept->area, kept->height, piece->area, piece->height);
    plane_copy(kept->area, (float *)kept->color, piece->area, (float *)piece->color);
    for (int axis = 0; axis < 3; axis++)
        plane_copy(kept->area, kept->normal[axis], piece->area, piece->normal[axis]);
    for (int k = 0; k < packs_for(kept->material_count); k++)
        plane_copy(kept->area, (float *)kept->packed_weights[k], piece->area,
                   (float *)piece->packed_weights[k]);
    return STATUS_OK;
}

/* The largest tile needs the room, so it keeps only the planes that a vertex is made of. */
static status fill_vertex_planes(const world *wd, work *w, rect tile, surface *out)
{
    if (tile.width < MAX_TILE_SIZE) {
        TRY(surface_fill(wd, w, tile, SURFACE_COLOR, out));
        return surface_pack_weights(w, out);
    }
    size_t size = rect_size(tile);
    *out = (surface){tile, .material_count = (int)wd->recipe->palette.materials.count};
    SCRATCH(w, out->height, size);
    SCRATCH(w, out->color, size);
    for (int axis = 0; axis < 3; axis++)
        SCRATCH(w, out->normal[axis], size);
    for (int k = 0; k < packs_for(out->material_count); k++)
        SCRATCH(w, out->packed_weights[k], size);
    return surface_visit_pieces(wd, w, tile, SURFACE_COLOR,
                                tile_piece_side(wd->recipe, SURFACE_COLOR), keep_vertex_planes,
                                out);
}

status tile_mesh(const world *wd, work *w, rect tile, tile_mesh_options options, mesh *out)
{
    surface s;
    TRY(options.bare        ? surface_fill(wd, w, tile, SURFACE_HEIGHT, &s)
        : options.colorless ? surface_fill(wd, w, tile, SURFACE_NORMALS, &s)
                            : fill_vertex_planes(wd, w, tile, &s));
    return tile_mesh_of_surface(wd, w, &s, options, out);
}
