#include "core/layers/mask.h"

#include "core/layers/stack.h"
#include "core/noise/noise.h"
#include "core/vector/planes.h"

#define SEED_MASK 3 /* The layer's own noises come before it. */

typedef struct {
    float wavelength;
    int octaves;
    float share, softness;
} noise_mask;

/* Whole at `to`, and absent at `from`. */
typedef struct {
    float from, to;
    char map[NAME_SIZE];
    int map_index;
} ramp_mask;

static const field noise_mask_fields[] = {
    {FIELD(noise_mask, wavelength, NUMBER), .fallback = 4000, .min = 0.1, .max = 1e7,
     .help = "The size of the patches, in metres"},
    {FIELD(noise_mask, octaves, INTEGER), .fallback = 2, .min = 1, .max = 8,
     .help = "More make ragged outlines"},
    {FIELD(noise_mask, share, NUMBER), .fallback = 0.5, .max = 1,
     .help = "The share of the world that the patches cover"},
    {FIELD(noise_mask, softness, NUMBER), .fallback = 0.5, .min = 0.01, .max = 1,
     .help = "How gradually a patch begins"},
};

static const field height_mask_fields[] = {
    {FIELD(ramp_mask, from, NUMBER), .required = true, .min = -1e5, .max = 1e5,
     .help = "The height of the layers below at which this one is absent"},
    {FIELD(ramp_mask, to, NUMBER), .required = true, .min = -1e5, .max = 1e5,
     .help = "The height at which it is whole; may be lower than `from`"},
};

static const field map_mask_fields[] = {
    {FIELD(ramp_mask, map, NAME), .required = true, .help = "One of the recipe's `maps`"},
    {FIELD(ramp_mask, from, NUMBER), .max = 1,
     .help = "The map's value at which the layer is absent"},
    {FIELD(ramp_mask, to, NUMBER), .fallback = 1, .max = 1,
     .help = "The value at which it is whole; may be lower than `from`"},
};

static status check_ramp(void *value, builder *b)
{
    const ramp_mask *m = value;
    if (fabsf(m->to - m->from) < 0.001f)
        return refuse(b->problem, STATUS_INVALID, "from and to are both %g, but must differ",
                      m->to);
    return STATUS_OK;
}

static status finish_map_mask(void *value, builder *b)
{
    ramp_mask *m = value;
    TRY(painted_map_find(b, m->map, &m->map_index));
    return check_ramp(m, b);
}

static status find_by_noise(const void *params, layer_stack self, work *w, const land *below,
                            mask_step *out)
{
    const noise_mask *m = params;
    noise pattern = noise_pattern(m->wavelength, m->octaves, 0.5f);
    noise_domain domain = {stack_seed(self), self.world->recipe->spacing, .area = below->area};
    float edge = noise_threshold(m->share), half = 2 * m->softness;
    *out = (mask_step){.from = edge - half, .to = edge + half};
    return noise_plane(&pattern, domain, SEED_MASK, w, &out->plane);
}

static status find_by_height(const void *params, layer_stack self, work *w, const land *below,
                             mask_step *out)
{
    const ramp_mask *m = params;
    (void)self, (void)w;
    *out = (mask_step){below->height, m->from, m->to};
    return STATUS_OK;
}

static status find_by_map(const void *params, layer_stack self, work *w, const land *below,
                          mask_step *out)
{
    const ramp_mask *m = params;
    const recipe *r = self.world->recipe;
    *out = (mask_step){.from = m->from, .to = m->to};
    return painted_map_sample(&r->maps.items[m->map_index], r->spacing, w, below->area,
                              &out->plane);
}

const mask_type noise_mask_type = {
    {"noise", "Patches of another noise", SCHEMA(noise_mask, noise_mask_fields)}, find_by_noise};
const mask_type height_mask_type = {
    {"height", "The height of the layers below", SCHEMA(ramp_mask, height_mask_fields), check_ramp},
    find_by_height,
    .ignores_seed = true};
const mask_type map_mask_type = {
    {"map", "A painted map", SCHEMA(ramp_mask, map_mask_fields), finish_map_mask},
    find_by_map,
    .ignores_seed = true};

bool mask_ignores_seed(variant mask)
{
    return !mask.schema || ((const mask_type *)mask.schema)->ignores_seed;
}

status mask_find(variant mask, layer_stack self, work *w, const land *below, mask_step *out)
{
    *out = (mask_step){0};
    return mask.schema ? ((const mask_type *)mask.schema)->find(mask.value, self, w, below, out)
                       : STATUS_OK;
}

void mask_apply(mask_step step, work *w, rect area, float *own)
{
    if (step.plane)
        DISPATCH(w->isa, plane_mask)(area, own, step.plane, step.from, step.to);
}
