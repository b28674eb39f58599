#include "core/layers/runoff/scales.h"

#include "core/base/numbers.h"

/* clang-format off */
static const wear_scale scales[] = {
/* rounds force notch  memory jitter creep   warp   crags  beds   sharp  deep   summit patch  settle spare */
    {7, 1.78f, 0.08f, 0.60f, 1.33f, 0.003f, 0.10f, 0.50f, 0.32f, 0.08f, 0.25f, 1.37f, 0.86f, 0.35f, 3},
    {5, 0.79f, 0.97f, 0.27f, 0.61f, 0.004f, 0.13f, 2.09f, 0.81f, 0.13f, 0.24f, 1.72f, 0.34f, 0.35f, 6},
    {5, 0.34f, 1.25f, 0.06f, 0.45f, 0.005f, 0.14f, 1.98f, 0.98f, 0.12f, 0.45f, 1.11f, 0.34f, 0.75f, 0},
    {4, 0.17f, 1.25f, 0.06f, 0.26f, 0.005f, 0.09f, 1.28f, 0.60f, 0.10f, 0.50f, 0.52f, 0.34f, 0.75f, 0},
    {4, 0.22f, 0.39f, 0.15f, 0.22f, 0.008f, 0.09f, 0.95f, 0.15f, 0.04f, 0.35f, 0.41f, 0.30f, 1.10f, 0},
    {4, 0.15f, 1.00f, 0.27f, 0.17f, 0.010f, 0.05f, 0.90f, 0.24f, 0.02f, 0.33f, 0.10f, 0.30f, 1.10f, 0},
    {3, 0.08f, 0.80f, 0.36f, 0.14f, 0.010f, 0.04f, 0.80f, 0.20f, 0.02f, 0.30f, 0.10f, 0.30f, 1.10f, 0},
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
