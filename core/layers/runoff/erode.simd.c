/* Erodes one lod, in four steps:
 *
 *   inherit_ground  adds the coarser lods' wear to the ground, and warps that to hide their grid
 *   prepare         finds the slope and the softness of each sample, and adds small bumps
 *   flow_once       moves the water on by a sample, and lets it cut; it runs for a few rounds
 *   finish          adds crags and ledges, and stores the change
 *
 * Water runs to the lower neighbours of each sample, most of it to the steepest (Holmgren 1994).
 * The more water a sample has, the gentler the slope that it can keep (Flint 1974), and each round
 * moves it towards that slope. So gullies deepen, and capture their neighbours.
 *
 * Heights here are in spacings, so their differences are slopes. Each pass reads a few samples
 * around it, so the border in which values are wrong grows. `margin` counts that. */
#include "core/layers/runoff/erode.h"
#include "core/layers/runoff/wear_vectors.h"

/* A diagonal neighbour's weights, for the fourth power of its fall. By geometry they would be 1/4,
 * but gullies would then favour the diagonals. */
#define DIAGONAL_FLOW 0.0939f
#define DIAGONAL_SLOPE 0.153f

/* Flows, in samples. */
#define GULLY_FLOW 5.0f
#define STREAM_FLOW 80.0f
#define UNDAMMED_FLOW 25.0f
#define NOTCHING_FLOW 40.0f
#define MOST_FLOW 1000

/* Where GULLY_FLOW / (flow + GULLY_FLOW) has this value, as on most ground, a slope stays as it is.
 * Less flow steepens it, and more eases it. */
#define NEUTRAL_FORCE 0.35f
#define LEAST_STEEPNESS 0.15f /* Of a stream, as a share of its hillside's. */

#define RELAXATION 0.556f  /* The share of the way to its slope that a round goes. */
#define CREST_SHARE 0.6f   /* Of the slope of its sides, that a crest keeps. */
#define UNDONE_SHARE 0.85f /* Of what the water does to larger forms. */
#define BUTTRESSES 2.5f    /* How much chance moves a bed up and down. */
#define LEDGE_HEIGHT 2.0f  /* Above a hard bed and below it. */

/* The coarser lods' wear may use this share of wear_limited's bounds. The rest is for finer
 * forms. */
#define INHERITED_SHARE 0.8f

/* Of a height, from one lod to the next. More would pop. */
#define MOST_CHANGE 1.1f
#define MOST_BEND 0.5f

#define TALLEST_CREST 0.38f /* On ordinary rock. More would grow, lod by lod, into a spike. */

#define STEEPEST 1.2f
#define CLIFF 1.5f  /* Steeper ground keeps its slope, and lends none to the ground above it. */
#define REPOSE 0.6f /* The slope at which scree rests. */

typedef struct {
    const erode_step *step;
    rect frame;
    int margin; /* Of samples along the border that are wrong so far. */

    float *inherited, *start, *height; /* The ground: before its warp, after it, and now. */
    float *steepness;                  /* The slope that it would keep with an average flow. */
    float *softness, *chance;
    float *spare[3];
} eroding;

/* Between samples that are `step` apart. */
static void blur(rect frame, int margin, size_t step, const float *from, float *to)
{
    size_t row_step = step * rect_stride(frame);
    FOR_EACH_INNER (at, frame, margin)
        vstore(to + at, vblur(from + at, step, row_step));
}

/* Nearly the same, until it nears the limit. */
INLINE vfloat soft_limit(vfloat value, float limit)
{
    vfloat t = vclamp(value * (1 / (1.5f * limit)), -1, 1);
    return limit * t * (1.5f - 0.5f * t * t);
}

/* Bends what the coarser lods did, adds it to the base, and then warps the rock. */
static void inherit_ground(eroding *e)
{
    const erode_step s = *e->step;
    size_t stride = rect_stride(e->frame);
    float *limited = e->spare[0], *inherited = e->inherited, *start = e->start;
    float per_m = 1 / s.spacing_m;

    FOR_EACH_INNER (at, e->frame, 1) {
        vfloat base = vload(s.base.height + at);
        vfloat change =
            wear_limited(bent(s.worn.change, stride, at, s.shifts, MOST_BEND * s.spacing_m),
                         base - vload(s.base.water_table + at), s.limit_m, INHERITED_SHARE);
        vstore(limited + at, change);
        vstore(inherited + at, (base + change) * per_m);
    }
    FOR_EACH_INNER (at, e->frame, 2) {
        vfloat reach = s.scale.warp * (1.0f + 0.4f * vload(s.worn.exposure + at));
        vstore(start + at, shifted(inherited, stride, at, s.shifts, reach));
        vstore(s.worn.change + at, vload(limited + at));
    }
    e->margin = 2;
}

