#include "core/layers/runoff/scales.h"

#include "core/base/numbers.h"

/* clang-format off */
static const wear_scale scales[] = {
/* rounds force notch  memory jitter creep   warp   crags  beds   sharp  deep   summit patches */
    {7, 1.56f, 0.09f, 0.12f, 0.90f, 0.005f, 0.07f, 0.90f, 0.40f, 0.09f, 0.04f, 2.68f, 0.54f},
    {5, 1.25f, 0.56f, 0.09f, 0.55f, 0.006f, 0.09f, 0.90f, 0.45f, 0.32f, 0.04f, 2.68f, 0.21f},
    {5, 0.85f, 0.99f, 0.06f, 0.40f, 0.008f, 0.10f, 0.71f, 0.35f, 0.29f, 0.21f, 2.01f, 0.21f},
    {4, 0.33f, 0.85f, 0.06f, 0.22f, 0.008f, 0.06f, 0.40f, 0.15f, 0.13f, 0.26f, 0.60f, 0.21f},
    {4, 0.22f, 0.34f, 0.15f, 0.19f, 0.008f, 0.06f, 0.50f, 0.05f, 0.04f, 0.16f, 0.30f, 0.21f},
    {4, 0.15f, 1.00f, 0.27f, 0.17f, 0.010f, 0.05f, 0.60f, 0.30f, 0.02f, 0.30f, 0.10f, 0.25f},
    {3, 0.08f, 0.80f, 0.36f, 0.14f, 0.010f, 0.04f, 0.55f, 0.25f, 0.02f, 0.30f, 0.10f, 0.25f},
};
/* clang-format on */

wear_scale wear_scale_at(int steps, wear_dials dials)
{
    wear_scale s = scales[MIN(steps, (int)COUNT_OF(scales) - 1)];
    s.force *= dials.strength;
    s.notch *= dials.strength;
    s.jitter *= dials.strength;
    s.warp *= dials.roughness;
    s.crags *= dials.roughness;
    s.summits *= dials.roughness;
    s.beds *= dials.beds;
    return s;
}
