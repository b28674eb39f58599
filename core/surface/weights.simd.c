/* core/surface/weights.simd.c: material weights and colours, from traits. */
#include "core/edits/edits.h"
#include "core/surface/runs.h"
#include "core/surface/stages.h"

/* How much noise lightens and darkens the ground. */
#define MOTTLING 0.025f

static void weigh_run(const run *r, const void *context)
{
    const palette *p = context;
    run_values bare;
    for (int i = 0; i < r->count; i++)
        bare[i] = vall(1);
    for (int m = r->surface->material_count - 1; m >= 0; m--)
        take_share(r, m ? &p->materials.items[m].where : NULL, bare, r->surface->weights[m]);
}

void KERNEL(surface_weigh)(const surface *s, const palette *p)
{
    for_each_run(s, p, weigh_run);
}

/* Saved worlds depend on the order of this sum: pairs first. */
INLINE vfloat unpainted(const vfloat *coats, int count)
{
    vfloat painted = vall(0);
    for (int m = 0; m < count; m += 2)
        painted += m + 1 < count ? coats[m] + coats[m + 1] : coats[m];
    return 1.0f - painted;
}

void KERNEL(surface_paint)(const surface *s, int32_t *const *coats)
{
    int count = s->material_count;
    FOR_EACH_VECTOR (at, s->area) {
        vfloat shares[MAX_MATERIALS];
        for (int m = 0; m < count; m++)
            shares[m] = coats[m] ? vto_float((vint)vload_uint((uint32_t *)coats[m] + at)) *
                                       (1.0f / PAINT_UNITS)
                                 : vall(0);

        vfloat bare = vmax(unpainted(shares, count), vall(0));
        for (int m = 0; m < count; m++)
            vstore(s->weights[m] + at, vload(s->weights[m] + at) * bare + shares[m]);
        for (int m = 0; m < count && s->paint[0]; m++)
            vstore(s->paint[m] + at, vload(s->paint[m] + at) * bare + shares[m]);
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
    for (int i = 0, count = r->surface->material_count; i < r->count && r->surface->paint[0]; i++) {
        vfloat coats[MAX_MATERIALS];
        for (int m = 0; m < count; m++)
            coats[m] = run_load(r, r->surface->paint[m], i);
        vfloat bare = unpainted(coats, count);
        for (int c = 0; c < 3; c++) {
            rgb[c][i] *= bare;
            for (int m = 0; m < count; m++)
                rgb[c][i] += coats[m] * p->materials.items[m].color[c];
        }
    }
}

static void add_material(const material *mat, const float *weights, const run *r, run_values rgb[3])
{
    uint8_t weighted[RUN_VECTORS];
    int count = find_nonzero(r, weights, weighted), tint_count = 0;
    zone_test tests[MAX_TINTS];
    const float *tints[MAX_TINTS];
    for (size_t k = 0; k < mat->tints.count && count; k++) {
        tints[tint_count] = mat->tints.items[k].color;
        tint_count += zone_meets_run(&mat->tints.items[k].zone, r, &tests[tint_count]);
    }

    for (const uint8_t *i = weighted; i < weighted + count; i++) {
        vfloat red = vall(mat->color[0]), green = vall(mat->color[1]), blue = vall(mat->color[2]);
        for (int k = 0; k < tint_count; k++) {
            vfloat cover = zone_cover(&tests[k], r, *i);
            red = vlerp(red, vall(tints[k][0]), cover);
            green = vlerp(green, vall(tints[k][1]), cover);
            blue = vlerp(blue, vall(tints[k][2]), cover);
        }
        vfloat noise = run_load(r, r->surface->traits[TRAIT_NOISE], *i);
        vfloat share = run_load(r, weights, *i) * (1.0f + noise * MOTTLING);
        rgb[0][*i] += red * share;
        rgb[1][*i] += green * share;
        rgb[2][*i] += blue * share;
    }
}

static void color_by_material(const palette *p, const run *r, run_values rgb[3])
{
    paint(r, (const float[3]){0}, rgb);
    for (int m = 0; m < r->surface->material_count; m++)
        add_material(&p->materials.items[m], r->surface->weights[m], r, rgb);
}

static void color_run(const run *r, const void *context)
{
    const palette *p = context;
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