/* Across a crest the slope would seem level, and each lod would round it off. So there the fall to
 * the lower side counts too. */
INLINE vfloat slope_at(const float *h, size_t stride)
{
    vfloat here = vload(h), west = vload(h - 1), east = vload(h + 1), north = vload(h - stride),
           south = vload(h + stride);
    vfloat x = east - west, z = south - north, across = vsqrt(x * x + z * z) * 0.5f;
    x = vmax(here - vmin(west, east), vall(0)), z = vmax(here - vmin(north, south), vall(0));
    return across + CREST_SHARE * vmax(vsqrt(x * x + z * z) - across, vall(0));
}

/* Hard beds shield the rock under them. The bowls of the base, such as cirques, are spared too, or
 * great gullies would cut them to spurs. */
INLINE vfloat softness_at(const erode_step *s, size_t at, size_t stride)
{
    const float *h = s->base.height + at;
    vfloat hollow =
        vload(h + 1) + vload(h - 1) + vload(h + stride) + vload(h - stride) - 4.0f * vload(h);
    vfloat rock =
        1.0f + 0.3f * vload(s->softness + at) - 0.25f * vmax(vload(s->bedding + at), vall(0));
    return vclamp(rock, 0.35f, 1.8f) *
           vclamp(1.0f - hollow * (s->scale.sparing / s->spacing_m), 0.2f, 1);
}

/* Finds how steep and how soft the ground is, and roughens it so that water has ways to choose. */
static void prepare(eroding *e)
{
    const erode_step s = *e->step;
    const eroding p = *e;
    size_t stride = rect_stride(p.frame);
    float *slopes = p.spare[0], *white = p.spare[1], *hillsides = p.spare[2];

    for (int j = 0; j < p.frame.height; j++) {
        vuint row = row_key(p.frame, j, s.seed);
        for (size_t i = 0; i < stride; i += LANES)
            vstore(white + (size_t)j * stride + i, vhash_centered(vhash(row + (uint32_t)i)));
    }
    blur(p.frame, 1, 1, white, p.chance);
    FOR_EACH_INNER (at, p.frame, 2) {
        vfloat slope = slope_at(p.inherited + at, stride);
        vstore(slopes + at, slope);
        vstore(hillsides + at, vmax(vmin(slope, 2 * CLIFF - slope), vall(0)));
    }
    blur(p.frame, e->margin = 4, 2, hillsides, p.steepness);

    FOR_EACH_INNER (at, p.frame, 4) {
        vfloat slope = vload(slopes + at), around = vmin(vload(p.steepness + at), vall(STEEPEST));
        vfloat softness = softness_at(&s, at, stride);
        vfloat bump = vload(white + at) * vmin(slope, vall(0.75f)) * softness * s.scale.jitter;
        vfloat unevenness = 1.0f + 0.4f * softness * vload(p.chance + at);
        vstore(p.softness + at, softness);
        vstore(p.height + at, vload(p.start + at) + bump);
        vfloat memory = vclamp(slope - CLIFF, s.scale.memory, 1);
        vstore(p.steepness + at, vlerp(around, slope, memory) * unevenness);
    }
}

#define FOR_EACH_NEIGHBOUR(k) _Pragma("GCC unroll 8") for (int k = 0; k < 8; k++)

/* The four diagonal ones come last. */
INLINE ptrdiff_t to_neighbour(int k, ptrdiff_t stride)
{
    return (ptrdiff_t[]){
        1, -1, stride, -stride, stride + 1, -stride - 1, stride - 1, 1 - stride}[k];
}

/* A neighbour's share of the water goes with the fourth power of the fall to it. */
INLINE vfloat flow_weight(vfloat fall)
{
    fall = vmax(fall, vall(0));
    fall *= fall;
    return fall * fall;
}

