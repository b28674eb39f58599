/* The vertices are laid out as one row of a surface, for the ground's own kernels to colour. */
#include "core/meshing/chunk_materials.h"

#include "core/edits/edits.h"
#include "core/surface/ground.h"
#include "core/surface/packs.h"
#include "core/surface/stages.h"
#include "core/surface/surface.h"

#define SOIL_M 1.2f /* Below this much ground, all is bedrock. */

static status create_row(work *w, const surface *ground, size_t count, bool painted, surface *row)
{
    *row = (surface){{.width = (int)count, .height = 1}, .material_count = ground->material_count};
    size_t size = rect_size(row->area);
    for (int t = 0; t < TRAIT_COUNT; t++)
        if (ground->traits[t])
            SCRATCH(w, row->traits[t], size);
    for (int m = 0; m < row->material_count; m++) {
        SCRATCH(w, row->weights[m], size);
        if (painted)
            SCRATCH(w, row->paint[m], size);
    }
    row->height = row->traits[TRAIT_HEIGHT];
    SCRATCH(w, row->row_biomes, 1);
    *row->row_biomes = 0;
    for (int j = 0; j < ground->area.height && ground->row_biomes; j++)
        *row->row_biomes |= ground->row_biomes[j];
    SCRATCH(w, row->color, size);
    return STATUS_OK;
}

typedef struct {
    const recipe *recipe;
    box chunk;
    float per_m, base_m; /* The origin's height. */
    surface ground, row;
    int32_t *coats[MAX_MATERIALS];
} material_inputs;

/* The height field keeps its materials. What is under it, or juts steeply out, is rock. */
static float rockiness(const material_inputs *d, const mesh_vertex *v, float under_m)
{
    float away = smoothstep(fabsf(under_m) / MAX(SOIL_M, 1 / d->per_m) - 0.3f);
    return under_m > 0 ? away : away * smoothstep(2 - 3 * v->normal[1]);
}

static void describe_vertex(const material_inputs *d, const mesh_vertex *v, size_t k)
{
    const surface *g = &d->ground, *row = &d->row;
    float cells[3], y = d->base_m + v->position[1];
    for (int axis = 0; axis < 3; axis++) /* The skirt reaches outside the chunk. */
        cells[axis] = clamp(v->position[axis] * d->per_m, 0, CHUNK_CELLS);
    float i = cells[0], j = cells[2];
    int64_t x = g->area.x + (int64_t)(i + 0.5f), z = g->area.z + (int64_t)(j + 0.5f);
    size_t nearest = rect_index(g->area, x, z);

    for (int t = 0; t < TRAIT_COUNT; t++)
        if (g->traits[t])
            row->traits[t][k] = g->traits[t][nearest];
    row->traits[TRAIT_ABOVE_WATER][k] += y - g->height[nearest];
    row->height[k] = y;

    float rock =
        rockiness(d, v, (ground_between(g->area, g->height, i, j) - y) * g->normal[1][nearest]);
    float floor = rock * smoothstep(5 * v->normal[1] - 3.6f), coats[MAX_MATERIALS] = {0}, bare = 1;
    size_t cell = box_index(d->chunk, x, d->chunk.y + (int64_t)(cells[1] + 0.5f), z);
    for (int m = 0; m < g->material_count; m++)
        if (d->coats[m])
            bare -= coats[m] = (float)d->coats[m][cell] / PAINT_UNITS;

    for (int m = 0; m < g->material_count; m++) {
        float own = (m == d->recipe->volume.bedrock ? rock - floor : 0) + (m == 0 ? floor : 0);
        row->weights[m][k] =
            (ground_between(g->area, g->weights[m], i, j) * (1 - rock) + own) * bare + coats[m];
        if (row->paint[m])
            row->paint[m][k] =
                ((g->paint[m] ? g->paint[m][nearest] * (1 - rock) : 0) + own) * bare + coats[m];
    }
}

status chunk_add_materials(const world *wd, work *w, box chunk, mesh *m)
{
    const palette *colors = &wd->recipe->palette;
    material_inputs d = {wd->recipe, chunk, (float)(1 / world_spacing(wd, chunk.area.lod)),
                         (float)m->origin[1]};

    /* One sample more, for the vertices on the east and south faces to lie in a cell. */
    rect area = {chunk.area.lod, chunk.area.x, chunk.area.z, chunk.area.width + 1,
                 chunk.area.height + 1};

    TRY(surface_fill(wd, w, area, SURFACE_WEIGHTS, &d.ground));
    TRY(edits_read(wd->edits, w, TARGET_VOLUME, PAINT_CHANNEL, d.ground.material_count, chunk,
                   d.coats));
    TRY(create_row(w, &d.ground, m->vertex_count, colors->gradient.count, &d.row));
    for (size_t k = 0; k < m->vertex_count; k++)
        describe_vertex(&d, &m->vertices[k], k);

    DISPATCH(w->isa, pack_shares)
    (material_shares(&d.row), 0, m->weights, packs_for(m->material_count));
    DISPATCH(w->isa, surface_color)(&d.row, colors);
    for (size_t k = 0; k < m->vertex_count; k++)
        m->vertices[k].color = d.row.color[k];
    return STATUS_OK;
}
