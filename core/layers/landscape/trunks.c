#include "core/layers/landscape/trunks.h"

#include "core/layers/landscape/painting.h"
#include "core/layers/landscape/regions.h"
#include "core/noise/noise.h"
#include "core/vector/planes.h"

#define MARGIN 4 /* Samples, which are half a cell apart. */

/* Nodes move off the lattice together, and each by itself, so that it does not show. In cells. */
#define WARP 0.3f
#define JITTER 0.36f

typedef struct {
    regions regions;
    float *warp_x, *warp_z, *faults;
} trunk_planes;

static float value_at(const trunk_planes *planes, const float *plane, spot s, const node *n,
                      float per_sample)
{
    rect area = planes->regions.area;
    float x = n->dx * per_sample, z = n->dz * per_sample;
    int64_t i = floor_int(x), j = floor_int(z);
    return plane_bilinear(area, plane + rect_index(area, s.u + i, 2 * s.row + j), x - (float)i,
                          z - (float)j);
}

static node place_node(const drainage *d, const trunk_planes *planes, spot s)
{
    uint64_t hash = trunk_hash(d, s);
    size_t at = rect_index(planes->regions.area, s.u, 2 * s.row);
    float per_sample = 2 / d->trunk_m;
    node n = {.down = NO_DIRECTION};
    node_move(d, &n,
              (offset){WARP * planes->warp_x[at] + (hash_unit(hash, 0) - 0.5f) * JITTER,
                       WARP * planes->warp_z[at] + (hash_unit(hash, 1) - 0.5f) * JITTER},
              d->trunk_m);
    n.inland = value_at(planes, planes->regions.inland, s, &n, per_sample);
    n.steepness = value_at(planes, planes->regions.steepness, s, &n, per_sample);
    n.ice = (uint8_t)(255 * value_at(planes, planes->regions.ice, s, &n, per_sample));
    return n;
}

/* Makes it cheap for rivers to run along fault lines, and along a range and not across it, so that
 * great valleys are long. */
static void set_factors(const drainage *d, const trunk_planes *planes, const lattice *trunks,
                        spot s, float *factors)
{
    size_t at = rect_index(planes->regions.area, s.u, 2 * s.row),
           stride = rect_stride(planes->regions.area);
    const float *grain = planes->regions.grain + at;
    offset across = {grain[1] - grain[-1], grain[stride] - grain[-(ptrdiff_t)stride]};
    float strength = 0.3f + MIN(fabsf(planes->faults[at]) * 1.5f, 1);
    float folding = 1.2f * node_at(trunks, s)->steepness / d->mountain_slope /
                    (across.x * across.x + across.z * across.z + 1e-4f);
    uint64_t hash = trunk_hash(d, s);
    FOR_EACH_DIRECTION (direction) {
        offset way = offset_to(trunks, s, direction);
        float along = way.x * across.x + way.z * across.z, chance = way_chance(hash, direction);
        factors[direction] = strength * (0.35f + chance * chance) *
                             (1 + folding * along * along / (way.x * way.x + way.z * way.z));
    }
}

status landscape_place_trunks(const drainage *d, work *w, const lattice *trunks,
                              cost_factors *factors)
{
    rect area = trunks->area;
    rect samples = rect_grown(
        (rect){d->trunk_lod - 1, 2 * area.x, 2 * area.z, 2 * area.width, 2 * area.height}, MARGIN);
    noise warp = noise_pattern(4.5f * d->trunk_m, 1, 0.5f);
    noise faults = noise_pattern(12.0f * d->trunk_m, 2, 0.3f);
    noise_domain domain = {d->seed, d->world->recipe->spacing, .area = samples};
    size_t saved = scratch_save(w);
    trunk_planes planes;
    TRY(regions_fill(d, w, samples, &planes.regions));
    TRY(noise_plane(&warp, domain, SEED_WARP_X, w, &planes.warp_x));
    TRY(noise_plane(&warp, domain, SEED_WARP_Z, w, &planes.warp_z));
    TRY(noise_plane(&faults, domain, SEED_FAULTS, w, &planes.faults));

    FOR_EACH_SPOT (s, area) {
        node *n = node_at(trunks, s);
        *n = place_node(d, &planes, s);
        if (d->is_painted) {
            double position[2];
            node_position(trunks, s, position);
            n->inland = painting_inland(d, position);
        }
        n->kind = n->inland < 0 ? NODE_SEA : NODE_LAND;
    }
    if (factors)
        FOR_EACH_SPOT (s, rect_grown(area, -1))
            set_factors(d, &planes, trunks, s, factors[node_at(trunks, s) - trunks->nodes]);
    scratch_restore(w, saved);
    return STATUS_OK;
}
