#include "core/noise/noise.h"

#include "core/base/hash.h"
#include "core/noise/octaves.h"
#include "core/vector/planes.h"

#define FIXED_ONE 4294967296.0

/* The standard deviation of one plain octave of amplitude 1. */
#define OCTAVE_DEVIATION 0.3035f

noise noise_pattern(float wavelength, int octaves, float gain)
{
    float variance = 0, octave_variance = OCTAVE_DEVIATION * OCTAVE_DEVIATION;
    for (int i = 0; i < octaves; i++, octave_variance *= gain * gain)
        variance += octave_variance;
    return (noise){wavelength, 1 / sqrtf(variance), octaves, gain, 2, NOISE_PLAIN, 0};
}

float noise_threshold(float share)
{
    if (share <= 0 || share >= 1)
        return share <= 0 ? 100 : -100;

    /* A pattern is close to a normal distribution with short tails. This is Tukey's lambda
     * distribution for lambda = 1/4, scaled to a deviation of 1. */
    return 3.206f * (sqrtf(sqrtf(1 - share)) - sqrtf(sqrtf(share)));
}

float noise_reach(const noise *n)
{
    float reach = 0, amplitude = fabsf(n->amplitude);
    for (int i = 0; i < n->octaves; i++, amplitude *= n->gain)
        reach += amplitude;
    return reach;
}

static octave_set plan_octaves(const noise *n, const noise_domain *domain)
{
    octave_set set = {.form = n->form, .base = n->base};
    double wavelength = n->wavelength;
    float amplitude = n->amplitude;
    rect area = domain->area;

    for (int i = 0; i < n->octaves; i++, wavelength /= n->lacunarity, amplitude *= n->gain) {
        /* An octave fades out between two samples a cell and one, where it would only alias. */
        double cells_per_sample = domain->spacing_m / wavelength;
        float presence = clamp((float)(1 / cells_per_sample / (1 << area.lod) - 1), 0, 1);
        if (presence == 0)
            break;

        uint64_t seed = hash_with(domain->seed, (uint64_t)i);
        uint64_t step = (uint64_t)(cells_per_sample * FIXED_ONE + 0.5) << area.lod;
        set.octaves[set.count++] = (octave){
            .x = hash_with(seed, 0) + (uint64_t)area.x * step,
            .z = hash_with(seed, 1) + (uint64_t)area.z * step,
            .step = step,
            .seed_x = (uint32_t)seed,
            .seed_z = (uint32_t)(seed >> 32),
            .amplitude = amplitude * presence,
            .cells_per_m = (float)(1 / wavelength),
        };
    }
    return set;
}

status noise_fill(const noise *n, const noise_domain *domain, work *w, float *plane)
{
    octave_set set = plan_octaves(n, domain);
    size_t saved = scratch_save(w);
    float *scratch;
    TRY(work_spend(w, (size_t)set.count *
                          (100 + rect_size(domain->area) * (domain->shift_x_m ? 12 : 1) / 4)));
    SCRATCH(w, scratch, rect_stride(domain->area) * NOISE_SCRATCH_PER_COLUMN * (size_t)set.count);

    if (domain->shift_x_m)
        DISPATCH(w->isa, noise_shifted)(&set, domain, plane);
    else
        DISPATCH(w->isa, noise_on_grid)(&set, domain->area, scratch, plane);
    scratch_restore(w, saved);
    return STATUS_OK;
}

status noise_plane(const noise *n, noise_domain domain, int purpose, work *w, float **plane)
{
    domain.seed = hash_with(domain.seed, (uint64_t)purpose);
    SCRATCH(w, *plane, rect_size(domain.area));
    return noise_fill(n, &domain, w, *plane);
}

status noise_fill_box(const noise *n, uint64_t seed, double spacing_m, float squash, box samples,
                      work *w, float *field)
{
    octave_set set = plan_octaves(n, &(noise_domain){seed, spacing_m, .area = samples.area});
    size_t saved = scratch_save(w);
    float *scratch;
    TRY(work_spend(w, (size_t)set.count * box_size(samples) / 2));
    SCRATCH(w, scratch,
            rect_stride(samples.area) *
                (NOISE_SCRATCH_PER_COLUMN + 6 * (size_t)(samples.area.height + 2)));

    for (int k = 0; k < samples.layers && set.count == 0; k++)
        plane_set(samples.area, field + (size_t)k * rect_size(samples.area), set.base);
    for (int k = 0; k < set.count; k++) {
        octave *o = &set.octaves[k];
        o->step_y = (uint64_t)((double)(o->step >> samples.area.lod) * squash) << samples.area.lod;
        o->y = hash_with(seed, (uint64_t)(NOISE_MAX_OCTAVES + k)) + (uint64_t)samples.y * o->step_y;
        DISPATCH(w->isa, noise_in_box)(o, k == 0 ? &set.base : NULL, samples, scratch, field);
    }
    scratch_restore(w, saved);
    return STATUS_OK;
}
