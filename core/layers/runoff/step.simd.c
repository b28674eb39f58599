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

void KERNEL(runoff_erode)(const runoff_step *step)
{
    runoff_step s = *step;
    ptrdiff_t z = (ptrdiff_t)rect_stride(s.frame);
    const ptrdiff_t ways[8] = {1, -1, z, -z, z + 1, -z - 1, z - 1, 1 - z};
    float per_m = 1 / s.spacing_m, diag = T(diag,0.25f);

    /* Heights are in spacings. */
    FOR_EACH_INNER (at, s, 0) {
        vfloat base = vload(s.base + at);
        vstore(s.start + at, (base + limited(vload(s.change + at), T(room,0.9f) * (base - vload(s.table + at)))) * per_m);
    }
    FOR_EACH_INNER (at, s, 1) {
        const float *h = s.start + at;
        vfloat x = vload(h + 1) - vload(h - 1), y = vload(h + z) - vload(h - z);
        vstore(s.fall + at, vsqrt(x * x + y * y) * 0.5f);
    }
    blur(&s, 2, 1, s.fall, s.spare);
    blur(&s, 4, 2, s.spare, s.steep);
    fill_chance(&s, s.seed, s.outflow);
    blur(&s, 1, 1, s.outflow, s.next);
    FOR_EACH_INNER (at, s, 4) {
        vfloat slope = vmin(vload(s.steep + at), vall(T(max_slope,1.2f)));
        vfloat loose = vload(s.deposits + at);
        vfloat force = s.force * vclamp(1.0f + T(rock,0.35f) * vload(s.rock + at), 0.25f, 1.7f) * (1.0f - T(loose_f,0.7f) * loose);
        vstore(s.grip + at, force);
        vstore(s.height + at, vload(s.start + at) + vload(s.outflow + at) * vmin(vload(s.fall + at), vall(0.75f)) * force * s.jitter);
        vstore(s.steep + at, vlerp(slope, vload(s.fall + at), vall(T(keep,0.3f))) * (1.0f + T(vary,1.3f) * force * vload(s.next + at)));
    }
    int margin = 4;
    float fa = T(fa,5.0f), fb = T(fb,1.6f), fc = T(fc,0.8f), rate = T(rate,0.5f), most = T(most_flow,200);
    for (int round = 0; round < s.rounds; round++) {
        margin++;
        FOR_EACH_INNER (at, s, margin) {
            vfloat h = vload(s.height + at), sums[2] = {0};
#pragma GCC unroll 8
            for (int k = 0; k < 8; k++)
                sums[k / 4] += fourth(vmax(h - vload(s.height + at + ways[k]), vall(0)));
            vfloat total = sums[0] + sums[1] * diag + 1e-16f;
            vstore(s.outflow + at, vload(s.flow + at) / total);
            vstore(s.fall + at, vsqrt(vsqrt(total * (1 / 1.5f))));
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
            vfloat allowed = vload(s.steep + at) * (1.0f + vload(s.grip + at) * (fb * fa / (flow + fa - 1.0f) - fc));
            vstore(s.flow + at, flow);
            vstore(s.next + at, h + rate * (allowed - vload(s.fall + at)) + around * s.creep * vmax(1.0f - vload(s.steep + at) * T(creep_s,2.2f), vall(T(creep_m,0.1f))));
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
    blur(&s, 1, 1, s.spare, s.outflow);
    FOR_EACH_INNER (at, s, margin + 4) {
        const float *smooth = s.next + at;
        vfloat h = vload(s.height + at), bulge = h - vload(smooth);
        vfloat x = (vload(smooth + 1) - vload(smooth - 1)) * 0.5f, y = (vload(smooth + z) - vload(smooth - z)) * 0.5f;
        vfloat slope2 = x * x + y * y + 1e-4f, slope = vsqrt(slope2);
        vfloat xx = vload(smooth + 1) + vload(smooth - 1) - 2.0f * vload(smooth), yy = vload(smooth + z) + vload(smooth - z) - 2.0f * vload(smooth);
        vfloat xy = (vload(smooth + z + 1) + vload(smooth - z - 1) - vload(smooth + z - 1) - vload(smooth - z + 1)) * 0.5f;
        vfloat easing = (xx * x * x + xy * x * y + yy * y * y) / slope2; /* Positive where the slope eases downhill. */
        vfloat loose = vload(s.deposits + at);
        loose = vclamp(loose + s.settling * (easing * T(dep_e,7) - bulge * T(dep_b,0.5f) + vclamp(T(repose,0.6f) - slope, -1, T(dep_m,0.1f)) * T(dep_s,1.0f)), 0, 1);

        vfloat bare = 1.0f - T(loose_c,0.9f) * loose;
        vfloat craggy = vclamp(bulge * T(crag_b,1.2f), 0, 0.6f) + T(crag_s,0.25f) * vmin(slope + 0.03f, vall(0.9f)) * vclamp(1.0f - T(crag_r,0.6f) * vload(s.rock + at), 0.1f, 3);
        vfloat bed = (h + vload(s.fold + at) * per_m) * T(bed_f,0.3f);
        vfloat bedded = vclamp(T(bed_o,0.4f) + 0.6f * vload(s.bedding + at), 0, 1.3f) * vclamp(slope * 2.2f - 0.5f, 0, 1);
        h += bare * (vload(s.outflow + at) * craggy * s.crags + wave(bed, s.seed) * bedded * s.beds + vmax(bulge, vall(0)) * s.sharpening * vmin(slope * 3.0f, vall(1))) - vload(s.fall + at) * T(drift,1.0f);
        vstore(s.change + at, vload(s.change + at) + (h - vload(s.start + at)) * s.spacing_m);
        vstore(s.deposits + at, loose);
    }
}
