#include "core/surface/biomes.h"
#include "core/surface/runs.h"

typedef struct {
    const biome_list *biomes;
    const surface *out;
} weighing;

static void weigh_run(const run *r, const void *context)
{
    const weighing *job = context;
    run_values bare;
    for (int i = 0; i < r->count; i++)
        bare[i] = vall(1);
    for (size_t k = job->biomes->count; k-- > 0;) {
        float *shares = job->out->traits[TRAIT_FIRST_BIOME + k];
        if (take_share(r, k ? &job->biomes->items[k].where : NULL, bare, shares) &&
            find_nonzero(r, shares, (uint8_t[RUN_VECTORS]){0}))
            job->out->row_biomes[r->row] |= (uint16_t)(1u << k);
    }
}

void KERNEL(biomes_weigh)(const surface *s, const biome_list *biomes, const float *borders)
{
    surface inputs = *s;
    inputs.fraying = borders;
    memset(s->row_biomes, 0, (size_t)s->area.height * sizeof *s->row_biomes);
    for_each_run(&inputs, &(weighing){biomes, s}, weigh_run);
}

void KERNEL(biomes_sum)(const surface *s, uint32_t biomes, float *out)
{
    float *const *shares = s->traits + TRAIT_FIRST_BIOME;
    FOR_EACH_VECTOR (at, s->area) {
        vfloat share = vall(1);
        for (int k = 0; k < MAX_BIOMES && shares[k]; k++)
            if (!(biomes >> k & 1))
                share -= vload(shares[k] + at);
        vstore(out + at, vwhere(share > LEAST_BIOME_SHARE, share));
    }
}
