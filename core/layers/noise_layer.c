/* core/layers/noise_layer.c: the `noise` layer, which adds hills to what is below it. */
#include "core/layers/curve.h"
#include "core/layers/mask.h"
#include "core/layers/stack.h"
#include "core/noise/noise.h"
#include "core/vector/planes.h"

typedef struct {
    float distance, wavelength;
    int octaves;
} warp;

typedef struct {
    noise noise;
    const warp *warp;
    curve curve;
    variant mask;
} noise_params;

enum { SEED_HEIGHT, SEED_WARP_X, SEED_WARP_Z }; /* The mask has the next. */

static const field warp_fields[] = {
    {FIELD(warp, distance, NUMBER), .fallback = 50, .max = 1e4,
     .help = "How far a typical point moves, in metres"},
    {FIELD(warp, wavelength, NUMBER), .fallback = 500, .min = 0.1, .max = 1e7,
     .help = "The size of the bends, in metres"},
    {FIELD(warp, octaves, INTEGER), .fallback = 2, .min = 1, .max = 8,
     .help = "More make finer bends"},
};

static const schema warp_schema = {SCHEMA(warp, warp_fields)};

static const field noise_fields[] = {
    {FIELD_AT("wavelength", noise_params, noise.wavelength, NUMBER), .fallback = 500, .min = 0.1,
     .max = 1e7, .help = "The size of the largest hills, in metres"},
    {FIELD_AT("amplitude", noise_params, noise.amplitude, NUMBER), .fallback = 50, .max = 2e4,
     .help = "The most that the first octave rises or falls, in metres"},
    {FIELD_AT("octaves", noise_params, noise.octaves, INTEGER), .fallback = 6, .min = 1,
     .max = NOISE_MAX_OCTAVES, .help = "How many sizes of hill are added up"},
    {FIELD_AT("gain", noise_params, noise.gain, NUMBER), .fallback = 0.5, .min = 0.01, .max = 1,
     .help = "Each octave's height over that of the one before"},
    {FIELD_AT("lacunarity", noise_params, noise.lacunarity, NUMBER), .fallback = 2, .min = 1.1,
     .max = 8, .help = "How many times finer each octave is"},
    {FIELD_AT("form", noise_params, noise.form, CHOICE), CHOICES("plain", "ridged", "billow"),
     .help = "Rolling, with sharp crests, or with sharp creases"},
    {FIELD_AT("base", noise_params, noise.base, NUMBER), .min = -2e4, .max = 2e4,
     .help = "Metres added to the noise, before the curve and the mask"},
    {FIELD(noise_params, warp, OPTIONAL), .schema = &warp_schema, .help = "Bends the noise"},
    {FIELD(noise_params, curve, INCLUDE), .schema = &curve_schema},
    {MASK_FIELD(noise_params)},
};

static interval noise_bounds(const void *params, const recipe *r, interval below)
{
    const noise_params *p = params;
    (void)r;
    float reach = noise_reach(&p->noise);
    interval own = {p->noise.base - reach, p->noise.base + reach};

    for (size_t i = 0; i < p->curve.points.count; i++) {
        float out = p->curve.points.items[i].out;
        own = i == 0 ? (interval){out, out} : (interval){MIN(own.min, out), MAX(own.max, out)};
    }
    own = mask_bounds(p->mask, own);
    return (interval){below.min + own.min, below.max + own.max};
}

static status warp_domain(const warp *bend, noise_domain *domain, work *w)
{
    noise shift = noise_pattern(bend->wavelength, bend->octaves, 0.5f);
    shift.amplitude *= bend->distance * 0.8f; /* Two such deviations make that mean distance. */

    float *x, *z;
    TRY(noise_plane(&shift, *domain, SEED_WARP_X, w, &x));
    TRY(noise_plane(&shift, *domain, SEED_WARP_Z, w, &z));
    domain->shift_x_m = x;
    domain->shift_z_m = z;
    return STATUS_OK;
}

static status fill_noise(const void *params, layer_stack self, work *w, land *out)
{
    const noise_params *p = params;
    noise_domain domain = {stack_seed(self), self.world->recipe->spacing, .area = out->area};
    float *own;

    TRY(stack_fill(stack_below(self), w, out));
    mask_step mask;
    TRY(mask_find(p->mask, self, w, out, &mask));
    if (mask.is_absent)
        return STATUS_OK;
    if (p->warp)
        TRY(warp_domain(p->warp, &domain, w));
    TRY(noise_plane(&p->noise, domain, SEED_HEIGHT, w, &own));
    if (p->curve.points.count)
        DISPATCH(w->isa, curve_apply)(&p->curve, out->area, own);
    mask_apply(mask, w, out->area, own);
    if (out->channel)
        DISPATCH(w->isa, plane_mask)(out->area, own, out->channel, 1, 0);
    DISPATCH(w->isa, plane_add)(out->area, out->height, own);
    return STATUS_OK;
}

const layer_type noise_layer = {
    {"noise", "Adds fractal noise to the layers below", SCHEMA(noise_params, noise_fields)},
    .bounds = noise_bounds,
    .fill = fill_noise,
    .mask_at = offsetof(noise_params, mask),
    .adds_heights = true,
};
