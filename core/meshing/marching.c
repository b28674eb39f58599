#include "core/meshing/marching.h"

status marching_cubes(work *w, const float *density, float spacing_m, mesh *out)
{
    static const memo_key key = {.kind = MEMO_CUBE_CASES};
    const cube_case *cases = work_recall(w, &key);
    if (!cases) {
        cube_case *derived = work_allocate(w, sizeof(cube_case[256]));
        if (!(cases = derived))
            return STATUS_NO_MEMORY;
        cube_cases_derive(derived);
        memo_add(w->memo, &key, derived);
    }
    DISPATCH(w->isa, march)(cases, density, spacing_m, out);
    return work_spend(w, 10000 + 10 * out->index_count);
}
