#include "core/layers/runoff/scales.h"

#include "core/base/numbers.h"

/* clang-format off */
static const wear_scale scales[] = {
/* rounds force notch  memory jitter creep   warp   crags  beds   sharp  deep   summit patches */
    {7, 1.23f, 0.08f, 0.12f, 0.78f, 0.005f, 0.10f, 0.83f, 0.40f, 0.31f, 0.24f, 2.74f, 0.54f},
    {5, 1.21f, 0.54f, 0.09f, 0.61f, 0.006f, 0.13f, 1.44f, 0.45f, 0.52f, 0.32f, 3.44f, 0.21f},
    {5, 0.82f, 0.96f, 0.06f, 0.45f, 0.008f, 0.14f, 1.24f, 0.35f, 0.49f, 0.60f, 2.22f, 0.21f},
    {4, 0.33f, 0.96f, 0.06f, 0.26f, 0.008f, 0.09f, 0.61f, 0.15f, 0.38f, 0.67f, 1.04f, 0.21f},
    {4, 0.22f, 0.39f, 0.15f, 0.22f, 0.008f, 0.09f, 0.64f, 0.05f, 0.04f, 0.35f, 0.41f, 0.21f},
    {4, 0.15f, 1.00f, 0.27f, 0.17f, 0.010f, 0.05f, 0.60f, 0.30f, 0.02f, 0.33f, 0.10f, 0.25f},
    {3, 0.08f, 0.80f, 0.36f, 0.14f, 0.010f, 0.04f, 0.55f, 0.25f, 0.02f, 0.30f, 0.10f, 0.25f},
};
/* clang-format on */

static wear_scale row(int index)
{
    return scales[MIN(index, (int)COUNT_OF(scales) - 1)];
}

wear_scale wear_scale_at(int steps, float largest_m, wear_dials dials)
{
    /* Small forms are gentler than great ones, but the first need as many rounds to join up. */
    int skipped = (largest_m < USUAL_LARGEST_M / 3) + (largest_m < USUAL_LARGEST_M / 14);
    wear_scale s = row(steps + skipped);
    s.rounds = row(steps).rounds;
    s.force *= dials.strength;
    s.notch *= dials.strength;
    s.jitter *= dials.strength;
    s.deepening *= dials.strength;
    s.sharpening *= dials.roughness;
    s.warp *= dials.roughness;
    s.crags *= dials.roughness;
    s.summits *= dials.roughness;
    s.beds *= dials.beds;
    return s;
}