/* Moves the water on by one sample, and lets it cut. */
static void flow_once(eroding *e)
{
    const eroding p = *e;
    const wear_scale scale = p.step->scale;
    ptrdiff_t stride = (ptrdiff_t)rect_stride(p.frame);
    float *flows = p.step->worn.flow, *outflows = p.spare[0], *slopes = p.spare[1],
          *next = p.spare[2];

    /* First what flows out, for each unit of weight. On a plane, the weights sum to the same
     * multiple of the slope's fourth power whichever way it faces, so they give the slope too. */
    FOR_EACH_INNER (at, p.frame, p.margin + 1) {
        vfloat h = vload(p.height + at), weights[2] = {0};
        FOR_EACH_NEIGHBOUR (k)
            weights[k / 4] += flow_weight(h - vload(p.height + at + to_neighbour(k, stride)));
        vfloat weight =
            (weights[0] + weights[1] * DIAGONAL_SLOPE) * (1 / (0.75f + 3 * DIAGONAL_SLOPE));
        vstore(outflows + at,
               vload(flows + at) / (weights[0] + weights[1] * DIAGONAL_FLOW + 1e-16f));
        vstore(slopes + at, vsqrt(vsqrt(weight)));
    }
    FOR_EACH_INNER (at, p.frame, p.margin + 2) {
        vfloat h = vload(p.height + at), inflows[2] = {0}, rises = {0};
        FOR_EACH_NEIGHBOUR (k) {
            vfloat rise = vload(p.height + at + to_neighbour(k, stride)) - h;
            inflows[k / 4] += flow_weight(rise) * vload(outflows + at + to_neighbour(k, stride));
            rises += rise;
        }
        vfloat flow = vmin(1.0f + inflows[0] + inflows[1] * DIAGONAL_FLOW, vall(MOST_FLOW));
        vfloat steeper = scale.force * (GULLY_FLOW / (flow + GULLY_FLOW) - NEUTRAL_FORCE) -
                         scale.notch * flow / (flow + STREAM_FLOW);
        vfloat steepness = vload(p.steepness + at);

        /* Gentle ground cuts less and creeps more, or it would fill with hollows. */
        vfloat least = vmax(0.4f - steepness, vall(LEAST_STEEPNESS));
        vfloat allowed = steepness * vmax(1.0f + vload(p.softness + at) * steeper, least);
        vfloat creep =
            scale.creep *
            vmax(vmax(1.0f - 2.2f * steepness, 4.0f * (1.0f - 4.0f * steepness)), vall(0.1f));
        vstore(flows + at, flow);
        vstore(next + at, h + RELAXATION * (allowed - vload(slopes + at)) + rises * creep);
    }
    e->height = next;
    e->spare[2] = p.height;
    e->margin += 2;
}

/* The shape of smooth ground at a sample. */
typedef struct {
    vfloat slope;
    vfloat easing; /* Positive where the slope lessens downhill, so that debris comes to rest. */
} hillside;

INLINE hillside hillside_at(const float *h, size_t stride)
{
    vfloat here = vload(h), west = vload(h - 1), east = vload(h + 1), north = vload(h - stride),
           south = vload(h + stride);
    vfloat x = (east - west) * 0.5f, z = (south - north) * 0.5f, slope2 = x * x + z * z + 1e-4f;
    vfloat twist = (vload(h + stride + 1) + vload(h - stride - 1)) -
                   (vload(h + stride - 1) + vload(h - stride + 1));
    vfloat curve = (east + west - 2.0f * here) * x * x + twist * 0.5f * x * z +
                   (south + north - 2.0f * here) * z * z;
    return (hillside){vmin(vsqrt(slope2), vall(STEEPEST)), curve / slope2};
}

/* Hard beds lie about `period` apart, and each lod steepens the ground at the same ones, so that
 * they grow into cliffs with benches between. Returns the change, from -1 to 1. */
INLINE vfloat ledge_at(vfloat depth, float period, uint32_t seed)
{
    vfloat beds = depth * (1 / period), rounded = beds + 0x1.8p23f; /* Its last bits count them. */
    vuint hash = vhash((vuint)rounded + seed);
    vfloat from_bed = (beds - (rounded - 0x1.8p23f) + 0.5f * vhash_centered(hash << 16)) * period;
    vfloat x = vclamp(from_bed * (1 / MIN(LEDGE_HEIGHT, period / 4)), -1, 1), ease = 1.0f - vabs(x);
    x = vmax(x, 0.45f * x); /* Scree fills most of the hollow under a cliff. */
    return 7.5f * x * ease * ease * vmax(1.4f * vhash_centered(hash) + 0.3f, vall(0)) *
           MIN(1, period / (4 * LEDGE_HEIGHT));
}

/* Rock lies bare on steep, convex and high ground, and is buried on a plain and at the foot of a
 * slope. */
INLINE vfloat exposure_at(const erode_step *s, size_t at, hillside side, vfloat bulge)
{
    vfloat above_water = vload(s->base.height + at) - vload(s->base.water_table + at);
    vfloat lofty = vclamp(above_water * (1 / s->limit_m), 0, 1) - 0.7f;
    vfloat luck = s->scale.patches * (vload(s->shifts[0] + at) + vload(s->shifts[1] + at));
    vfloat soil = vmax(0.8f - 4.0f * side.slope, vall(0));
    return vclamp(0.85f * vload(s->worn.exposure + at) + luck - soil + 0.222f * lofty +
                      0.296f * (side.slope - REPOSE) - s->scale.settling * side.easing +
                      0.55f * bulge,
                  -2, 2.5f);
}

