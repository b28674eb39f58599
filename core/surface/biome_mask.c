/* Biomes depend on the ground, which such layers change. So all masks judge them on the ground
 * below the first of those layers, and coarsely, which is cheap and makes their borders smooth. */
#include "core/surface/biome_mask.h"

#include "core/layers/stack.h"
#include "core/surface/surface.h"
#include "core/vector/upsample.h"

#define FINEST_LOD 4
#define COARSER_LODS 2 /* At least. */

typedef struct {
    biome_names biome;
    uint32_t biomes;
} biome_mask;

static const field mask_fields[] = {
    {BIOME_FIELD(biome_mask), .required = true,
     .help = "The layer is whole in any of these `biomes`"},
};

static status finish_mask(void *value, builder *b)
{
    biome_mask *m = value;
    return biomes_find_all(b, m->biome, &m->biomes);
}

static bool has_biome_mask(const variant *layer)
{
    size_t at = layer_type_of(layer)->mask_at;
    return at &&
           ((const variant *)((const char *)layer->value + at))->schema == &biome_mask_type.schema;
}

static layer_stack ground_of_masks(const world *wd)
{
    const variant *layers = wd->recipe->layers.items;
    size_t count = 0;
    while (count < wd->recipe->layers.count && !has_biome_mask(&layers[count]))
        count++;
    return (layer_stack){wd, count};
}

typedef struct {
    layer_stack ground;
    uint32_t biomes;
} judging;

static status fill_share(const void *context, work *w, rect area, float *out)
{
    const judging *job = context;
    surface s;
    TRY(surface_of_layers(job->ground, w, area, &s));
    DISPATCH(w->isa, biomes_sum)(&s, job->biomes, out);
    return STATUS_OK;
}

status biome_mask_share(const world *wd, work *w, uint32_t biomes, rect area, float **out)
{
    int lod = MIN(MAX_LOD, MAX(FINEST_LOD, area.lod + COARSER_LODS));
    return plane_from_coarse(w, UPSAMPLE_LINEAR, fill_share,
                             &(judging){ground_of_masks(wd), biomes}, lod, area, out);
}

static status find_by_biome(const void *params, layer_stack self, work *w, const land *below,
                            mask_step *out)
{
    *out = (mask_step){.from = 0, .to = 1};
    TRY(biome_mask_share(self.world, w, ((const biome_mask *)params)->biomes, below->area,
                         &out->plane));
    out->is_absent = !out->plane;
    return STATUS_OK;
}

const mask_type biome_mask_type = {
    {"biome", "Some of the biomes", SCHEMA(biome_mask, mask_fields), finish_mask}, find_by_biome};
