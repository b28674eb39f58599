/* core/surface/weights.simd.c: material weights and colours, from traits.
 *
 * The loops over zones and bands are outside and those over samples inside, a short run at a time,
 * so that the recipe is read once a run and the run stays in the nearest cache. Most bands hold
 * everywhere in a run or nowhere, and then cost nothing. */
#include "core/base/interval.h"
#include "core/surface/stages.h"
#include "core/vector/vector.h"

#define RUN_VECTORS (288 / LANES)

/* How far noise moves a zone's edge within its fade. */
#define FRAYING 0.9f

/* How much noise lightens and darkens the ground. */
#define MOTTLING 0.025f

/* A piece of one row. */
typedef struct {
    const surface *surface;
    size_t start;
    int samples, count; /* The count is of vectors. */
    interval spans[TRAIT_COUNT];
} run;

typedef vfloat run_values[RUN_VECTORS];

INLINE vfloat run_load(const run *r, const float *plane, int i)
{
    return vload(plane + r->start + (size_t)i * LANES);
}

static interval span_of(const float *values, int samples)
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

static void for_each_run(const surface *s, const palette *p,
                         void (*visit)(const run *, const palette *))
{
    for (size_t row = 0; row < rect_size(s->area); row += rect_stride(s->area))
        for (int i = 0; i < s->area.width; i += RUN_VECTORS * LANES) {
            int samples = MIN(RUN_VECTORS * LANES, s->area.width - i);
            run r = {s, row + (size_t)i, samples, .count = (samples + LANES - 1) / LANES};
            for (int t = 0; t < TRAIT_COUNT; t++)
                if (s->traits[t])
                    r.spans[t] = span_of(s->traits[t] + r.start, samples);
            visit(&r, p);
        }
}

static bool misses_run(const zone_band *b, interval span)
{
    return b && BAND_PRESENCE(*b, MAX, clamp(b->min, span.min, span.max)) <= 0;
}

/* False, with `cover` unset, if the zone is nowhere in the run. */
static bool zone_cover(const zone *z, const run *r, run_values cover)
{
    int count = r->count;
    bool is_whole = true;
    for (int t = 0; t < z->band_count; t++)
        if (misses_run(z->bands[t], r->spans[t]))
            return false;
    for (int i = 0; i < count; i++)
        cover[i] = vall(1);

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
    const float *noise = r->surface->traits[TRAIT_NOISE] + r->start;
    for (int i = 0; i < count && !is_whole; i++)
        cover[i] = vsmoothstep(cover[i] + vload(noise + i * LANES) * FRAYING *
                                              (cover[i] - cover[i] * cover[i]));
    return true;
}

static void weigh_run(const run *r, const palette *p)
{
    int count = r->count;
    run_values bare, cover, zone_values;
    for (int i = 0; i < count; i++)
        bare[i] = vall(1);

    for (int m = MATERIAL_COUNT - 1; m >= 0; m--) {
        const zone_list *where = &p->materials[m].where;
        float *weights = r->surface->weights[m] + r->start;
        for (int i = 0; i < count; i++)
            cover[i] = vall(m == 0);
        for (const zone *z = where->items; z < where->items + where->count; z++)
            if (zone_cover(z, r, zone_values))
                for (int i = 0; i < count; i++)
                    cover[i] = vmax(cover[i], zone_values[i]);
        for (int i = 0; i < count; i++) {
            vstore(weights + i * LANES, bare[i] * cover[i]);
            bare[i] -= bare[i] * cover[i];
        }
    }
}

void KERNEL(surface_weigh)(const surface *s, const palette *p)
{
    for_each_run(s, p, weigh_run);
}

INLINE vfloat unpainted(const surface *s, size_t at)
{
    return 1.0f - ((vload(s->paint[0] + at) + vload(s->paint[1] + at)) +
                   (vload(s->paint[2] + at) + vload(s->paint[3] + at)));
}

