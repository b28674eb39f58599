#include "core/layers/runoff/step.h"
#include "core/vector/vector.h"

#define FOR_EACH_INNER(at, s, margin) \
    for (size_t at = (size_t)(margin) * (rect_stride((s).frame) + 1), end_ = rect_size((s).frame) - at; at < end_; at += LANES)

INLINE vfloat unit_of(vuint hash)
{
    return vto_float((vint)hash) * 0x1p-32f;
}

static void blur(const runoff_step *s, int margin, int step, const float *from, float *to)
{
    size_t x = (size_t)step, z = x * rect_stride(s->frame);
    FOR_EACH_INNER (at, *s, margin) {
        const float *p = from + at;
        vfloat sides = (vload(p - x) + vload(p + x)) + (vload(p - z) + vload(p + z));
        vfloat corners = (vload(p - z - x) + vload(p - z + x)) + (vload(p + z - x) + vload(p + z + x));
        vstore(to + at, vload(p) * 0.25f + sides * 0.125f + corners * 0.0625f);
    }
}

static void fill_chance(const runoff_step *s, uint32_t seed, float *to)
{
    size_t stride = rect_stride(s->frame);
    for (int j = 0; j < s->frame.height; j++) {
        vuint row = vhash((vuint){0} + (uint32_t)(s->frame.z + j) + seed);
        for (size_t i = 0; i < stride; i += LANES)
            vstore(to + (size_t)j * stride + i, unit_of(vhash(row + vlanes() + (uint32_t)(s->frame.x + (int64_t)i))));
    }
}

INLINE vfloat limited(vfloat change, vfloat room)
{
    room = vmax(room, vall(0));
    return change * room / vsqrt(room * room + change * change + 1e-6f);
}

void KERNEL(runoff_apply)(rect area, float *height, const float *table, const float *change)
{
    FOR_EACH_VECTOR (at, area) {
        vfloat h = vload(height + at);
        vstore(height + at, h + limited(vload(change + at), T(room,0.9f) * (h - vload(table + at))));
    }
}

INLINE vfloat shifted_along_row(const float *p, vfloat x)
{
    vfloat west = vload(p - 1), here = vload(p), east = vload(p + 1);
    return here + x * 0.5f * ((east - west) + x * ((east + west) - (here + here)));
}

static void warp(const runoff_step *s, int margin, float even, float rugged, const float *from, float *to)
{
    size_t z = rect_stride(s->frame);
    FOR_EACH_INNER (at, *s, margin) {
        vfloat reach = even + rugged * vmax(1.0f + T(wrp_r,0.4f) * vload(s->exposure + at), vall(0.1f));
        vfloat x = vclamp(vload(s->shift_x + at) * reach, -1, 1), y = vclamp(vload(s->shift_z + at) * reach, -1, 1);
        vfloat north = shifted_along_row(from + at - z, x), here = shifted_along_row(from + at, x), south = shifted_along_row(from + at + z, x);
        vstore(to + at, here + y * 0.5f * ((south - north) + y * ((south + north) - (here + here))));
    }
}

INLINE vfloat fourth(vfloat v)
{
    v *= v;
    return v * v;
}

INLINE vfloat wave(vfloat x, uint32_t seed)
{
    vint cell = vfloor(x);
    vfloat t = vsmoothstep(x - vto_float(cell));
    return vlerp(unit_of(vhash((vuint)cell + seed)), unit_of(vhash((vuint)cell + seed + 1)), t);
}

/* From 0 on deep deposits, past 1 on ordinary ground, to several on bare rock. */
INLINE vfloat ruggedness(vfloat exposure)
{
    vfloat r = vmax(1.0f + T(rug,0.5f) * exposure, vall(0));
    return r * r * (1 - T(rug_0,0.1f)) + T(rug_0,0.1f);
}

