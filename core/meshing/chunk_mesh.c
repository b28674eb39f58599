#include "core/meshing/chunk_mesh.h"

#include "core/meshing/chunk_materials.h"
#include "core/meshing/chunk_skirt.h"
#include "core/meshing/marching.h"
#include "core/volume/chunks.h"

status chunk_mesh(const world *wd, work *w, box chunk, bool bare, mesh *out)
{
    double spacing_m = world_spacing(wd, chunk.area.lod);
    *out = (mesh){{(double)chunk.area.x * spacing_m, (double)chunk.y * spacing_m,
                   (double)chunk.area.z * spacing_m},
                  .side_m = CHUNK_CELLS * (float)spacing_m};
    size_t capacity = MARCHING_MAX_VERTICES + SKIRT_MAX_VERTICES;
    SCRATCH(w, out->vertices, capacity);
    TRY(mesh_add_weights(out, w, bare ? 0 : (int)wd->recipe->palette.materials.count, capacity));
    SCRATCH(w, out->indices, MARCHING_MAX_INDICES + SKIRT_MAX_INDICES);

    size_t saved = scratch_save(w);
    int below = bare ? 1 : SKIRT_CELLS;
    box frame = {rect_grown(chunk.area, 1), chunk.y - below, below + chunk.layers + 1};
    terrain_columns columns;
    bool may_have_surface;
    mesh_field voxels;
    TRY(columns_survey(wd, w, frame.area, &columns));
    TRY(chunk_may_have_surface(&columns, w, chunk, &may_have_surface));
    if (may_have_surface) {
        TRY(density_for_mesh(&columns, w, frame, &voxels));
        TRY(marching_cubes(w, &voxels, (float)spacing_m, out));
    }
    out->surface_index_count = out->index_count;
    if (may_have_surface && !bare && out->index_count) {
        TRY(chunk_add_skirt(wd, w, &voxels, out));
        TRY(chunk_add_materials(wd, w, chunk, out));
    }
    scratch_restore(w, saved);
    return STATUS_OK;
}
