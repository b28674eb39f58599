#include "core/layers/curve.h"
#include "core/vector/vector.h"

void KERNEL(curve_apply)(const curve *c, rect area, float *plane)
{
    FOR_EACH_VECTOR (at, area) {
        vfloat in = vload(plane + at), out = vall(c->points.items[0].out);

        /* Each piece adds as much of its rise as the input has climbed, so nothing branches. */
        for (const curve_piece *p = c->pieces; p < c->pieces + c->points.count - 1; p++) {
            vfloat t = vclamp((in - p->start) * p->per_unit, 0, 1);
            out += t * (p->linear + t * (p->quadratic + t * p->cubic));
        }
        vstore(plane + at, out);
    }
}
