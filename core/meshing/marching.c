#include "core/meshing/marching.h"

status marching_cubes(work *w, const mesh_field *voxels, float spacing_m, mesh *out)
{
    static const memo_key key = {.kind = MEMO_CUBE_CASES};
    const cube_case *cases = work_recall(w, &key);
    if (!cases) {
        cube_case *derived = work_allocate(w, sizeof(cube_case[256]));
        if (!(cases = derived))
            return STATUS_NO_MEMORY;
        for (int solid = 0; solid < 256; solid++)
            derived[solid] = cube_case_derive(solid);
        memo_add(w->memo, &key, derived);
    }
    DISPATCH(w->isa, march)(cases, voxels, spacing_m, out);
    return work_spend(w, 10000 + 10 * out->index_count);
}

vec3 marching_vertex(const float corners[8], int edge)
{
    int from = edge & 7, axis = edge >> 3;
    double at[3] = {from & 1, from >> 1 & 1, from >> 2};
    at[axis] = marching_crossing(corners[from], corners[from | 1 << axis]);
    return (vec3){at[0], at[2], at[1]};
}
