/* core/surface/runs.h: for kernels that find where zones hold.
 *
 * The loops over zones and bands are outside and those over samples inside, a short run at a time,
 * so that the recipe is read once a run and the run stays in the nearest cache. Most bands hold
 * everywhere in a run or nowhere, and then cost nothing. */
#pragma once
#include "core/base/interval.h"
#include "core/surface/surface_planes.h"
#include "core/vector/vector.h"

#define RUN_VECTORS (288 / LANES)

/* How far noise moves a zone's edge within its fade. */
#define FRAYING 0.9f

/* A piece of one row. */
typedef struct {
    const surface *surface;
    size_t start;
    int row, samples, count; /* The count is of vectors. */
    interval spans[TRAIT_FIRST_BIOME];
    uint32_t biomes; /* A bit for each that may have a share in it. */
} run;

typedef vfloat run_values[RUN_VECTORS];

INLINE vfloat run_load(const run *r, const float *plane, int i)
{
    return vload(plane + r->start + (size_t)i * LANES);
}

static inline interval span_of(const float *values, int samples)
{
    vfloat low = vall(values[0]), high = low;
    for (int i = 0; i < samples; i += LANES) {
        vfloat v = vselect((vint)vlanes() < samples - i, vload(values + i), vall(values[0]));
        low = vmin(low, v);
        high = vmax(high, v);
    }
    interval span = {low[0], high[0]};
    for (int lane = 1; lane < LANES; lane++)
        span = (interval){MIN(span.min, low[lane]), MAX(span.max, high[lane])};
    return span;
}

static inline bool is_zero_in_run(const run *r, const float *plane)
{
    vint bits = (vint)vwhere((vint)vlanes() < r->samples - (r->count - 1) * LANES,
                             run_load(r, plane, r->count - 1));
    for (int i = 0; i < r->count - 1; i++)
        bits |= (vint)run_load(r, plane, i);
    return !vany(bits != 0);
}

static inline void for_each_run(const surface *s, const void *context,
                                void (*visit)(const run *, const void *context))
{
    for (int row = 0; row < s->area.height; row++)
        for (int i = 0; i < s->area.width; i += RUN_VECTORS * LANES) {
            int samples = MIN(RUN_VECTORS * LANES, s->area.width - i);
            run r = {s,
                     (size_t)row * rect_stride(s->area) + (size_t)i,
                     row,
                     samples,
                     .count = (samples + LANES - 1) / LANES,
                     .biomes = s->row_biomes ? s->row_biomes[row] : 0};
            for (int t = 0; t < TRAIT_FIRST_BIOME; t++)
                if (s->traits[t])
                    r.spans[t] = span_of(s->traits[t] + r.start, samples);
            visit(&r, context);
        }
}

static inline bool misses_run(const zone_band *b, interval span)
{
    return b && BAND_PRESENCE(*b, MAX, clamp(b->min, span.min, span.max)) <= 0;
}

/* Sums the shares of the zone's biomes. */
static inline void cover_by_biomes(const zone *z, const run *r, run_values cover, bool *is_whole)
{
    /* It is what the others leave, which is exactly 1 where they are absent. */
    uint32_t others = z->biomes ? r->biomes & ~z->biomes : 0;
    *is_whole = !others;
    for (int i = 0; i < r->count; i++)
        cover[i] = vall(1);
    for (int k = 0; others >> k; k++)
        for (int i = 0; i < r->count && others >> k & 1; i++)
            cover[i] -= run_load(r, r->surface->traits[TRAIT_FIRST_BIOME + k], i);
    for (int i = 0; i < r->count && others; i++)
        cover[i] = vwhere(cover[i] > LEAST_BIOME_SHARE, cover[i]);
}

/* False, with `cover` unset, if the zone is nowhere in the run. */
static inline bool zone_cover(const zone *z, const run *r, run_values cover)
{
    int count = r->count;
    bool is_whole;
    if (z->biomes && !(z->biomes & r->biomes))
        return false;
    for (int t = 0; t < z->band_count; t++)
        if (misses_run(z->bands[t], r->spans[t]))
            return false;
    cover_by_biomes(z, r, cover, &is_whole);

    for (int t = 0; t < z->band_count; t++) {
        if (!z->bands[t] ||
            (r->spans[t].min >= z->bands[t]->min && r->spans[t].max <= z->bands[t]->max))
            continue;
        zone_band b = *z->bands[t];
        const float *plane = r->surface->traits[t] + r->start;
        for (int i = 0; i < count; i++) {
            vfloat value = vload(plane + i * LANES);
            cover[i] *= vclamp(BAND_PRESENCE(b, vmax, value), 0, 1);
        }
        is_whole = false;
    }
    const surface *s = r->surface;
    const float *noise = (s->fraying ? s->fraying : s->traits[TRAIT_NOISE]) + r->start;
    for (int i = 0; i < count && !is_whole; i++)
        cover[i] = vsmoothstep(cover[i] + vload(noise + i * LANES) * FRAYING *
                                              (cover[i] - cover[i] * cover[i]));
    return true;
}

/* Where any of the zones holds. False, with `cover` unset, if that is nowhere in the run. */
static inline bool zones_cover(const zone_list *zones, const run *r, run_values cover)
{
    run_values further;
    bool is_present = false;
    for (size_t k = 0; k < zones->count; k++)
        if (!is_present)
            is_present = zone_cover(&zones->items[k], r, cover);
        else if (zone_cover(&zones->items[k], r, further))
            for (int i = 0; i < r->count; i++)
                cover[i] = vmax(cover[i], further[i]);
    return is_present;
}

/* One of several things lies everywhere, and each later one covers those before it. So from the
 * last to the first, each takes its share of what is still `bare`. NULL is the first one's `where`.
 * False if it is sure to have taken nothing. */
static inline bool take_share(const run *r, const zone_list *where, run_values bare, float *plane)
{
    int count = r->count;
    run_values cover;
    float *shares = plane + r->start;
    if (where && !zones_cover(where, r, cover)) {
        for (int i = 0; i < count; i++)
            vstore(shares + i * LANES, vall(0));
        return false;
    }
    for (int i = 0; i < count; i++) {
        vfloat share = where ? bare[i] * cover[i] : bare[i];
        vstore(shares + i * LANES, share);
        bare[i] -= share;
    }
    return true;
}
