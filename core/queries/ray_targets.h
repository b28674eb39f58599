/* core/queries/ray_targets.h: the pieces of lod 0 that rays are tested against.
 *
 * Rays come in bundles, so the memo keeps the pieces. They last until anything else is generated.
 */
#pragma once
#include "core/meshing/mesh.h"
#include "core/world.h"

/* A column of chunks, with a margin for rays that graze its sides. */
typedef struct {
    rect area;
    bool is_hole; /* If so, its chunks stand in for its heights. */
    float top;
    float heights[];
} ray_column;

typedef struct {
    double origin[3];
    size_t count;
    float triangles[][3][3];
} ray_chunk;

/* What these give stays until the work next uses the memo. */
status ray_column_at(const world *wd, work *w, int64_t x, int64_t z, const ray_column **out);
status ray_chunk_at(const world *wd, work *w, int64_t x, int64_t y, int64_t z,
                    const ray_chunk **out);