void KERNEL(surface_paint)(const surface *s)
{
    FOR_EACH_VECTOR (at, s->area) {
        vfloat bare = vmax(unpainted(s, at), vall(0));
        for (int m = 0; m < MATERIAL_COUNT; m++)
            vstore(s->weights[m] + at, vload(s->weights[m] + at) * bare + vload(s->paint[m] + at));
    }
}

void KERNEL(surface_pack_weights)(const surface *s)
{
    FOR_EACH_VECTOR (at, s->area) {
        /* Rounding the running sums, and not the weights, keeps the total at 255. */
        vfloat one = vload(s->weights[0] + at), two = one + vload(s->weights[1] + at);
        vuint a = vquantize(one, 255), b = vquantize(two, 255);
        vuint c = vquantize(two + vload(s->weights[2] + at), 255);
        vstore_uint(s->packed_weights + at, a | (b - a) << 8 | (c - b) << 16 | (255 - c) << 24);
    }
}

static void paint(const run *r, const float color[3], run_values rgb[3])
{
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < r->count; i++)
            rgb[c][i] = vall(color[c]);
}

static void paint_over(const run *r, const float color[3], const run_values cover,
                       run_values rgb[3])
{
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < r->count; i++)
            rgb[c][i] = vlerp(rgb[c][i], vall(color[c]), cover[i]);
}

static void color_by_height(const palette *p, const run *r, run_values rgb[3])
{
    const gradient_stop *stops = p->gradient.items;
    run_values cover;

    paint(r, stops[0].color, rgb);
    for (size_t k = 1; k < p->gradient.count; k++) {
        float from = stops[k - 1].height, per_m = 1 / MAX(stops[k].height - from, 1e-3f);
        for (int i = 0; i < r->count; i++)
            cover[i] = vclamp((run_load(r, r->surface->height, i) - from) * per_m, 0, 1);
        paint_over(r, stops[k].color, cover, rgb);
    }
    for (int i = 0; i < r->count && r->surface->paint[0]; i++)
        for (int c = 0; c < 3; c++) {
            rgb[c][i] *= unpainted(r->surface, r->start + (size_t)i * LANES);
            for (int m = 0; m < MATERIAL_COUNT; m++)
                rgb[c][i] += run_load(r, r->surface->paint[m], i) * p->materials[m].color[c];
        }
}

static void color_by_material(const palette *p, const run *r, run_values rgb[3])
{
    run_values own[3], cover;
    paint(r, (const float[3]){0}, rgb);

    for (int m = 0; m < MATERIAL_COUNT; m++) {
        const material *mat = &p->materials[m];
        const float *weights = r->surface->weights[m], *noise = r->surface->traits[TRAIT_NOISE];
        if (span_of(weights + r->start, r->samples).max == 0)
            continue;

        paint(r, mat->color, own);
        for (size_t k = 0; k < mat->tints.count; k++)
            if (zone_cover(&mat->tints.items[k].zone, r, cover))
                paint_over(r, mat->tints.items[k].color, cover, own);
        for (int i = 0; i < r->count; i++) {
            vfloat share = run_load(r, weights, i) * (1.0f + run_load(r, noise, i) * MOTTLING);
            for (int c = 0; c < 3; c++)
                rgb[c][i] += own[c][i] * share;
        }
    }
}

static void color_run(const run *r, const palette *p)
{
    run_values rgb[3];
    (p->gradient.count ? color_by_height : color_by_material)(p, r, rgb);
    for (int i = 0; i < r->count; i++)
        vstore_uint(r->surface->color + r->start + (size_t)i * LANES,
                    vquantize(rgb[0][i], 255) | vquantize(rgb[1][i], 255) << 8 |
                        vquantize(rgb[2][i], 255) << 16);
}

void KERNEL(surface_color)(const surface *s, const palette *p)
{
    for_each_run(s, p, color_run);
}
