#include "core/surface/surface.h"

#include "core/base/hash.h"
#include "core/edits/edits.h"
#include "core/features/cover.h"
#include "core/features/world_features.h"
#include "core/layers/stack.h"
#include "core/noise/noise.h"
#include "core/surface/ground.h"
#include "core/surface/stages.h"
#include "core/vector/planes.h"

static status add_normals(const world *wd, work *w, const land *framed, surface *s)
{
    for (int axis = 0; axis < 3; axis++)
        SCRATCH(w, s->normal[axis], rect_size(s->area));
    DISPATCH(w->isa, surface_normals)(s, framed->height, (float)world_spacing(wd, s->area.lod));
    return STATUS_OK;
}

static status add_biomes(const world *wd, work *w, noise_domain domain, surface *s)
{
    const recipe *r = wd->recipe;
    noise ragged = noise_pattern(r->climate.wavelength / 10, 8, 0.68f);
    ragged.amplitude *= 2.2f; /* So that patches of each lie all through a fade. */
    for (size_t k = 0; k < r->biomes.count; k++)
        SCRATCH(w, s->traits[TRAIT_FIRST_BIOME + k], rect_size(s->area));
    SCRATCH(w, s->row_biomes, s->area.height);
    size_t saved = scratch_save(w);
    float *borders;
    TRY(noise_plane(&ragged, domain, 3, w, &borders));
    DISPATCH(w->isa, biomes_weigh)(s, &r->biomes, borders);
    scratch_restore(w, saved);
    return STATUS_OK;
}

static status add_traits(const world *wd, work *w, const land *framed, surface *s)
{
    const climate *c = &wd->recipe->climate;
    noise regions = noise_pattern(c->wavelength, 3, 0.5f);
    noise patches = noise_pattern(c->patch_size, 6, 0.7f);
    noise_domain domain = {hash_text(wd->seed, "climate"), wd->recipe->spacing, .area = s->area};

    s->traits[TRAIT_HEIGHT] = s->height;
    s->traits[TRAIT_ABOVE_WATER] = framed->water_table;
    s->traits[TRAIT_GULLY] = framed->gullies;
    s->traits[TRAIT_FLOW] = framed->flow;
    s->traits[TRAIT_DEPOSITS] = framed->deposits;
    for (int t = TRAIT_ABOVE_WATER; t < TRAIT_FIRST_MAP; t++)
        if (s->traits[t])
            TRY(plane_crop(w, framed->area, s->area, &s->traits[t]));
    SCRATCH(w, s->traits[TRAIT_SLOPE], rect_size(s->area));
    TRY(noise_plane(&regions, domain, 0, w, &s->traits[TRAIT_TEMPERATURE]));
    TRY(noise_plane(&regions, domain, 1, w, &s->traits[TRAIT_MOISTURE]));
    TRY(noise_plane(&patches, domain, 2, w, &s->traits[TRAIT_NOISE]));
    for (size_t k = 0; k < wd->recipe->maps.count; k++)
        if (wd->recipe->maps.items[k].is_trait)
            TRY(painted_map_sample(&wd->recipe->maps.items[k], domain.spacing_m, w, s->area,
                                   &s->traits[TRAIT_FIRST_MAP + k]));
    if (wd->recipe->reads_rain)
        SCRATCH(w, s->traits[TRAIT_RAIN], rect_size(s->area));
    DISPATCH(w->isa, surface_traits)(s, c, wd->recipe->sea_level);
    return wd->recipe->biomes.count ? add_biomes(wd, w, domain, s) : STATUS_OK;
}

/* Only a gradient needs to know which part of the weights was laid or painted. */
static status create_paint(const world *wd, work *w, surface *s)
{
    for (int m = 0; m < s->material_count && wd->recipe->palette.gradient.count; m++)
        if (!s->paint[m])
            TRY(plane_create(w, s->area, 0, &s->paint[m]));
    return STATUS_OK;
}

