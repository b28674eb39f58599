#include "core/meshing/chunk_mesh.h"

#include "core/base/vec3.h"
#include "core/meshing/chunk_materials.h"
#include "core/meshing/marching.h"
#include "core/volume/chunks.h"

#define SKIRT_STEPS 6 /* Each step is half a cell long. */

/* The most segments that six faces can have, each with two vertices and two triangles of skirt. */
#define MAX_SKIRT_SEGMENTS (6 * 2 * CHUNK_CELLS * CHUNK_CELLS)

typedef struct {
    mesh *mesh;
    const float *density;
    box frame;
    float spacing_m;
} skirting;

/* A bit for each face of the chunk that the vertex lies in. */
static unsigned faces_of(const mesh *m, uint32_t vertex)
{
    const float *p = m->vertices[vertex].position;
    unsigned faces = 0;
    for (int axis = 0; axis < 3; axis++)
        faces |= ((unsigned)(p[axis] == 0) | (unsigned)(p[axis] == m->side_m) << 1) << 2 * axis;
    return faces;
}

/* By the density between the samples, as the surface is. Beyond the frame it is the frame's. */
static bool is_air(const skirting *s, vec3 at)
{
    const double place[3] = {at.x, at.y, at.z};
    double within[3], density = 0;
    int64_t cell[3];
    for (int axis = 0; axis < 3; axis++) {
        double samples = MAX(0, MIN(place[axis] / s->spacing_m + 1, MARCHING_SIDE - 1));
        cell[axis] = MIN(floor_int(samples), MARCHING_SIDE - 2);
        within[axis] = samples - (double)cell[axis];
    }
    for (int corner = 0; corner < 8; corner++) {
        int i = corner & 1, k = corner >> 1 & 1, j = corner >> 2;
        size_t index = box_index(s->frame, s->frame.area.x + cell[0] + i, s->frame.y + cell[1] + k,
                                 s->frame.area.z + cell[2] + j);
        density += s->density[index] * fabs(1 - i - within[0]) * fabs(1 - k - within[1]) *
                   fabs(1 - j - within[2]);
    }
    return density < -s->spacing_m / 16;
}

/* A copy of the vertex, moved along the face into the rock, but not out of its other side. */
static uint32_t sink(const skirting *s, uint32_t vertex, int face_axis)
{
    uint32_t sunk = mesh_copy_vertex(s->mesh, vertex);
    mesh_vertex *v = &s->mesh->vertices[sunk];
    float along_face[3] = {v->normal[0], v->normal[1], v->normal[2]};
    along_face[face_axis] = 0;

    vec3 out = vec3_from(along_face), at = vec3_from(v->position);
    double length = sqrt(vec3_dot(out, out));
    for (int step = 0; step < SKIRT_STEPS && length > 1e-3; step++) {
        vec3 further = vec3_along(at, out, -s->spacing_m / 2 / length);
        if (is_air(s, further))
            break;
        at = further;
    }
    vec3_store(v->position, at);
    return sunk;
}

/* Where the surface leaves the chunk, a strip runs on into the rock. It hides the gap to a chunk or
 * tile of another lod, and between those of one lod it is buried. */
static status add_skirt(const skirting *s, work *w)
{
    mesh *m = s->mesh;
    size_t segments = 0;
    uint8_t *faces;
    SCRATCH(w, faces, m->vertex_count);
    for (uint32_t k = 0; k < m->vertex_count; k++)
        faces[k] = (uint8_t)faces_of(m, k);

    for (size_t k = 0; k < m->surface_index_count; k += 3) {
        const uint32_t *corners = m->indices + k;
        for (int e = 0; e < 3; e++) {
            uint32_t from = corners[e], to = corners[(e + 1) % 3], shared = faces[from] & faces[to];
            if (!shared || segments++ >= MAX_SKIRT_SEGMENTS)
                continue;
            uint32_t below_from = sink(s, from, __builtin_ctz(shared) / 2),
                     below_to = sink(s, to, __builtin_ctz(shared) / 2);
            mesh_add_triangle(m, to, from, below_from);
            mesh_add_triangle(m, to, below_from, below_to);
        }
    }
    return STATUS_OK;
}

status chunk_mesh(const world *wd, work *w, box chunk, bool bare, mesh *out)
{
    double spacing_m = world_spacing(wd, chunk.area.lod);
    skirting s = {out, .frame = box_grown(chunk, 1, 1), (float)spacing_m};
    *out = (mesh){{(double)chunk.area.x * spacing_m, (double)chunk.y * spacing_m,
                   (double)chunk.area.z * spacing_m},
                  .side_m = CHUNK_CELLS * s.spacing_m};
    size_t capacity = MARCHING_MAX_VERTICES + 2 * MAX_SKIRT_SEGMENTS;
    SCRATCH(w, out->vertices, capacity);
    TRY(mesh_add_weights(out, w, bare ? 0 : (int)wd->recipe->palette.materials.count, capacity));
    SCRATCH(w, out->indices, MARCHING_MAX_INDICES + 6 * MAX_SKIRT_SEGMENTS);

    size_t saved = scratch_save(w);
    terrain_columns columns;
    bool may_have_surface;
    float *density;
    TRY(columns_survey(wd, w, s.frame.area, &columns));
    TRY(chunk_may_have_surface(&columns, chunk, &may_have_surface));
    if (may_have_surface) {
        TRY(density_fill(&columns, w, s.frame, &density));
        TRY(marching_cubes(w, density, s.spacing_m, out));
        s.density = density;
    }
    out->surface_index_count = out->index_count;
    if (may_have_surface && !bare && out->index_count) {
        TRY(chunk_add_materials(wd, w, chunk, out));
        TRY(add_skirt(&s, w));
    }
    scratch_restore(w, saved);
    return STATUS_OK;
}
