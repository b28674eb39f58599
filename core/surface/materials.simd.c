/* core/surface/materials.simd.c: material weights and colours, from traits.
 *
 * The loops over zones and bands are outside and those over samples inside, a short run at a time,
 * so that the recipe is read once a run and the run stays in the nearest cache. */
#include "core/surface/stages.h"
#include "core/vector/vector.h"

#define RUN_VECTORS (256 / LANES)

/* How far noise moves a zone's edge within its fade. */
#define FRAYING 0.9f

/* How much noise lightens and darkens the ground. */
#define MOTTLING 0.025f

typedef struct {
    const surface *surface;
    size_t start;
    int count;
} run;

typedef vfloat run_values[RUN_VECTORS];

INLINE vfloat run_load(run r, const float *plane, int i)
{
    return vload(plane + r.start + (size_t)i * LANES);
}

INLINE run run_from(const surface *s, size_t start)
{
    return (run){s, start, (int)MIN(RUN_VECTORS, (rect_size(s->area) - start) / LANES)};
}

static void zone_cover(const zone *z, run r, run_values cover)
{
    for (int i = 0; i < r.count; i++)
        cover[i] = vall(1);

    for (int t = 0; t < TRAIT_COUNT; t++) {
        if (!z->bands[t])
            continue;
        zone_band b = *z->bands[t];
        const float *plane = r.surface->traits[t];
        for (int i = 0; i < r.count; i++) {
            vfloat value = run_load(r, plane, i);
            cover[i] *= vclamp(BAND_PRESENCE(b, vmax, value), 0, 1);
        }
    }
    const float *noise = r.surface->traits[TRAIT_NOISE];
    for (int i = 0; i < r.count; i++)
        cover[i] = vsmoothstep(cover[i] +
                               run_load(r, noise, i) * FRAYING * (cover[i] - cover[i] * cover[i]));
}

void KERNEL(surface_weigh)(const surface *s, const palette *p)
{
    for (size_t start = 0; start < rect_size(s->area); start += RUN_VECTORS * LANES) {
        run r = run_from(s, start);
        run_values bare, cover, zone_values;
        for (int i = 0; i < r.count; i++)
            bare[i] = vall(1);

        for (int m = MATERIAL_COUNT - 1; m >= 0; m--) {
            const zone_list *where = &p->materials[m].where;
            for (int i = 0; i < r.count; i++)
                cover[i] = vall(m == 0);
            for (const zone *z = where->items; z < where->items + where->count; z++) {
                zone_cover(z, r, zone_values);
                for (int i = 0; i < r.count; i++)
                    cover[i] = vmax(cover[i], zone_values[i]);
            }
            for (int i = 0; i < r.count; i++) {
                vstore(s->weights[m] + start + (size_t)i * LANES, bare[i] * cover[i]);
                bare[i] -= bare[i] * cover[i];
            }
        }
    }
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

static void paint(run r, const float color[3], run_values rgb[3])
{
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < r.count; i++)
            rgb[c][i] = vall(color[c]);
}

static void paint_over(run r, const float color[3], const run_values cover, run_values rgb[3])
{
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < r.count; i++)
            rgb[c][i] = vlerp(rgb[c][i], vall(color[c]), cover[i]);
}

static void color_by_height(const palette *p, run r, run_values rgb[3])
{
    const gradient_stop *stops = p->gradient.items;
    run_values cover;

    paint(r, stops[0].color, rgb);
    for (size_t k = 1; k < p->gradient.count; k++) {
        float from = stops[k - 1].height, per_m = 1 / MAX(stops[k].height - from, 1e-3f);
        for (int i = 0; i < r.count; i++)
            cover[i] = vclamp((run_load(r, r.surface->height, i) - from) * per_m, 0, 1);
        paint_over(r, stops[k].color, cover, rgb);
    }
    for (int i = 0; i < r.count && r.surface->paint[0]; i++)
        for (int c = 0; c < 3; c++) {
            rgb[c][i] *= unpainted(r.surface, r.start + (size_t)i * LANES);
            for (int m = 0; m < MATERIAL_COUNT; m++)
                rgb[c][i] += run_load(r, r.surface->paint[m], i) * p->materials[m].color[c];
        }
}

static bool any_weight(run r, const float *weights)
{
    vint present = {0};
    for (int i = 0; i < r.count; i++)
        present |= run_load(r, weights, i) != 0;
    return vany(present);
}

static void color_by_material(const palette *p, run r, run_values rgb[3])
{
    run_values own[3], cover;
    paint(r, (const float[3]){0}, rgb);

    for (int m = 0; m < MATERIAL_COUNT; m++) {
        const material *mat = &p->materials[m];
        const float *weights = r.surface->weights[m], *noise = r.surface->traits[TRAIT_NOISE];
        if (!any_weight(r, weights))
            continue;

        paint(r, mat->color, own);
        for (size_t k = 0; k < mat->tints.count; k++) {
            zone_cover(&mat->tints.items[k].zone, r, cover);
            paint_over(r, mat->tints.items[k].color, cover, own);
        }
        for (int i = 0; i < r.count; i++) {
            vfloat share = run_load(r, weights, i) * (1.0f + run_load(r, noise, i) * MOTTLING);
            for (int c = 0; c < 3; c++)
                rgb[c][i] += own[c][i] * share;
        }
    }
}

void KERNEL(surface_color)(const surface *s, const palette *p)
{
    for (size_t start = 0; start < rect_size(s->area); start += RUN_VECTORS * LANES) {
        run r = run_from(s, start);
        run_values rgb[3];

        if (p->gradient.count)
            color_by_height(p, r, rgb);
        else
            color_by_material(p, r, rgb);
        for (int i = 0; i < r.count; i++)
            vstore_uint(s->color + start + (size_t)i * LANES, vquantize(rgb[0][i], 255) |
                                                                  vquantize(rgb[1][i], 255) << 8 |
                                                                  vquantize(rgb[2][i], 255) << 16);
    }
}
