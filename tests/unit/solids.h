/* tests/unit/solids.h: densities, and meshes joined into one surface. */
#pragma once
#include "core/meshing/chunk_mesh.h"
#include "core/queries/rays.h"
#include "core/volume/chunks.h"
#include "tests/unit/support.h"

/* In test_work's scratch. */
float *density_over(const world *wd, box samples);

/* These leave the scratch as it was. `way` need not be a unit vector. */
float density_at(const world *wd, int lod, int64_t x, int64_t y, int64_t z);
ray_hit cast_ray(const world *wd, vec3 origin, vec3 way);

typedef struct {
    vec3 corners[3]; /* In metres from the world's origin. */
    bool is_skirt;
} facet;

/* A zeroed one is empty. It lasts until the test ends. */
typedef struct {
    facet *facets;
    size_t count;
} solid;

void solid_add_mesh(solid *s, const mesh *m);

/* `chunks` counts in chunks, not in samples. */
void solid_add_chunks(solid *s, const world *wd, box chunks, bool bare);

/* A tile with holes, and the chunks that are listed for it. */
void solid_add_tile(solid *s, const world *wd, rect tile, bool bare);

/* Towards the air, and twice as long as the facet's area. */
vec3 facet_normal(const facet *f);

typedef struct {
    vec3 from, to;
} solid_edge;

/* The edges that no facet runs back along, comparing places to the bit. Fails the test if two run
 * the same way, as they would if the surface were not a manifold or were wound both ways. */
size_t solid_open_edges(const solid *s, solid_edge **out);

/* Fails the test if it is empty, or open anywhere but in the faces of that box of chunks. */
void assert_closed_within(const solid *s, const world *wd, box chunks);

/* The nearest facet on a ray, or NULL. Skirts are seen only from the front. */
const facet *solid_hit(const solid *s, vec3 origin, vec3 way, double *distance);
