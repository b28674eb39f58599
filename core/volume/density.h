/* core/volume/density.h: the world as a density, which is positive in the ground.
 *
 * It is the height less y, in metres, and then the recipe's cavities and the volume's edits. */
#pragma once
#include "core/edits/edits.h"
#include "core/volume/columns.h"

/* Allocates a field in scratch, over a box whose area is the survey's. */
status density_fill(const terrain_columns *c, work *w, box samples, float **out);

/* The same without the volume's edits, from a survey of its own. The surface's edits count. */
status density_unedited(const world *wd, work *w, box samples, float **out);

/* The density that meshes are made from. Where a cave breaks through, rock ends in an edge that is
 * thinner than the samples are apart, which would be meshed as a row of teeth. `blunted` has such
 * edges worn down. */
typedef struct {
    box samples;
    float *density;
    float *blunted; /* In the outermost samples it is the density. */
    int32_t *edits; /* Of the shape; NULL if there are none. */
} mesh_field;

status density_for_mesh(const terrain_columns *c, work *w, box samples, mesh_field *out);

/* Fills the horizontal layer of the field at y_m. `ledges` and `bumps` are planes of noise, or NULL
 * where no cavity is near. */
DECLARE_KERNEL(void, density_layer, const terrain_columns *c, float y_m, const float *ledges,
               const float *bumps, float *out);

/* Fills one layer of `blunted`, which has a layer on either side. */
DECLARE_KERNEL(void, density_blunt, const terrain_columns *c, const mesh_field *voxels, int layer);

/* Which of these the field has. */
DECLARE_KERNEL(unsigned, density_signs, const float *density, box samples);
#define SIGN_AIR 1
#define SIGN_ROCK 2
#define BOTH_SIGNS 3

/* A chunk's samples. Neighbours share a face. */
static inline box chunk_samples(int lod, int64_t x, int64_t y, int64_t z)
{
    return (box){{lod, x * CHUNK_CELLS, z * CHUNK_CELLS, CHUNK_CELLS + 1, CHUNK_CELLS + 1},
                 y * CHUNK_CELLS,
                 CHUNK_CELLS + 1};
}