void KERNEL(runoff_erode)(const runoff_step *step)
{
    runoff_step s = *step;
    ptrdiff_t z = (ptrdiff_t)rect_stride(s.frame);
    const ptrdiff_t ways[8] = {1, -1, z, -z, z + 1, -z - 1, z - 1, 1 - z};
    float per_m = 1 / s.spacing_m, diag = T(diag,0.25f);

    /* Heights are in spacings. */
    warp(&s, 1, T(bend,0.6f), 0, s.change, s.bent);
    FOR_EACH_INNER (at, s, 1) {
        vfloat base = vload(s.base + at);
        vstore(s.unwarped + at, (base + limited(vload(s.bent + at), T(room,0.9f) * (base - vload(s.table + at)))) * per_m);
    }
    warp(&s, 2, 0, s.warp, s.unwarped, s.start);
    FOR_EACH_INNER (at, s, 2) {
        const float *h = s.unwarped + at;
        vfloat x = vload(h + 1) - vload(h - 1), y = vload(h + z) - vload(h - z);
        vstore(s.fall + at, vsqrt(x * x + y * y) * 0.5f);
    }
    blur(&s, 4, 2, s.fall, s.steep);
    fill_chance(&s, s.seed, s.outflow);
    blur(&s, 1, 1, s.outflow, s.chance);
    FOR_EACH_INNER (at, s, 4) {
        vfloat slope = vmin(vload(s.steep + at), vall(T(max_slope,1.2f)));
        vfloat force = vclamp(1.0f + T(rock,0.3f) * vload(s.softness + at) + T(loose_f,0.1f) * vload(s.exposure + at), 0.15f, 1.8f);
        vstore(s.grip + at, force);
        vstore(s.height + at, vload(s.start + at) + vload(s.outflow + at) * vmin(vload(s.fall + at), vall(0.75f)) * force * s.jitter);
        vstore(s.steep + at, vlerp(slope, vload(s.fall + at), vall(s.keep)) * (1.0f + T(vary,0.6f) * force * vload(s.chance + at)));
    }
    int margin = 4;
    float fa = T(fa,5.0f), fc = T(fc,0.5f), rate = T(rate,0.5f), most = 1000, notch_at = T(notch_at,80), creep_s = T(creep_s,2.2f), creep_m = T(creep_m,0.1f);
    for (int round = 0; round < s.rounds; round++) {
        margin++;
        FOR_EACH_INNER (at, s, margin) {
            vfloat h = vload(s.height + at), sums[2] = {0};
#pragma GCC unroll 8
            for (int k = 0; k < 8; k++)
                sums[k / 4] += fourth(vmax(h - vload(s.height + at + ways[k]), vall(0)));
            vfloat total = sums[0] + sums[1] * diag + 1e-16f;
            vstore(s.outflow + at, vload(s.flow + at) / total);
            vstore(s.fall + at, vsqrt(vsqrt((sums[0] + sums[1] * T(diag_s,0.25f)) * (1 / (0.75f + 3 * T(diag_s,0.25f))))));
        }
        margin++;
        FOR_EACH_INNER (at, s, margin) {
            vfloat h = vload(s.height + at), sums[2] = {0}, around = {0};
#pragma GCC unroll 8
            for (int k = 0; k < 8; k++) {
                vfloat rise = vload(s.height + at + ways[k]) - h;
                sums[k / 4] += fourth(vmax(rise, vall(0))) * vload(s.outflow + at + ways[k]);
                around += rise;
            }
            vfloat flow = vmin(1.0f + sums[0] + sums[1] * diag, vall(most));
            vfloat allowed = vload(s.steep + at) * (1.0f + vload(s.grip + at) * (s.force * (fa / (flow + fa) - fc) - s.notch * flow / (flow + notch_at)));
            vstore(s.flow + at, flow);
            vstore(s.next + at, h + rate * (allowed - vload(s.fall + at)) + around * s.creep * vmax(1.0f - vload(s.steep + at) * creep_s, vall(creep_m)));
        }
        float *swap = s.height;
        s.height = s.next, s.next = swap;
    }
    FOR_EACH_INNER (at, s, margin)
        vstore(s.fall + at, vload(s.height + at) - vload(s.start + at));
    blur(&s, margin + 1, 1, s.fall, s.spare);
    blur(&s, margin + 3, 2, s.spare, s.fall); /* The drift. */
    blur(&s, margin + 1, 1, s.height, s.spare);
    blur(&s, margin + 3, 2, s.spare, s.next); /* Smooth ground. */
    fill_chance(&s, ~s.seed, s.spare);
    blur(&s, 1, 1, s.spare, s.chance);
    FOR_EACH_INNER (at, s, margin + 4) {
        const float *smooth = s.next + at;
        vfloat h = vload(s.height + at), bulge = h - vload(smooth);
        vfloat x = (vload(smooth + 1) - vload(smooth - 1)) * 0.5f, y = (vload(smooth + z) - vload(smooth - z)) * 0.5f;
        vfloat slope2 = x * x + y * y + 1e-4f, slope = vmin(vsqrt(slope2), vall(1.2f));
        vfloat xx = vload(smooth + 1) + vload(smooth - 1) - 2.0f * vload(smooth), yy = vload(smooth + z) + vload(smooth - z) - 2.0f * vload(smooth);
        vfloat xy = (vload(smooth + z + 1) + vload(smooth - z - 1) - vload(smooth + z - 1) - vload(smooth - z + 1)) * 0.5f;
        vfloat easing = (xx * x * x + xy * x * y + yy * y * y) / slope2; /* Positive where the slope eases downhill. */
        vfloat exposure = vload(s.exposure + at) * T(ex_k,0.85f) + s.patches * (vload(s.shift_x + at) + vload(s.shift_z + at)) +
                          T(ex_s,0.8f) * (slope - T(repose,0.6f)) - T(ex_e,2.5f) * easing + T(ex_b,0.5f) * bulge +
 T(ex_h,0.25f) * (vmin((vload(s.base + at) - vload(s.table + at)) * (1 / T(ex_hm,500)), vall(1)) - 0.7f);
        exposure = vclamp(exposure, -2, 2.5f);

        vfloat rugged = ruggedness(exposure), hilly = vmin(vload(s.steep + at) * T(kn_s,4) + 0.03f, vall(1));
        vfloat craggy = vclamp(bulge * T(crag_b,1.0f), 0, 0.5f) + hilly * (T(crag_h,0.15f) + T(crag_s,0.15f) * slope);
        vfloat bed = wave((vload(smooth) + T(bed_h,0.5f) * bulge + vload(s.fold + at) * per_m) * T(bed_f,0.35f), s.seed);
        vfloat bedded = vclamp(T(bed_o,0.6f) + T(bed_v,0.5f) * vload(s.bedding + at), 0, 1.5f) * hilly * (T(bed_g,0.3f) + slope);
        h += rugged * vload(s.chance + at) * craggy * s.crags + vmin(rugged, vall(1.3f)) * (bed * vabs(bed) * 2.0f * bedded * s.beds + vmax(bulge, vall(0)) * s.sharpening * hilly) +
             vmin(bulge, vall(0)) * s.deepening * hilly - vload(s.fall + at) * T(drift,0.9f);
        vstore(s.change + at, vload(s.bent + at) + (h - vload(s.unwarped + at)) * s.spacing_m);
        vstore(s.exposure + at, exposure);
    }
}

