/* core/surface/runs.h: for kernels that find where zones hold.
 *
 * A "run" is a few hundred samples of one row. The loops over zones and bands are outside and those
 * over a run's samples inside, so that the recipe is read once a run, and the run stays in the
 * nearest cache. Most bands hold everywhere in a run or nowhere, which its lowest and highest value
 * show, and then they cost nothing. */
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
    int last = (samples - 1) / LANES * LANES;
    vfloat low = vselect((vint)vlanes() < samples - last, vload(values + last), vall(values[0])),
           high = low;
    for (int i = 0; i < last; i += LANES) {
        low = vmin(low, vload(values + i));
        high = vmax(high, vload(values + i));
    }
    return (interval){vleast(low), -vleast(-high)};
}

/* Lists the vectors of the run in which the plane is not all zero, and gives their number. */
static inline int find_nonzero(const run *r, const float *plane, uint8_t out[RUN_VECTORS])
{
    int count = 0;
    for (int i = 0; i < r->count; i++) {
        vint is_sample = (vint)vlanes() < r->samples - i * LANES;
        out[count] = (uint8_t)i;
        count += vany(is_sample & (run_load(r, plane, i) != 0));
    }
    return count;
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
    return BAND_PRESENCE(*b, MAX, clamp(b->min, span.min, span.max)) <= 0;
}

/* What is left of a zone to be tried in a run: the bands that hold in only a part of it. */
typedef struct {
    const float *noise;
    uint32_t other_biomes; /* Those that may be in the run, and that the zone is not in. */
    int band_count;
    struct {
        zone_band band;
        const float *values;
    } bands[TRAIT_FIRST_BIOME];
} zone_test;

/* False if the zone is nowhere in the run. */
static inline bool zone_meets_run(const zone *z, const run *r, zone_test *out)
{
    const surface *s = r->surface;
    if (z->biomes && !(z->biomes & r->biomes))
        return false;
    out->noise = (s->fraying ? s->fraying : s->traits[TRAIT_NOISE]) + r->start;
    out->other_biomes = z->biomes ? r->biomes & ~z->biomes : 0;
    out->band_count = 0;
    for (int t = 0; t < z->band_count; t++) {
        const zone_band *b = z->bands[t];
        if (!b || (r->spans[t].min >= b->min && r->spans[t].max <= b->max))
            continue;
        if (misses_run(b, r->spans[t]))
            return false;
        out->bands[out->band_count].band = *b;
        out->bands[out->band_count++].values = s->traits[t] + r->start;
    }
    return true;
}

/* How much of the run's vector `i` the zone covers. */
INLINE vfloat zone_cover(const zone_test *z, const run *r, int i)
{
    vfloat cover = vall(1);
    if (z->other_biomes) {
        /* It is what the others leave, which is exactly 1 where they are absent. */
        for (uint32_t left = z->other_biomes; left; left &= left - 1)
            cover -= run_load(r, r->surface->traits[TRAIT_FIRST_BIOME + __builtin_ctz(left)], i);
        cover = vwhere(cover > LEAST_BIOME_SHARE, cover);
    } else if (!z->band_count) {
        return cover;
    }
    for (int k = 0; k < z->band_count; k++) {
        vfloat value = vload(z->bands[k].values + i * LANES);
        cover *= vclamp(BAND_PRESENCE(z->bands[k].band, vmax, value), 0, 1);
    }
    return vsmoothstep(cover + vload(z->noise + i * LANES) * FRAYING * (cover - cover * cover));
}

/* Where any of the zones holds. False, with `cover` unset, if that is nowhere in the run. */
static inline bool zones_cover(const zone_list *zones, const run *r, run_values cover)
{
    bool is_present = false;
    for (size_t k = 0; k < zones->count; k++) {
        zone_test test;
        if (!zone_meets_run(&zones->items[k], r, &test))
            continue;
        for (int i = 0; i < r->count; i++)
            cover[i] =
                is_present ? vmax(cover[i], zone_cover(&test, r, i)) : zone_cover(&test, r, i);
        is_present = true;
    }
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