/* Rock that stands out by chance, and along joints. */
INLINE vfloat crag_at(const erode_step *s, size_t at, vfloat chance, hillside side)
{
    size_t elsewhere = at - 3 * rect_stride(s->worn.area) + 2;
    vfloat joint = vmin(vabs(vload(s->shifts[0] + elsewhere)), vall(1)) - 0.6f;
    vfloat hardness = vmax(1.0f - 0.4f * vload(s->softness + at), vall(0.2f));
    return (chance + 0.35f * joint) * s->scale.crags * hardness * (0.179f + 0.04f * side.slope);
}

/* Beds show where the rock is bedded and bare, no stream has notched it, and it is steep, but not
 * as steep already as it can stand. */
INLINE vfloat outcrop_at(const erode_step *s, size_t at, vfloat rugged, hillside side)
{
    vfloat bedded = 0.55f + 0.6f * vload(s->bedding + at) + 0.45f * vload(s->shifts[1] + at);
    vfloat whole = NOTCHING_FLOW / (vload(s->worn.flow + at) + (NOTCHING_FLOW - 1));
    return s->scale.beds * vclamp(bedded, 0, 1.6f) * vmin(0.4f + 0.5f * rugged, vall(1.3f)) *
           whole * vmin(1.7f * side.slope, 4.0f * (STEEPEST - side.slope));
}

/* Adds crags, ledges and summits. It also undoes most of what the water did to forms larger than
 * this lod's own, so that the ground still matches the coarser lod. */
static void finish(const eroding *e)
{
    const erode_step s = *e->step;
    const eroding p = *e;
    size_t stride = rect_stride(p.frame);
    float *drift = p.spare[0], *smooth = p.spare[1], *between = p.spare[2];
    float per_m = 1 / s.spacing_m;

    FOR_EACH_INNER (at, p.frame, p.margin)
        vstore(drift + at, vclamp(vload(p.height + at) - vload(p.start + at), -2 * MOST_CHANGE,
                                  2 * MOST_CHANGE));
    blur(p.frame, p.margin + 1, 1, drift, between);
    blur(p.frame, p.margin + 3, 2, between, drift);
    blur(p.frame, p.margin + 1, 1, p.height, between);
    blur(p.frame, p.margin + 3, 2, between, smooth);

    FOR_EACH_INNER (at, p.frame, p.margin + 4) {
        hillside side = hillside_at(smooth + at, stride);
        vfloat h = vload(p.height + at), bulge = h - vload(smooth + at);
        vfloat exposure = exposure_at(&s, at, side, bulge), rugged = ruggedness(exposure);
        vfloat hilly = vclamp((vload(p.steepness + at) - 0.05f) * 5.0f, 0.03f, 1);

        /* The chance at this sample has shaped its gullies already, so crags take another's. */
        vfloat chance = vload(p.chance + at - 4 * stride - 4);
        vfloat crag = crag_at(&s, at, chance, side) * rugged;
        vfloat ragged = 0.6f * bulge + BUTTRESSES * chance + 0.35f * vload(s.shifts[0] + at);
        vfloat depth = vload(smooth + at) + ragged + vload(s.folds + at) * per_m;
        vfloat ledge =
            ledge_at(depth, s.bed_spacing_m * per_m, s.bed_seed) * outcrop_at(&s, at, rugged, side);
        vfloat crest = vmax(bulge, vall(0)) * s.scale.sharpening * vmin(rugged, vall(1.3f)) +
                       vsmoothstep(bulge * 1.8f) * chance * s.scale.summits;
        crest = vmin(crest, TALLEST_CREST * vmax(rugged, vall(0.7f)));

        /* On gentle ground a deepened hollow would not drain, so there it silts up. */
        vfloat hollow = vmin(bulge, vall(0)) * s.scale.deepening *
                        vclamp(5.0f * (side.slope - 0.12f), -0.3f, 1);

        /* `drift` is the water's change, blurred. Less of it is undone under a stream, which it
         * would dam. */
        vfloat undone = UNDONE_SHARE * vload(drift + at) * UNDAMMED_FLOW /
                        (vload(s.worn.flow + at) + (UNDAMMED_FLOW - 1));
        vfloat change =
            h + hilly * (crag + ledge + crest) + hollow - undone - vload(p.inherited + at);

        /* A cliff is sharper at finer lods, where whatever was added to its face would stand on its
         * rim. */
        change = vmin(change, change * vclamp(4.0f * (STEEPEST - side.slope), 0, 1));
        vstore(s.worn.change + at,
               vload(s.worn.change + at) + soft_limit(change, MOST_CHANGE) * s.spacing_m);
        vstore(s.worn.exposure + at, exposure);
    }
}

void KERNEL(erode_once)(const erode_step *step)
{
    float *const *p = step->spare;
    eroding e = {step, step->worn.area, 0, p[0], p[1], p[2], p[3], p[4], p[5], {p[6], p[7], p[8]}};
    inherit_ground(&e);
    prepare(&e);
    for (int round = 0; round < step->scale.rounds; round++)
        flow_once(&e);
    finish(&e);
}
