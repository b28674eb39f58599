#include "core/meshing/marching.h"

#include <string.h>

status marching_cubes(work *w, const float *density, float spacing_m, mesh *out)
{
    static const memo_key key = {.kind = MEMO_CUBE_CASES};
    const cube_case *cases = memo_find(w->memo, &key);
    cube_case derived[256];
    if (!cases) {
        void *kept = memo_add(w->memo, &key, sizeof derived);
        cube_cases_derive(derived);
        cases = kept ? memcpy(kept, derived, sizeof derived) : derived;
    }
    DISPATCH(w->isa, march)(cases, density, spacing_m, out);
    return work_spend(w, 10000 + 10 * out->index_count);
}
