/* Marching squares over each face, in strips that run upwards. Only rock that another lod may lack
 * is covered: what is within a few cells of air, or has a cave or an edit in it. */
#include "core/meshing/chunk_skirt.h"

#include <string.h>

#include "core/meshing/marching.h"

#define ACROSS (CHUNK_CELLS + 3)
#define ALONG (CHUNK_CELLS + 2 + SKIRT_CELLS)
#define EXPOSED_CELLS 2.5f /* As far as a cave is felt in the density. */
#define NO_VERTEX UINT32_MAX

/* Axes are numbered as in a position. u counts the field's samples across the strips, and v along
 * them. */
typedef struct {
    const mesh_field *voxels;
    mesh *mesh;
    float spacing_m;
    int axis, across, along, side;

    uint64_t solid[ACROSS], exposed[ACROSS];  /* A bit for each v. */
    uint32_t vertices[2 * ACROSS][2 * ALONG]; /* At samples, and on the edges between them. */
} face;

static const int margins[3] = {1, SKIRT_CELLS, 1};
static const ptrdiff_t steps[3] = {1, MARCHING_LAYER, MARCHING_ROW};

static ptrdiff_t index_of(const face *f, int u, int v)
{
    return (margins[f->axis] + f->side * CHUNK_CELLS) * steps[f->axis] + u * steps[f->across] +
           v * steps[f->along];
}

/* A bit for each of the chunk's own cells along a strip. */
static uint64_t own_cells(const face *f)
{
    return ((1ull << CHUNK_CELLS) - 1) << margins[f->along];
}

/* A sample is exposed within two steps of air. So is one in a tunnel that is too narrow to make air
 * at this lod, which still shows in the density or the edits. */
static void read_samples(face *f)
{
    const float *density = f->voxels->blunted;
    const int32_t *edits = f->voxels->edits;
    float deep = EXPOSED_CELLS * f->spacing_m;
    int length = margins[f->along] + CHUNK_CELLS + 2;
    memset(f->exposed, 0, sizeof f->exposed);
    for (int u = 0; u < ACROSS; u++) {
        uint64_t air = 0, shallow = 0;
        ptrdiff_t at = index_of(f, u, length - 1), step = steps[f->along];
        for (int v = 0; v < length; v++, at -= step) {
            air = 2 * air + (density[at] <= 0);
            shallow = 2 * shallow + ((density[at] < deep) | (edits && edits[at] < 0));
        }
        f->solid[u] = ~air & ((1ull << length) - 1);
        f->exposed[u] |= shallow;
        for (int near = MAX(u - 2, 0); near < MIN(u + 3, ACROSS); near++)
            f->exposed[near] |= air | air << 1 | air << 2 | air >> 1 | air >> 2;
    }
}

/* Even at a sample, and odd between two. */
static int half_steps(const face *f, const float position[3], int axis)
{
    float cells = position[axis] / f->spacing_m + (float)margins[axis];
    return (int)(cells + END_GAP / 2) + (int)(cells + 1 - END_GAP / 2);
}

static void share_surface_vertices(face *f, size_t count)
{
    float plane = (float)f->side * f->mesh->side_m;
    memset(f->vertices, 0xff, sizeof f->vertices);
    for (uint32_t k = 0; k < count; k++) {
        const float *p = f->mesh->vertices[k].position;
        if (p[f->axis] == plane)
            f->vertices[half_steps(f, p, f->across)][half_steps(f, p, f->along)] = k;
    }
}

/* Its normal is the density's, so that a sliver of the cap is lit like the surface beside it. */
static uint32_t vertex_at_sample(face *f, int u, int v)
{
    uint32_t *number = &f->vertices[2 * u][2 * v];
    if (*number != NO_VERTEX)
        return *number;
    *number = (uint32_t)f->mesh->vertex_count++;
    mesh_vertex *vertex = &f->mesh->vertices[*number];
    vertex->position[f->axis] = (float)f->side * f->mesh->side_m;
    vertex->position[f->across] = (float)(u - 1) * f->spacing_m;
    vertex->position[f->along] = (float)(v - margins[f->along]) * f->spacing_m;

    const float *d = f->voxels->density + index_of(f, MAX(1, MIN(u, CHUNK_CELLS + 1)),
                                                   MAX(1, MIN(v, CHUNK_CELLS + margins[f->along])));
    float *normal = vertex->normal, length2 = 0;
    for (int axis = 0; axis < 3; axis++) {
        normal[axis] = d[-steps[axis]] - d[steps[axis]];
        length2 += normal[axis] * normal[axis];
    }
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = length2 > 1e-20f ? normal[axis] / sqrtf(length2) : axis == 1;
    return *number;
}

/* Covers the rock of one cell, or of a run of solid ones. It is one convex piece, since
 * cube_cases.c joins solid corners. */
static void cover(face *f, int u, int first, int end)
{
    const int us[5] = {u, u + 1, u + 1, u, u}, vs[5] = {first, first, end, end, first};
    uint32_t outline[6];
    int count = 0;
    for (int k = 0; k < 4; k++) {
        bool is_solid = f->solid[us[k]] >> vs[k] & 1;
        if (is_solid)
            outline[count++] = vertex_at_sample(f, us[k], vs[k]);
        if (is_solid != (f->solid[us[k + 1]] >> vs[k + 1] & 1))
            outline[count++] = f->vertices[us[k] + us[k + 1]][vs[k] + vs[k + 1]];
    }
    int flip = f->side != (f->axis == 2); /* So that it faces out of the chunk. */
    for (int k = 1; k + 1 < count; k++)
        mesh_add_triangle(f->mesh, outline[0], outline[k + flip], outline[k + 1 - flip]);
}

static void cover_strip(face *f, int u)
{
    uint64_t both = f->solid[u] & f->solid[u + 1], either = f->solid[u] | f->solid[u + 1];
    uint64_t exposed = f->exposed[u] | f->exposed[u + 1], whole = both & both >> 1;

    /* Beyond the chunk the surface has no vertices to share, so only whole cells count there. */
    uint64_t partial =
        u > 0 && u <= CHUNK_CELLS ? (either | either >> 1) & ~whole & own_cells(f) : 0;
    whole &= exposed | exposed >> 1;
    for (uint64_t left = whole | partial; left;) {
        int first = __builtin_ctzll(left), end = first + MAX(1, __builtin_ctzll(~(whole >> first)));
        cover(f, u, first, end);
        left = left >> end << end;
    }
}

status chunk_add_skirt(const world *wd, work *w, const mesh_field *voxels, mesh *m)
{
    size_t surface_vertices = m->vertex_count;
    face *f;
    SCRATCH(w, f, 1);
    f->voxels = voxels, f->mesh = m;
    f->spacing_m = (float)world_spacing(wd, voxels->samples.area.lod);

    for (int k = 0; k < 6; k++) {
        f->axis = k / 2, f->side = k % 2;
        f->across = f->axis == 0 ? 2 : 0;
        f->along = f->axis == 1 ? 2 : 1;
        read_samples(f);
        share_surface_vertices(f, surface_vertices);
        for (int u = 0; u + 1 < ACROSS; u++)
            cover_strip(f, u);
    }
    return STATUS_OK;
}
