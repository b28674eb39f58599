/* core/layers/erosion.simd.c: one lod's gullies, as waves whose troughs run downhill.
 *
 * One wave cannot follow a slope that turns. So every eighth sample each way is a "pivot", from
 * which a wave of its own starts at a random phase. A sample blends the waves of the four pivots
 * around it. They are blended as phasors, which are points on a circle (Tricard et al. 2019),
 * because a mean of their heights would cancel out where gullies should fork or join. */
#include "core/layers/erosion.h"
#include "core/vector/vector.h"

#define GENTLE_SHARE 0.36f /* The share of the depth that is cut on nearly level ground. */
#define HOLLOW_SHARE 0.3f  /* The share of a crest's sharpening that a hollow gets. */

#define PIVOT_LOG2 3
#define PIVOT_SAMPLES (1 << PIVOT_LOG2)

typedef struct {
    vuint line;                   /* A hash of each column. */
    vfloat from_west, east_share; /* How it lies between the pivots. */
    vfloat north_phase[2], south_phase[2];
    vfloat slope, turns_east, turns_south, wave; /* In the present row. */
} columns;

_Static_assert(sizeof(columns) == EROSION_SCRATCH_PER_COLUMN * sizeof(vfloat), "");

typedef struct {
    vfloat x, y;
} phasor;

static void place_pivots(const erosion_step *s, int64_t z, columns *c)
{
    uint32_t north = (uint32_t)(z >> PIVOT_LOG2) * 0x9e3779b1u + s->seed;
    for (int i = 0; i < s->area.width; i += LANES, c++) {
        int64_t x = s->area.x + i;
        vuint within = vlanes() + (uint32_t)(x & (PIVOT_SAMPLES - 1));
        vuint west = (within >> PIVOT_LOG2) + (uint32_t)(x >> PIVOT_LOG2);
        c->line = vhash(vlanes() + (uint32_t)x + s->seed);
        c->from_west = vto_float((vint)(within & (PIVOT_SAMPLES - 1)));
        c->east_share = vsmoothstep(c->from_west / PIVOT_SAMPLES);
        for (uint32_t k = 0; k < 2; k++) {
            vuint line = vhash(west + k);
            c->north_phase[k] = vhash_centered(vhash(line + north));
            c->south_phase[k] = vhash_centered(vhash(line + north + 0x9e3779b1u));
        }
    }
}

/* A point on a diamond, which is as good as a circle here, and gives straight-sided gullies. */
INLINE phasor phasor_at(vfloat turns)
{
    turns -= (turns + 0x1.8p23f) - 0x1.8p23f; /* Subtracts the nearest whole number. */
    vfloat x = 1.0f - 4.0f * vabs(turns);
    return (phasor){x, (vfloat)((vuint)(1.0f - vabs(x)) | ((vuint)turns & 0x80000000u))};
}

INLINE phasor blend(phasor a, phasor b, vfloat t)
{
    return (phasor){vlerp(a.x, b.x, t), vlerp(a.y, b.y, t)};
}

/* From -1 in a gully to 1 on a spur. The wave advances by `east` and `south` turns a sample. */
INLINE vfloat wave_at(const columns *c, float from_north, float south_share, vfloat east,
                      vfloat south)
{
    vfloat north_west = c->from_west * east + from_north * south;
    vfloat south_west = north_west - south * PIVOT_SAMPLES, across = east * PIVOT_SAMPLES;
    phasor sum = blend(blend(phasor_at(north_west + c->north_phase[0]),
                             phasor_at(north_west - across + c->north_phase[1]), c->east_share),
                       blend(phasor_at(south_west + c->south_phase[0]),
                             phasor_at(south_west - across + c->south_phase[1]), c->east_share),
                       vall(south_share));
    return sum.x * 1.3f / (vabs(sum.x) + vabs(sum.y) + 0.3f);
}

/* A row takes three passes: slopes, waves, and the cut. In a single pass, the processor would wait
 * for a square root and two divisions in turn. */
static void find_slopes(const float *h, size_t stride, float talus, columns *c, const columns *end)
{
    for (; c < end; c++, h += LANES) {
        vfloat x = vload(h + 1) - vload(h - 1), y = vload(h + stride) - vload(h - stride);
        vfloat twice_slope = vsqrt(x * x + y * y);
        vfloat turns = (1 / GULLY_SAMPLES) / (twice_slope + 1e-6f);
        c->slope = vmin(twice_slope * 0.5f, vall(talus));
        c->turns_east = y * turns;
        c->turns_south = -x * turns;
    }
}

static void find_waves(float from_north, columns *c, const columns *end)
{
    float south_share = smoothstep(from_north / PIVOT_SAMPLES);
    for (; c < end; c++)
        c->wave = wave_at(c, from_north, south_share, c->turns_east, c->turns_south);
}

static void cut_row(erosion_step s, int64_t z, const columns *c)
{
    rect frame = rect_grown(s.area, 1);
    size_t stride = rect_stride(frame);
    size_t in = rect_index(frame, s.area.x, z), out = rect_index(s.area, s.area.x, z);
    vuint row = vhash((vuint){0} + (uint32_t)z - 3 * s.seed);

    for (size_t i = 0; i < (size_t)s.area.width; i += LANES, c++) {
        const float *h = s.change + in + i;
        vfloat slope = c->slope, wave = c->wave;
        vfloat around = (vload(h - 1) + vload(h + 1)) + (vload(h - stride) + vload(h + stride));

        /* Gentle ground keeps its soil, and steep ground is cut to the rock. */
        vfloat steep = slope * (1 / s.talus);
        vfloat bulge = vload(h) - around * 0.25f;
        bulge = vmin(vmax(bulge, bulge * HOLLOW_SHARE), 0.45f * slope + s.talus * 0.05f) * steep;
        vfloat chance = vhash_centered((c->line ^ row) * 0x9e3779b1u);
        vfloat crags = chance * s.roughness * (0.7f + 0.3f * steep);
        vfloat cut = wave * s.depth * (GENTLE_SHARE + (1 - GENTLE_SHARE) * steep * steep);
        vfloat height = vload(h) + slope * (cut + crags) + bulge * s.sharpening;

        vfloat base = vload(s.base + in + i), change = vclamp(height - base, -s.limit_m, s.limit_m);
        if (s.channel)
            change -= change * vload(s.channel + in + i);
        change += chance * s.tussocks_m;
        vstore(s.height + out + i, s.as_change ? change : base + change);
        if (s.gullies) {
            vfloat before = vload(s.gullies + out + i);
            vstore(s.gullies + out + i,
                   before - wave * steep * s.depth * (1.0f - vabs(before)) * 0.8f);
        }
    }
}

void KERNEL(erosion_cut)(const erosion_step *s, float *scratch)
{
    rect frame = rect_grown(s->area, 1);
    columns *first = (columns *)scratch, *end = first + (s->area.width + LANES - 1) / LANES;
    float *height = s->change;
    const float *base = s->base;

    FOR_EACH_VECTOR (at, frame)
        vstore(height + at, vload(base + at) + vload(height + at));

    for (int64_t z = s->area.z; z < s->area.z + s->area.height; z++) {
        float from_north = (float)(z & (PIVOT_SAMPLES - 1));
        if (z == s->area.z || from_north == 0)
            place_pivots(s, z, first);
        find_slopes(height + rect_index(frame, s->area.x, z), rect_stride(frame), s->talus, first,
                    end);
        find_waves(from_north, first, end);
        cut_row(*s, z, first);
    }
}