static status add_paving(const world *wd, work *w, surface *s)
{
    double spacing_m = world_spacing(wd, s->area.lod);
    cover_rule rule = paving_rule(spacing_m);
    shape_list shapes;
    bool is_paved = false;
    TRY(features_near(wd, w, s->area, rule.fade_m, NULL, &shapes));
    for (size_t k = 0; k < shapes.count; k++)
        is_paved |= shapes.items[k].material != NO_MATERIAL;
    if (!is_paved)
        return STATUS_OK;
    TRY(create_paint(wd, w, s));

    size_t saved = scratch_save(w);
    shape_cover paving;
    TRY(cover_draw(&paving, w, shapes, rule, s->area, spacing_m));
    DISPATCH(w->isa, cover_pave)(&paving, s->water, s->weights, s->material_count);
    if (s->paint[0])
        DISPATCH(w->isa, cover_pave)(&paving, s->water, s->paint, s->material_count);
    scratch_restore(w, saved);
    return STATUS_OK;
}

static status add_paint(const world *wd, work *w, surface *s)
{
    int32_t *coats[MAX_MATERIALS];
    bool is_painted = false;
    TRY(edits_read(wd->edits, w, TARGET_SURFACE, PAINT_CHANNEL, s->material_count, box_of(s->area),
                   coats));
    for (int m = 0; m < s->material_count; m++)
        is_painted |= coats[m] != NULL;
    if (!is_painted)
        return STATUS_OK;

    TRY(create_paint(wd, w, s));
    DISPATCH(w->isa, surface_paint)(s, coats);
    return STATUS_OK;
}

static status add_weights(const world *wd, work *w, surface *s)
{
    s->material_count = (int)wd->recipe->palette.materials.count;
    for (int m = 0; m < s->material_count; m++)
        SCRATCH(w, s->weights[m], rect_size(s->area));
    DISPATCH(w->isa, surface_weigh)(s, &wd->recipe->palette);
    TRY(add_paving(wd, w, s));
    TRY(add_paint(wd, w, s));
    return STATUS_OK;
}

status surface_fill(const world *wd, work *w, rect area, surface_stage last, surface *out)
{
    rect frame = last >= SURFACE_NORMALS ? rect_grown(area, 1) : area;
    land ground;
    TRY(work_spend(w, 500 + 3 * last * rect_size(frame)));
    *out = (surface){area};
    TRY(ground_fill(wd, w, frame, last >= SURFACE_TRAITS, &ground,
                    last >= SURFACE_WATER ? &out->water : NULL));
    out->height = ground.height;

    if (last >= SURFACE_NORMALS) {
        TRY(plane_crop(w, frame, area, &out->height));
        TRY(plane_crop(w, frame, area, &out->water));
        TRY(add_normals(wd, w, &ground, out));
    }
    if (last >= SURFACE_TRAITS)
        TRY(add_traits(wd, w, &ground, out));
    if (last >= SURFACE_WEIGHTS)
        TRY(add_weights(wd, w, out));
    if (last >= SURFACE_COLOR) {
        SCRATCH(w, out->color, rect_size(area));
        DISPATCH(w->isa, surface_color)(out, &wd->recipe->palette);
    }
    return STATUS_OK;
}

status surface_of_layers(layer_stack layers, work *w, rect area, surface *out)
{
    land ground;
    rect frame = rect_grown(area, 1);
    TRY(work_spend(w, 500 + 9 * rect_size(frame)));
    TRY(land_create(&ground, layers.world, w, frame, false));
    TRY(land_add_water_table(&ground, w));
    SCRATCH(w, ground.gullies, rect_size(frame));
    TRY(stack_fill(layers, w, &ground));
    *out = (surface){area, ground.height};
    TRY(plane_crop(w, frame, area, &out->height));
    TRY(add_normals(layers.world, w, &ground, out));
    return add_traits(layers.world, w, &ground, out);
}