void KERNEL(runoff_weather)(const runoff_step *step, const float *change, const float *exposure, const float *flow, rect area, float *const out[3])
{
    runoff_step s = *step;
    size_t stride = rect_stride(s.frame), out_stride = rect_stride(area);
    for (int j = 0; j < area.height; j++) {
        vuint row = vhash((vuint){0} + (uint32_t)(area.z + j) + s.seed) + vlanes() + (uint32_t)area.x;
        for (size_t i = 0; i < (size_t)area.width; i += LANES) {
            size_t at = rect_index(s.frame, area.x, area.z + j) + i, to = (size_t)j * out_stride + i;
            vuint hash = vhash(row + (uint32_t)i);
            vfloat h = vload(change + at), e = vload(exposure + at), rugged = ruggedness(e);
            vfloat bulge = h - ((vload(change + at - 1) + vload(change + at + 1)) + (vload(change + at - stride) + vload(change + at + stride))) * 0.25f;
            bulge = vclamp(bulge, -0.25f * s.spacing_m, 0.25f * s.spacing_m);
            vstore(out[0] + to, h + rugged * (unit_of(hash) * (s.crags * s.spacing_m) + bulge * s.sharpening));
            vstore(out[2] + to, e + unit_of(hash << 16) * s.patches);
            if (flow)
                vstore(out[1] + to, vload(flow + at));
        }
    }
}

void KERNEL(runoff_describe)(const land *out, const float *flow, const float *exposure)
{
    FOR_EACH_VECTOR (at, out->area) {
        vfloat water = vload(flow + at) - 1.0f;
        water /= water + 24.0f;
        vstore(out->flow + at, water);
        vstore(out->gullies + at, 2.0f * vsqrt(vmax(water, vall(0))) - 1.0f);
        vstore(out->deposits + at, vclamp(0.5f - 0.25f * vload(exposure + at), 0, 1));
    }
}

void KERNEL(runoff_bend)(const runoff_step *step, const float *from, float *to)
{
    warp(step, 1, step->warp, 0, from, to);
}
