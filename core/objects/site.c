#include "core/objects/site.h"

#include "core/noise/noise.h"
#include "core/surface/ground.h"
#include "core/vector/planes.h"

/* Woods are drawn at one lod for all, so that coarse tiles hold the same trees as fine ones. */
#define WOODS_LOD 3

static status draw_woods(site *s, const world *wd, work *w, rect part)
{
    const clumping *clumps = s->kind->clumps;
    noise pattern = noise_pattern(clumps->size, 4, 0.55f);
    float edge = noise_threshold(clumps->share), half = 2 * clumps->softness, *woods;
    s->woods_area = rect_at_lod(part, WOODS_LOD);
    s->woods_per_m = 1 / world_spacing(wd, WOODS_LOD);

    /* Moved and scaled so that the wood's edge runs from 0 to 1. */
    pattern.amplitude /= 2 * half;
    pattern.base = (half - edge) / (2 * half);
    noise_domain domain = {hash_text(wd->seed, "woods"), wd->recipe->spacing,
                           .area = s->woods_area};
    TRY(noise_plane(&pattern, domain, (int)clumps->size, w, &woods));
    s->woods = woods;
    return STATUS_OK;
}

status site_prepare(site *s, const world *wd, work *w, const surface *ground, rect part)
{
    s->ground = ground;
    s->samples_per_m = 1 / world_spacing(wd, ground->area.lod);
    return s->kind->clumps ? draw_woods(s, wd, w, part) : STATUS_OK;
}

bool site_covers(const site *s, double x, double z)
{
    rect area = s->ground->area;
    int64_t i = floor_int(x * s->samples_per_m) - area.x;
    int64_t j = floor_int(z * s->samples_per_m) - area.z;
    return i >= 0 && i < area.width - 1 && j >= 0 && j < area.height - 1;
}

void site_choose_looks(const site *s, uint64_t hash, object *o)
{
    const object_kind *k = s->kind;
    uint64_t looks = hash_mix(hash);
    o->scale = site_scale(s, hash);
    o->radius = k->radius * o->scale;
    o->yaw = hash_unit(looks, 0) * (float)(2 * PI);

    float total = 0;
    for (size_t i = 0; i < k->variants.count; i++)
        total += k->variants.items[i].weight;
    float pick = hash_unit(looks, 1) * total;
    for (o->variant = 0; (size_t)o->variant + 1 < k->variants.count; o->variant++)
        if ((pick -= k->variants.items[o->variant].weight) < 0)
            break;
}

bool water_suits(water_rule rule, const surface *ground, double i, double j)
{
    size_t stride = rect_stride(ground->area);
    const float *water = ground->water + (size_t)j * stride + (size_t)i;
    int dry =
        !!isnan(water[0]) + !!isnan(water[1]) + !!isnan(water[stride]) + !!isnan(water[stride + 1]);
    return rule == WATER_ALLOWED || dry == (rule == WATER_NEVER ? 4 : 0);
}

bool site_suits(const site *s, double x, double z, float luck, float *y)
{
    float presence = 1;
    if (s->woods) {
        presence = smoothstep(plane_bilinear(
            s->woods_area, s->woods, from_first_sample(x, s->woods_per_m, s->woods_area.x),
            from_first_sample(z, s->woods_per_m, s->woods_area.z)));
        if (presence + luck < 1)
            return false;
    }
    const surface *g = s->ground;
    size_t stride = rect_stride(g->area);
    double i = from_first_sample(x, s->samples_per_m, g->area.x);
    double j = from_first_sample(z, s->samples_per_m, g->area.z);
    if (!water_suits(s->kind->under_water, g, i, j))
        return false;

    float traits[TRAIT_COUNT];
    size_t nearest = (size_t)(j + 0.5) * stride + (size_t)(i + 0.5);
    for (int t = 0; t < s->kind->zone.band_count; t++)
        traits[t] = s->kind->zone.bands[t] ? g->traits[t][nearest] : 0;
    traits[TRAIT_HEIGHT] = *y = ground_between(g->area, g->height, i, j);
    if (s->kind->zone.biomes)
        presence *= biomes_share(g, s->kind->zone.biomes, nearest);
    return presence * zone_presence(&s->kind->zone, traits) + luck >= 1;
}
